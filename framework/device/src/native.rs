//! A device's Vulkan handles, for a plug-in that makes its own calls.

use std::ffi::c_void;

#[derive(Clone, Copy, Debug)]
pub struct VulkanHandles {
    pub instance: *mut c_void,
    pub physical_device: *mut c_void,
    pub device: *mut c_void,
    /// Compute, then transfer, each with its family.
    pub queues: [(*mut c_void, u32); 2],
    pub get_instance_proc_addr: unsafe extern "C" fn(),
}
