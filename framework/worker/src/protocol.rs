//! What parent and worker say to each other.

use std::io::{self, Write};
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use vklab_device::{Compiled, DeviceInfo, Finding, KernelDesc};
use vklab_lab::Error;
use vklab_model::Profile;
use vklab_results::{Case, DeviceRecord};

use crate::{CaseSettings, Job, PreparedShader, ShaderJob, Target};

/// What holds for a worker's whole life. It is the first line that the worker reads, with its confinement.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct WorkerSettings {
    /// Load the Khronos validation layer.
    pub validate: bool,
    /// The number of `-v` flags.
    pub verbosity: u8,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Request {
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
pub struct CaseRequest {
    pub job: Job,
    pub conditions: CaseSettings,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Reply {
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
    PreparedShader(Box<Result<PreparedShader, Vec<Finding>>>),
    Compiled(Compiled),
    /// A worker that is not fit must get no further request.
    Case {
        case: Box<Case>,
        is_fit: bool,
    },
    Closed(Vec<Finding>),
}

/// Whose code the worker is running.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stage {
    Plugin,
    Compiler(PathBuf),
    /// A call that runs no kernel.
    Driver,
    /// Submitted work.
    Device,
    /// The wave model, in any call.
    Model,
    /// The plug-in, while its submitted work may still run.
    PluginAndDevice,
}

pub fn send(mut socket: impl Write, message: &impl Serialize) -> io::Result<()> {
    let mut line = serde_json::to_vec(message)?;
    line.push(b'\n');
    socket.write_all(&line)
}
