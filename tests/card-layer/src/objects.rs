//! Counts live objects, so that a test can find leaks.

use ash::vk::{self, Handle, ObjectType};
use serde_json::json;

use crate::device::{Device, with_device};
use crate::log;

/// Notes that an object of a kind that is only counted was created (1) or destroyed (-1).
pub fn count<H: Handle>(device: &Device, object: H, change: i64) {
    if !object.is_null() {
        *device.objects().counts.entry(H::TYPE).or_default() += change;
    }
}

pub fn log_counts(device: &Device, at: &str) {
    log::event(&device.config, device.group.card(0), "objects", || {
        let semaphores = device.schedule().semaphores.len();
        let objects = device.objects();
        let counted = |kind| objects.counts.get(&kind).copied().unwrap_or(0);
        json!({
            "at": at,
            "buffers": objects.buffers.len(),
            "memories": objects.memories.len(),
            "pipelines": objects.pipelines.len(),
            "pipeline_layouts": counted(ObjectType::PIPELINE_LAYOUT),
            "shader_modules": counted(ObjectType::SHADER_MODULE),
            "descriptor_set_layouts": counted(ObjectType::DESCRIPTOR_SET_LAYOUT),
            "descriptor_pools": counted(ObjectType::DESCRIPTOR_POOL),
            "command_pools": objects.command_pools.len(),
            "command_buffers": objects.command_buffers.len(),
            "query_pools": objects.query_pools.len(),
            "fences": counted(ObjectType::FENCE),
            "semaphores": semaphores,
            "allocated_bytes": objects.memories.values().map(|memory| memory.size).sum::<u64>(),
        })
    });
}

/// Defines the hook that creates a counted kind and, if it is named, the one that destroys it.
macro_rules! counted {
    ($kind:ident, $info:ident, $create:ident $(, $destroy:ident)?) => {
        pub unsafe extern "system" fn $create(
            handle: vk::Device,
            info: *const vk::$info,
            allocator: *const vk::AllocationCallbacks,
            out: *mut vk::$kind,
        ) -> vk::Result {
            // SAFETY: the caller passes a live handle, a valid description and a handle to fill.
            unsafe {
                with_device(handle, |device| {
                    *out = device.below.$create(&*info, allocator.as_ref())?;
                    count(device, *out, 1);
                    Ok(())
                })
            }
        }

        $(pub unsafe extern "system" fn $destroy(
            handle: vk::Device,
            object: vk::$kind,
            allocator: *const vk::AllocationCallbacks,
        ) {
            // SAFETY: the caller's arguments go below unchanged.
            unsafe {
                with_device(handle, |device| {
                    count(device, object, -1);
                    device.below.$destroy(object, allocator.as_ref());
                })
            }
        })?
    };
}

counted!(PipelineLayout, PipelineLayoutCreateInfo, create_pipeline_layout, destroy_pipeline_layout);
counted!(ShaderModule, ShaderModuleCreateInfo, create_shader_module, destroy_shader_module);
counted!(
    DescriptorSetLayout,
    DescriptorSetLayoutCreateInfo,
    create_descriptor_set_layout,
    destroy_descriptor_set_layout
);
counted!(DescriptorPool, DescriptorPoolCreateInfo, create_descriptor_pool);
counted!(Fence, FenceCreateInfo, create_fence, destroy_fence);
