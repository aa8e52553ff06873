//! The exit status of a command.

use std::process::ExitCode;

use vklab_lab::Error;
use vklab_results::Run;
use vklab_system::interrupt::is_interrupted;

/// The exit status of a command, as `docs/commands.md` lists them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    Passed = 0,
    /// The work under test is wrong, or it crashed or hung.
    Failed = 1,
    /// The arguments or an input file are at fault.
    Usage = 2,
    /// This machine cannot run the command.
    Machine = 3,
    /// A shell gives this status to a program that Ctrl-C has ended.
    Interrupted = 130,
}

impl Exit {
    pub fn of_run(run: &Run) -> Self {
        if is_interrupted() && !run.complete {
            Self::Interrupted
        } else if run.has_failed() {
            Self::Failed
        } else if run.could_not_run() || !run.complete {
            Self::Machine
        } else {
            Self::Passed
        }
    }

    pub fn of_error(error: &Error) -> Self {
        match error {
            Error::Work(_) => Self::Failed,
            Error::File(_) | Error::Usage(_) => Self::Usage,
            Error::Machine(_)
            | Error::NoDriver(_)
            | Error::BrokenDriver(_)
            | Error::NoDevice(_) => Self::Machine,
            Error::Interrupted => Self::Interrupted,
        }
    }
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        Self::from(exit as u8)
    }
}
