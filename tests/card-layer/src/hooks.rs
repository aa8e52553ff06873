//! The list of the commands that the layer intercepts. All others go straight to lavapipe.

use std::ffi::{CStr, c_char};

use ash::vk;

use crate::boundary::guard;
use crate::device::{Device, with_device};
use crate::instance::with_instance;
use crate::{
    buffer, commands, descriptors, device, external, group, instance, mapping, memory, objects,
    pipeline, properties, queue, timestamps, waits,
};

/// Finds the hook for a command, and has the compiler check each hook against its command's type.
macro_rules! find {
    ($name:expr; $($pointer:ident => $hook:path,)*) => {
        match format!("PFN_{}", $name).as_str() {
            $(stringify!($pointer) => {
                let hook: vk::$pointer = $hook;
                // SAFETY: whoever asks for a command by name casts it back to that command's type.
                unsafe { std::mem::transmute::<vk::$pointer, vk::PFN_vkVoidFunction>(hook) }
            })*
            _ => None,
        }
    };
}

fn instance_hook(name: &str) -> vk::PFN_vkVoidFunction {
    find! { name;
        PFN_vkGetInstanceProcAddr => get_instance_proc_addr,
        PFN_vkCreateInstance => instance::create_instance,
        PFN_vkDestroyInstance => instance::destroy_instance,
        PFN_vkEnumeratePhysicalDevices => instance::enumerate_physical_devices,
        PFN_vkEnumeratePhysicalDeviceGroups => instance::enumerate_physical_device_groups,
        PFN_vkEnumerateDeviceExtensionProperties => properties::enumerate_extensions,
        PFN_vkGetPhysicalDeviceProperties => properties::get_properties,
        PFN_vkGetPhysicalDeviceProperties2 => properties::get_properties2,
        PFN_vkGetPhysicalDeviceFeatures2 => properties::get_features2,
        PFN_vkGetPhysicalDeviceMemoryProperties => properties::get_memory_properties,
        PFN_vkGetPhysicalDeviceMemoryProperties2 => properties::get_memory_properties2,
        PFN_vkGetPhysicalDeviceQueueFamilyProperties => properties::get_queue_family_properties,
        PFN_vkGetPhysicalDeviceQueueFamilyProperties2 => properties::get_queue_family_properties2,
        PFN_vkGetPhysicalDeviceExternalBufferProperties => external::get_external_buffer_properties,
        PFN_vkCreateDevice => device::create_device,
    }
}

