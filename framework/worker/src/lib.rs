//! The process in which plug-ins, the shader compiler and drivers run, as its parent sees it: what the two
//! say to each other, and how it is started, timed and blamed. The `host` crate is the other side.
//!
//! The parent sends one request at a time, and owns the deadline and the results. The two talk in
//! lines of JSON over a socket that is the worker's standard input. What the worker prints is
//! relayed to the parent's standard error, so it cannot mix with `--json`.

#![forbid(unsafe_code)]

mod blame;
mod clock;
mod conditions;
mod crew;
mod jobs;
mod null_device;
mod observer;
mod parent;
mod process;
mod protocol;
mod radv;

pub use self::conditions::{Conditions, Sabotage, Target, Timing};
pub use self::crew::Crew;
pub use self::jobs::{Expected, Job, KernelJob, LabJob, PlanJob, Prepared, ShaderJob};
pub use self::observer::Observer;
pub use self::parent::{DURING_SETUP, Worker};
pub use self::protocol::{CaseRequest, Reply, Request, Settings, Stage, send};
pub use self::radv::{Radv, compile_on};

/// The hidden subcommand that makes a process a worker.
pub const SUBCOMMAND: &str = "worker";
