//! How a device fails.

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    /// There is no loader, driver or such device.
    #[error("{0}")]
    Unavailable(String),
    /// The device lacks something optional.
    #[error("{0}")]
    Unsupported(String),
    #[error("{0}")]
    OutOfMemory(String),
    #[error("the device was lost: the driver reset it after a bad access or a long kernel")]
    Lost,
    #[error(
        "timed out: a fence did not signal before the case's deadline (--timeout); the device hangs, or a kernel is too slow or never ends"
    )]
    Timeout,
    /// The device's findings say why.
    #[error("the kernel was stopped")]
    Stopped,
    #[error("the driver failed: {0}")]
    Driver(String),
}
