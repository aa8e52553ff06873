//! What parent and worker say to each other.

use std::io::{self, Write};
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use vklab_device::{Compiled, DeviceInfo, Finding, KernelDesc};
use vklab_lab::{Error, ShaderFile};
use vklab_model::Profile;
use vklab_results::{Case, DeviceRecord};
use vklab_system::confine::Confinement;

use crate::jobs::{Job, PreparedShader, ShaderJob};
use crate::settings::CaseSettings;
use crate::target::Target;

/// The first line that a worker reads.
#[derive(Serialize, Deserialize)]
pub struct Startup {
    pub settings: WorkerSettings,
    pub confinement: Option<Confinement>,
}

/// The validation layer is given a buffer of this size for the prints of each dispatch.
pub const PRINT_BUFFER_BYTES: u32 = 1 << 20;

/// The options that hold for a worker's whole life.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct WorkerSettings {
    /// The worker loads the Khronos validation layer.
    pub validate: bool,
    /// The worker loads that layer for shaders to print through, and not to check anything.
    pub prints: bool,
    /// This is the number of `-v` flags.
    pub verbosity: u8,
}

/// What the parent asks of a worker. Each request gets one [`Reply`], after any number of stages.
#[derive(Debug, Serialize, Deserialize)]
pub enum Request {
    /// Asks which parts of Vulkan are installed.
    Installed,
    /// Lists the Vulkan devices.
    Devices,
    Open(Target),
    /// Loads a plug-in.
    Load(PathBuf),
    Case(Box<CaseRequest>),
    /// Compiles a shader to SPIR-V, and fits it to a GPU.
    Prepare(ShaderJob, Box<Profile>),
    /// Asks for the ids of a shader's specialization constants.
    SpecIds(ShaderFile),
    /// Has a Vulkan device's driver compile a prepared shader.
    Compile {
        device: usize,
        desc: KernelDesc,
        with_listings: bool,
    },
    /// Closes the devices, so that the validation layer can report leaks.
    Close,
}

/// One case for a worker to run: what to run, and how.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CaseRequest {
    pub job: Job,
    pub settings: CaseSettings,
}

impl CaseRequest {
    /// Gives the request for a second run, which must not overwrite the files that the first has saved.
    pub fn without_saves(&self) -> Self {
        let mut request = self.clone();
        request.settings.arrays = None;
        if let Job::Kernel(job) = &mut request.job {
            job.saves.clear();
        }
        request
    }
}

/// Which parts of Vulkan a machine has.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Installed {
    pub loader: bool,
    pub validation_layer: bool,
}

/// What a worker sends to its parent.
#[derive(Debug, Serialize, Deserialize)]
pub enum Reply {
    /// This is not yet the answer to the request.
    Stage(Stage),
    Refused(Error),
    Installed(Installed),
    Devices(Vec<DeviceInfo>),
    Opened(Box<DeviceRecord>),
    Loaded,
    Prepared(Box<Result<PreparedShader, Vec<Finding>>>),
    /// A shader that does not compile gives `None`.
    SpecIds(Option<Vec<u32>>),
    Compiled(Compiled),
    /// A worker that is not healthy must get no further request.
    Case {
        case: Box<Case>,
        is_worker_healthy: bool,
    },
    /// The devices are closed, and the validation layer has found this.
    Closed(Vec<Finding>),
}

/// Whose code the worker is running, and so who is to blame if it crashes or hangs now.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stage {
    Plugin,
    /// The shader compiler works on this file.
    Compiler(PathBuf),
    /// The driver is in a call that runs no kernel.
    Driver,
    /// The driver runs submitted work.
    Device,
    /// The wave model is in a call of any kind.
    Model,
    /// The plug-in runs, and the work that it has submitted may still run too.
    PluginAndDevice,
    /// vklab's own code has panicked, and the worker is about to end.
    Panicked,
}

/// Writes one message as one line of JSON.
pub fn send(mut socket: impl Write, message: &impl Serialize) -> io::Result<()> {
    let mut line = serde_json::to_vec(message)?;
    line.push(b'\n');
    socket.write_all(&line)
}
