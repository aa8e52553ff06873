//! The error of a whole command.

use serde::{Deserialize, Serialize};
use vklab_files::FileError;

pub type Result<T> = std::result::Result<T, Error>;

/// Why a command stops before it has a result. Each variant has its exit status.
#[derive(Clone, Debug, thiserror::Error, Serialize, Deserialize)]
pub enum Error {
    /// The work under test crashed or hung.
    #[error("{0}")]
    Work(String),
    /// The arguments or the manifest are at fault.
    #[error("{0}")]
    Usage(String),
    /// This machine cannot run the command.
    #[error("{0}")]
    Machine(String),
    /// There is no Vulkan loader, driver or usable device.
    #[error("{0}")]
    NoDevice(String),
    #[error("interrupted")]
    Interrupted,
}

impl From<FileError> for Error {
    fn from(error: FileError) -> Self {
        Self::Usage(error.to_string())
    }
}

impl From<vklab_device::Error> for Error {
    fn from(error: vklab_device::Error) -> Self {
        match error {
            vklab_device::Error::Unavailable(reason) => Self::NoDevice(reason),
            other => Self::Machine(other.to_string()),
        }
    }
}
