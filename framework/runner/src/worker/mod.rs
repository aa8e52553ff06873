//! The process in which plug-ins, the shader compiler and drivers run.
//!
//! The parent sends one request at a time, and owns the deadline and the results. The two talk in
//! lines of JSON over a socket that is the worker's standard input. What the worker prints is
//! relayed to the parent's standard error, so it cannot mix with `--json`.

#![forbid(unsafe_code)]

mod blame;
mod confine;
mod interrupt;
mod parent;
mod process;
mod protocol;
mod serve;

pub(crate) use self::confine::Confinement;
pub use self::confine::unprotected;
pub use self::interrupt::{catch_interrupts, is_interrupted};
pub(crate) use self::parent::{DURING_SETUP, Worker};
pub use self::protocol::Settings;
pub(crate) use self::protocol::{CaseRequest, Job, Stage, Target};
pub use self::serve::serve;

/// The hidden subcommand that makes a process a worker.
pub const SUBCOMMAND: &str = "worker";

/// The running vklab. Its file may have been replaced by a build since it started.
pub fn program() -> std::path::PathBuf {
    std::env::current_exe().ok().filter(|path| path.exists()).unwrap_or("/proc/self/exe".into())
}
