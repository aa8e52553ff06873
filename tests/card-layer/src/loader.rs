//! The interface between the Vulkan loader and a layer, as `vk_layer.h` defines it.

use std::ffi::{CStr, CString, c_void};

use ash::vk::{self, Handle};

use crate::{chain, hooks};

const INTERFACE_VERSION: u32 = 2;
const LAYER_LINK_INFO: u32 = 0;

/// This mirrors `VkNegotiateLayerInterface`.
#[repr(C)]
struct Negotiation {
    s_type: u32,
    p_next: *mut c_void,
    version: u32,
    get_instance_proc_addr: Option<vk::PFN_vkGetInstanceProcAddr>,
    get_device_proc_addr: Option<vk::PFN_vkGetDeviceProcAddr>,
    get_physical_device_proc_addr: vk::PFN_vkVoidFunction,
}

/// This mirrors `VkLayerInstanceCreateInfo` and `VkLayerDeviceCreateInfo`, when they hold a link.
#[repr(C)]
struct LayerCreateInfo {
    s_type: vk::StructureType,
    p_next: *const c_void,
    function: u32,
    link: *const Link,
}

/// The entry points of the layer below. This mirrors `VkLayerInstanceLink` and `VkLayerDeviceLink`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Link {
    next: *const Link,
    pub get_instance_proc_addr: vk::PFN_vkGetInstanceProcAddr,
    /// Only a device's link holds this function. An instance's has another in its place.
    pub get_device_proc_addr: Option<vk::PFN_vkGetDeviceProcAddr>,
}

/// Agrees on an interface version with the loader. This is the library's only export.
#[unsafe(export_name = "vkNegotiateLoaderLayerInterfaceVersion")]
unsafe extern "system" fn negotiate(negotiation: *mut Negotiation) -> vk::Result {
    // SAFETY: the loader passes a structure for the layer to fill.
    let negotiation = unsafe { &mut *negotiation };
    if negotiation.version < INTERFACE_VERSION {
        return vk::Result::ERROR_INITIALIZATION_FAILED;
    }
    negotiation.version = INTERFACE_VERSION;
    negotiation.get_instance_proc_addr = Some(hooks::get_instance_proc_addr);
    negotiation.get_device_proc_addr = Some(hooks::get_device_proc_addr);
    negotiation.get_physical_device_proc_addr = None;
    vk::Result::SUCCESS
}

/// Takes this layer's link from a create call, and leaves the next one for the layer below.
///
/// # Safety
/// `head` is the chain that the loader passed to `vkCreateInstance` or `vkCreateDevice`, and `tag`
/// is the loader's structure type for that call.
pub unsafe fn take_link(head: *const c_void, tag: vk::StructureType) -> Option<Link> {
    // SAFETY: structures with this tag are the loader's, and each layer must advance the link.
    unsafe {
        let info = chain::links(head)
            .filter(|(found, _)| *found == tag)
            .map(|(_, info)| info.cast::<LayerCreateInfo>())
            .find(|&info| (*info).function == LAYER_LINK_INFO)?;
        let link = *(*info).link.as_ref()?;
        (*info).link = link.next;
        Some(link)
    }
}

/// The address of a handle's dispatch table. An instance shares it with its physical devices, and a
/// device with its queues and command buffers.
///
/// # Safety
/// `handle` is null or a live dispatchable handle.
pub unsafe fn dispatch_key(handle: impl Handle) -> Option<usize> {
    // SAFETY: the loader keeps that address in the first word of every dispatchable object.
    unsafe { (handle.as_raw() as *const usize).as_ref().copied() }
}

/// Finds a command below by its core name, or else by the name that it had in an extension.
pub fn resolve(name: &CStr, lookup: impl Fn(&CStr) -> vk::PFN_vkVoidFunction) -> *const c_void {
    ["", "KHR", "EXT"]
        .iter()
        .filter_map(|suffix| CString::new([name.to_bytes(), suffix.as_bytes()].concat()).ok())
        .find_map(|name| lookup(&name))
        .map_or(std::ptr::null(), |function| function as *const c_void)
}
