//! Vulkan's result codes as device errors.

use ash::prelude::VkResult;
use ash::vk;
use vklab_device::{Error, Result};

pub(crate) trait Called<T> {
    /// Names the Vulkan function in the error.
    fn called(self, function: &str) -> Result<T>;
}

impl<T> Called<T> for VkResult<T> {
    fn called(self, function: &str) -> Result<T> {
        self.map_err(|code| match code {
            vk::Result::ERROR_DEVICE_LOST => Error::Lost,
            vk::Result::ERROR_OUT_OF_DEVICE_MEMORY | vk::Result::ERROR_OUT_OF_HOST_MEMORY => {
                Error::OutOfMemory(format!("out of memory: {function} gave {code:?}"))
            }
            _ => Error::Driver(format!("{function} gave {code:?}")),
        })
    }
}