/// Finds the hook for a device command. A device offers it only if lavapipe's device has the
/// command.
fn device_hook(name: &str) -> vk::PFN_vkVoidFunction {
    find! { name;
        PFN_vkGetDeviceProcAddr => get_device_proc_addr,
        PFN_vkDestroyDevice => device::destroy_device,
        PFN_vkGetDeviceGroupPeerMemoryFeatures => group::get_peer_memory_features,

        PFN_vkAllocateMemory => memory::allocate_memory,
        PFN_vkFreeMemory => memory::free_memory,
        PFN_vkMapMemory => mapping::map_memory,
        PFN_vkUnmapMemory => mapping::unmap_memory,
        PFN_vkFlushMappedMemoryRanges => mapping::flush,
        PFN_vkInvalidateMappedMemoryRanges => mapping::invalidate,
        PFN_vkGetMemoryFdKHR => external::get_memory_fd,
        PFN_vkGetMemoryFdPropertiesKHR => external::get_memory_fd_properties,
        PFN_vkGetMemoryHostPointerPropertiesEXT => external::get_host_pointer_properties,

        PFN_vkCreateBuffer => buffer::create_buffer,
        PFN_vkDestroyBuffer => buffer::destroy_buffer,
        PFN_vkSetDebugUtilsObjectNameEXT => buffer::set_object_name,
        PFN_vkGetBufferMemoryRequirements => buffer::get_requirements,
        PFN_vkGetBufferMemoryRequirements2 => buffer::get_requirements2,
        PFN_vkBindBufferMemory => buffer::bind_memory,
        PFN_vkBindBufferMemory2 => buffer::bind_memory2,

        PFN_vkCreateShaderModule => objects::create_shader_module,
        PFN_vkDestroyShaderModule => objects::destroy_shader_module,
        PFN_vkCreatePipelineLayout => objects::create_pipeline_layout,
        PFN_vkDestroyPipelineLayout => objects::destroy_pipeline_layout,
        PFN_vkCreateComputePipelines => pipeline::create_compute_pipelines,
        PFN_vkDestroyPipeline => pipeline::destroy_pipeline,
        PFN_vkCreateDescriptorSetLayout => objects::create_descriptor_set_layout,
        PFN_vkDestroyDescriptorSetLayout => objects::destroy_descriptor_set_layout,
        PFN_vkCreateDescriptorPool => objects::create_descriptor_pool,
        PFN_vkDestroyDescriptorPool => descriptors::destroy_pool,
        PFN_vkAllocateDescriptorSets => descriptors::allocate_sets,
        PFN_vkUpdateDescriptorSets => descriptors::update_sets,

        PFN_vkCreateCommandPool => commands::create_pool,
        PFN_vkDestroyCommandPool => commands::destroy_pool,
        PFN_vkAllocateCommandBuffers => commands::allocate,
        PFN_vkFreeCommandBuffers => commands::free,
        PFN_vkBeginCommandBuffer => commands::begin,
        PFN_vkEndCommandBuffer => commands::end,
        PFN_vkCmdSetDeviceMask => commands::set_device_mask,
        PFN_vkCmdPipelineBarrier => commands::pipeline_barrier,
        PFN_vkCmdCopyBuffer => commands::copy_buffer,
        PFN_vkCmdFillBuffer => commands::fill_buffer,
        PFN_vkCmdBindDescriptorSets => commands::bind_descriptor_sets,
        PFN_vkCmdDispatch => commands::dispatch,
        PFN_vkCmdDispatchBase => commands::dispatch_base,
        PFN_vkCmdResetQueryPool => commands::reset_query_pool,
        PFN_vkCmdWriteTimestamp => commands::write_timestamp,

        PFN_vkCreateQueryPool => timestamps::create_pool,
        PFN_vkDestroyQueryPool => timestamps::destroy_pool,
        PFN_vkGetQueryPoolResults => timestamps::get_results,

        PFN_vkGetDeviceQueue => queue::get_queue,
        PFN_vkGetDeviceQueue2 => queue::get_queue2,
        PFN_vkQueueSubmit => queue::submit,
        PFN_vkQueueSubmit2 => queue::submit2,
        PFN_vkQueueBeginDebugUtilsLabelEXT => queue::ignore_label,
        PFN_vkQueueInsertDebugUtilsLabelEXT => queue::ignore_label,
        PFN_vkQueueEndDebugUtilsLabelEXT => queue::ignore_label_end,

        PFN_vkQueueWaitIdle => waits::queue_wait_idle,
        PFN_vkDeviceWaitIdle => waits::device_wait_idle,
        PFN_vkCreateFence => objects::create_fence,
        PFN_vkDestroyFence => objects::destroy_fence,
        PFN_vkWaitForFences => waits::wait_for_fences,
        PFN_vkGetFenceStatus => waits::get_fence_status,
        PFN_vkCreateSemaphore => waits::create_semaphore,
        PFN_vkDestroySemaphore => waits::destroy_semaphore,
        PFN_vkWaitSemaphores => waits::wait_semaphores,
        PFN_vkSignalSemaphore => waits::signal_semaphore,
        PFN_vkGetSemaphoreCounterValue => waits::get_semaphore_value,
    }
}

/// Finds the hook for a command of `VK_KHR_pipeline_executable_properties`, which lavapipe lacks.
fn executable_hook(name: &str) -> vk::PFN_vkVoidFunction {
    find! { name;
        PFN_vkGetPipelineExecutablePropertiesKHR => pipeline::get_executable_properties,
        PFN_vkGetPipelineExecutableStatisticsKHR => pipeline::get_executable_statistics,
        PFN_vkGetPipelineExecutableInternalRepresentationsKHR =>
            pipeline::get_executable_representations,
    }
}

/// Looks a command up by its own name, or by its core name if it was promoted from an extension.
fn or_promoted(name: &str, table: fn(&str) -> vk::PFN_vkVoidFunction) -> vk::PFN_vkVoidFunction {
    table(name).or_else(|| table(name.strip_suffix("KHR")?))
}

pub unsafe extern "system" fn get_instance_proc_addr(
    handle: vk::Instance,
    name: *const c_char,
) -> vk::PFN_vkVoidFunction {
    // SAFETY: the caller passes a C string, and an instance that is live unless it asks for
    // `vkCreateInstance`, which is answered without one.
    guard(|| unsafe {
        let text = CStr::from_ptr(name).to_str().ok()?;
        let tables = [instance_hook, device_hook, executable_hook];
        let hook = tables.into_iter().find_map(|table| or_promoted(text, table));
        Some(hook.or_else(|| with_instance(handle, |known| (known.get_proc_addr)(handle, name))))
    })
}

pub unsafe extern "system" fn get_device_proc_addr(
    handle: vk::Device,
    name: *const c_char,
) -> vk::PFN_vkVoidFunction {
    let body = |device: &Device| {
        // SAFETY: the caller passes a C string.
        let text = unsafe { CStr::from_ptr(name) }.to_str().ok()?;
        // SAFETY: the caller passes a live device and a C string.
        let below = unsafe { (device.get_proc_addr)(handle, name) };
        match executable_hook(text) {
            Some(hook) => device.enabled.executable_properties.then_some(hook),
            None => below.and_then(|below| or_promoted(text, device_hook).or(Some(below))),
        }
    };
    // SAFETY: the caller passes a live device.
    unsafe { with_device(handle, body) }
}
