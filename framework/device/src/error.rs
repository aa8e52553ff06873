//! How a device fails.

pub type Result<T> = std::result::Result<T, Error>;

/// Why a device could not be opened, or could not do what was asked.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    /// The Vulkan loader is not installed, or no driver offers a device.
    #[error("{0}")]
    NoDriver(String),
    /// There is no such device, or vklab cannot use it.
    #[error("{0}")]
    Unavailable(String),
    /// The device lacks something optional.
    #[error("{0}")]
    Unsupported(String),
    #[error("{0}")]
    OutOfMemory(String),
    #[error("the device was lost: the driver reset it after a bad access or a long kernel")]
    Lost,
    /// The model has stopped a kernel, and its findings say why.
    #[error("the kernel was stopped")]
    Stopped,
    #[error("the driver failed: {0}")]
    Driver(String),
}
