//! The process in which plug-ins, the shader compiler and drivers run, as its parent sees it: what the two
//! say to each other, and how it is started, timed and blamed. The `host` crate is the other side.
//!
//! The parent sends one request at a time, and owns the deadline and the results. The two talk in
//! lines of JSON over a socket that is the worker's standard input. What the worker prints is
//! relayed to the parent's standard error, so it cannot mix with `--json`.

#![forbid(unsafe_code)]

mod arrays;
mod blame;
mod clock;
mod dma_queue;
mod jobs;
mod null_device;
mod parent;
mod pool;
mod process;
mod progress;
mod protocol;
mod radv;
mod settings;
mod target;

pub use self::jobs::{
    Job, KernelJob, LabJob, PlanJob, PreparedShader, ReferenceOutputs, ShaderJob,
};
pub use self::parent::Worker;
pub use self::pool::WorkerPool;
pub use self::progress::Progress;
pub use self::protocol::{
    CaseRequest, Installed, PRINT_BUFFER_BYTES, Reply, Request, Stage, Startup, WorkerSettings,
    send,
};
pub use self::radv::{CompileError, Radv, StandIn, compile_on};
pub use self::settings::{CaseSettings, Sabotage, Timing};
pub use self::target::{Engine, Target};
pub use arrays::{ArrayFolder, plain_name};

/// The hidden subcommand that makes a process a worker.
pub const SUBCOMMAND: &str = "worker";
