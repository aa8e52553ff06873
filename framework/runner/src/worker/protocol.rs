//! What parent and worker say to each other.

use std::io::{self, Write};
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use vklab_device::{Compiled, DeviceInfo, Finding, KernelDesc};
use vklab_model::Profile;
use vklab_results::{Case, DeviceRecord};

use crate::Error;
use crate::host::{Conditions, Stage, Target};
use crate::inspect::{Prepared, ShaderJob};
use crate::kernel::KernelJob;
use crate::plan::PlanJob;
use crate::plugin::LabJob;

/// What holds for a worker's whole life. It is the first line that the worker reads, with its confinement.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Settings {
    /// Load the Khronos validation layer.
    pub validate: bool,
    /// The number of `-v` flags.
    pub verbosity: u8,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) enum Request {
    Installed,
    Devices,
    Open(Target),
    Load(PathBuf),
    Case(Box<CaseRequest>),
    Prepare(ShaderJob, Box<Profile>),
    Compile {
        device: usize,
        desc: KernelDesc,
        with_listings: bool,
    },
    /// Close the devices, so that the validation layer can report leaks.
    Close,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct CaseRequest {
    pub job: Job,
    pub conditions: Conditions,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Job {
    Lab(LabJob),
    Plan(Box<PlanJob>),
    Kernel(KernelJob),
}

impl Job {
    /// For a second run: the files that the user asked for hold the first one's output.
    pub fn without_saves(&self) -> Self {
        match self {
            Self::Kernel(job) => Self::Kernel(KernelJob { saves: Vec::new(), ..job.clone() }),
            lab => lab.clone(),
        }
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) enum Reply {
    /// Not an answer: more follows.
    Stage(Stage),
    Refused(Error),
    Installed {
        loader: bool,
        validation_layer: bool,
    },
    Devices(Vec<DeviceInfo>),
    Opened(Box<DeviceRecord>),
    Loaded,
    Prepared(Box<Result<Prepared, Vec<Finding>>>),
    Compiled(Compiled),
    /// A worker that is not fit must get no further request.
    Case {
        case: Box<Case>,
        is_fit: bool,
    },
    Closed(Vec<Finding>),
}

pub(super) fn send(mut socket: impl Write, message: &impl Serialize) -> io::Result<()> {
    let mut line = serde_json::to_vec(message)?;
    line.push(b'\n');
    socket.write_all(&line)
}
