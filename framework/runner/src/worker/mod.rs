//! The process in which plug-ins, the shader compiler and drivers run.
//!
//! The parent sends one request at a time, and owns the deadline and the results. The two talk in
//! lines of JSON over a socket that is the worker's standard input. What the worker prints is
//! relayed to the parent's standard error, so it cannot mix with `--json`.

#![forbid(unsafe_code)]

mod blame;
mod clock;
mod crew;
mod parent;
mod process;
mod protocol;
mod serve;

pub(crate) use vklab_system::confine::Confinement;
pub use vklab_system::confine::unprotected;
pub use vklab_system::interrupt::{catch_interrupts, is_interrupted};
pub use vklab_system::process::program;

pub(crate) use self::crew::Crew;
pub(crate) use self::parent::{DURING_SETUP, Worker};
pub use self::protocol::Settings;
pub(crate) use self::protocol::{CaseRequest, Job};
pub use self::serve::serve;

/// The hidden subcommand that makes a process a worker.
pub const SUBCOMMAND: &str = "worker";
