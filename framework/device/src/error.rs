//! How a device fails.

use crate::{BufferDesc, Bytes, DeviceInfo, Heap};

/// The outcome of a call to a device.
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

impl BufferDesc {
    /// Gives the error for a heap that has no room for this buffer.
    pub fn does_not_fit(&self, device: &DeviceInfo, heap: usize, why: &str) -> Error {
        let Self { name, size, placement, .. } = self;
        let Heap { kind, size: heap_size } = device.heaps[heap];
        Error::OutOfMemory(format!(
            "out of memory: `{name}` ({}, placement `{placement}`) does not fit in heap {heap}, the {kind} of {}: {why}",
            Bytes(*size),
            Bytes(heap_size)
        ))
    }
}
