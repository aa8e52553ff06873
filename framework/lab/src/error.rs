//! The error of a whole command.

use serde::{Deserialize, Serialize};
use vklab_files::FileError;

/// The outcome of a command, or of one of its steps.
pub type Result<T> = std::result::Result<T, Error>;

/// Why a command stops before it has a result. Each variant has its exit status.
#[derive(Clone, Debug, thiserror::Error, Serialize, Deserialize)]
pub enum Error {
    /// The work under test crashed or hung.
    #[error("{0}")]
    Work(String),
    /// A file that the user has given is at fault, such as a manifest or a submission's.
    #[error(transparent)]
    File(#[from] FileError),
    /// The arguments are at fault, or the parameters that they lead to.
    #[error("{0}")]
    Usage(String),
    /// This machine cannot run the command.
    #[error("{0}")]
    Machine(String),
    /// The Vulkan loader is not installed, or no driver offers a device.
    #[error("{0}; `vklab doctor` says what to install")]
    NoDriver(String),
    /// A driver crashed or hung while it listed or opened its devices.
    #[error("{0}; try `vklab doctor`")]
    BrokenDriver(String),
    /// No Vulkan device is usable, or not the one that was asked for.
    #[error("{0}")]
    NoDevice(String),
    #[error("interrupted")]
    Interrupted,
}

impl Error {
    /// Says whether the user's files or arguments are at fault, and not the work or the machine.
    pub fn is_bad_input(&self) -> bool {
        matches!(self, Self::File(_) | Self::Usage(_))
    }

    /// Says whether Vulkan is simply not there to run on, so that the model may take its place.
    pub fn is_lack_of_device(&self) -> bool {
        matches!(self, Self::NoDriver(_) | Self::NoDevice(_))
    }
}

impl From<vklab_device::Error> for Error {
    fn from(error: vklab_device::Error) -> Self {
        match error {
            vklab_device::Error::Unavailable(reason) => Self::NoDevice(reason),
            vklab_device::Error::NoDriver(reason) => Self::NoDriver(reason),
            other => Self::Machine(other.to_string()),
        }
    }
}
