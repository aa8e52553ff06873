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
    /// The device's findings say why.
    #[error("the kernel was stopped")]
    Stopped,
    #[error("the driver failed: {0}")]
    Driver(String),
}
