//! Vulkan's own handles, for a plug-in that makes its own Vulkan calls.

use std::ffi::c_void;

use crate::BufferId;

/// The part of a Vulkan device that lends its handles.
pub trait Interop {
    /// Until the device is cleared, its `wait_idle` then also waits for what the borrower submits.
    fn lend_handles(&mut self) -> VulkanHandles;
    /// Gives a buffer's `VkBuffer`.
    fn buffer_handle(&self, buffer: BufferId) -> u64;
}

/// The handles of one open Vulkan device.
#[derive(Clone, Copy, Debug)]
pub struct VulkanHandles {
    pub instance: *mut c_void,
    pub physical_device: *mut c_void,
    pub device: *mut c_void,
    /// The compute queue comes first, and the transfer queue second.
    pub queues: [*mut c_void; 2],
    /// These are the families of the two queues.
    pub families: [u32; 2],
    pub get_instance_proc_addr: unsafe extern "C" fn(),
}
