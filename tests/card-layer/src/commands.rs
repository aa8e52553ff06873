//! Command buffers: what each one records, and what its queue family refuses.
//!
//! A refused command is dropped, and `vkEndCommandBuffer` then fails.

use std::time::Duration;

use ash::vk;

use crate::boundary::array;
use crate::buffer::Buffer;
use crate::cards::{Family, FamilyKind};
use crate::device::{Device, with_device};
use crate::{chain, speeds};

/// What the layer records about a live `VkCommandBuffer`.
pub struct CommandBuffer {
    pool: vk::CommandPool,
    pub family: usize,
    pub recording: Recording,
}

/// A summary of the commands recorded since `vkBeginCommandBuffer`.
#[derive(Default)]
pub struct Recording {
    /// The cards of the group that run the next command.
    device_mask: u32,
    pub refused: bool,
    pub dispatches: u64,
    pub workgroups: u64,
    pub copies: u64,
    pub uses: Vec<Use>,
    /// With `CARD_LAYER_SPEEDS`, the commands take this long.
    pub time: Duration,
    /// The commands write timestamps to these pools.
    pub query_pools: Vec<vk::QueryPool>,
}

/// One use of a buffer by a recorded command, on the cards in `device_mask`.
pub struct Use {
    pub buffer: Buffer,
    pub access: Access,
    pub device_mask: u32,
}

/// The way in which a command uses a buffer.
#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    CopySource,
    CopyTarget,
    Fill,
    Descriptor,
}

/// Changes a command buffer's recording. Where `change` gives a reason to refuse the command, this
/// reports it and returns false.
fn record(
    device: &Device,
    handle: vk::CommandBuffer,
    change: impl FnOnce(&mut Recording, &Family) -> Result<(), String>,
) -> bool {
    let mut objects = device.objects();
    let Some(commands) = objects.command_buffers.get_mut(&handle) else {
        let _ = device.unknown(handle);
        return false;
    };
    let outcome = change(&mut commands.recording, &device.card.families[commands.family]);
    if let Err(reason) = &outcome {
        device.report(format!("{reason} (queue family {})", commands.family));
        commands.recording.refused = true;
    }
    outcome.is_ok()
}

fn record_use(device: &Device, handle: vk::CommandBuffer, buffer: vk::Buffer, access: Access) {
    let Some(buffer) = device.objects().buffers.get(&buffer).cloned() else { return };
    record(device, handle, |recording, family| {
        if family.kind == FamilyKind::Sparse {
            return Err("a buffer is used on a sparse-only queue".into());
        }
        recording.copies += u64::from(access == Access::CopyTarget);
        if let Some(speeds) = device.config.speeds {
            recording.time += speeds.time(buffer.size, buffer.is_in_gtt);
        }
        recording.uses.push(Use { buffer, access, device_mask: recording.device_mask });
        Ok(())
    });
}

fn needs_compute(family: &Family, command: &str) -> Result<(), String> {
    match family.kind {
        FamilyKind::Transfer => Err(format!("{command} is recorded for a transfer-only queue")),
        FamilyKind::Sparse => Err(format!("{command} is recorded for a sparse-only queue")),
        _ => Ok(()),
    }
}

fn record_dispatch(
    device: &Device,
    handle: vk::CommandBuffer,
    command: &str,
    groups: [u32; 3],
) -> bool {
    record(device, handle, |recording, family| {
        needs_compute(family, command).map(|()| {
            recording.dispatches += 1;
            recording.workgroups += groups.into_iter().map(u64::from).product::<u64>();
        })
    })
}

fn record_device_mask(device: &Device, handle: vk::CommandBuffer, mask: u32) {
    record(device, handle, |recording, _| {
        recording.device_mask = mask;
        let accepted = device.group.accepts(mask).then_some(());
        accepted.ok_or_else(|| format!("a command buffer has the bad device mask {mask:#b}"))
    });
}

pub unsafe extern "system" fn create_pool(
    handle: vk::Device,
    info: *const vk::CommandPoolCreateInfo,
    allocator: *const vk::AllocationCallbacks,
    out: *mut vk::CommandPool,
) -> vk::Result {
    // SAFETY: the caller passes a live handle, a valid description and a handle to fill.
    unsafe {
        with_device(handle, |device| {
            let family = (*info).queue_family_index as usize;
            if device.queues.iter().all(|queue| queue.family != family) {
                let message = format!("a command pool is for family {family}, which has no queue");
                return Err(device.violation(message));
            }
            let lowered = (*info).queue_family_index(0);
            *out = device.below.create_command_pool(&lowered, allocator.as_ref())?;
            device.objects().command_pools.insert(*out, family);
            Ok(())
        })
    }
}

pub unsafe extern "system" fn destroy_pool(
    handle: vk::Device,
    pool: vk::CommandPool,
    allocator: *const vk::AllocationCallbacks,
) {
    // SAFETY: the caller's arguments go below unchanged.
    unsafe {
        with_device(handle, |device| {
            let mut objects = device.objects();
            objects.command_pools.remove(&pool);
            objects.command_buffers.retain(|_, commands| commands.pool != pool);
            device.below.destroy_command_pool(pool, allocator.as_ref());
        })
    }
}

pub unsafe extern "system" fn allocate(
    handle: vk::Device,
    info: *const vk::CommandBufferAllocateInfo,
    out: *mut vk::CommandBuffer,
) -> vk::Result {
    // SAFETY: the caller's arguments go below unchanged. On success `out` holds the buffers
    // asked for.
    unsafe {
        with_device(handle, |device| {
            let mut objects = device.objects();
            let pool = (*info).command_pool;
            let family = *objects.command_pools.get(&pool).ok_or_else(|| device.unknown(pool))?;
            (device.below.fp_v1_0().allocate_command_buffers)(handle, info, out).result()?;
            for &made in array(out, (*info).command_buffer_count) {
                let commands = CommandBuffer { pool, family, recording: Recording::default() };
                objects.command_buffers.insert(made, commands);
            }
            Ok(())
        })
    }
}

pub unsafe extern "system" fn free(
    handle: vk::Device,
    pool: vk::CommandPool,
    count: u32,
    freed: *const vk::CommandBuffer,
) {
    // SAFETY: the caller's arguments go below unchanged.
    unsafe {
        with_device(handle, |device| {
            let freed = array(freed, count);
            for commands in freed {
                device.objects().command_buffers.remove(commands);
            }
            device.below.free_command_buffers(pool, freed);
        })
    }
}

pub unsafe extern "system" fn begin(
    handle: vk::CommandBuffer,
    info: *const vk::CommandBufferBeginInfo,
) -> vk::Result {
    // SAFETY: the caller passes a live handle and a valid description. Its chain can hold only a
    // device mask, which is the layer's business.
    unsafe {
        with_device(handle, |device| {
            record(device, handle, |recording, _| {
                *recording = Recording::default();
                Ok(())
            });
            let group = chain::find::<vk::DeviceGroupCommandBufferBeginInfo>((*info).p_next);
            let mask = group.map_or(device.group.all(), |group| group.device_mask);
            record_device_mask(device, handle, mask);
            let lowered = vk::CommandBufferBeginInfo { p_next: std::ptr::null(), ..*info };
            device.below.begin_command_buffer(handle, &lowered)
        })
    }
}

pub unsafe extern "system" fn end(handle: vk::CommandBuffer) -> vk::Result {
    // SAFETY: the caller's arguments go below unchanged.
    unsafe {
        with_device(handle, |device| {
            device.below.end_command_buffer(handle)?;
            match device.objects().command_buffers.get(&handle) {
                Some(commands) if !commands.recording.refused => Ok(()),
                _ => Err(vk::Result::ERROR_VALIDATION_FAILED_EXT),
            }
        })
    }
}

pub unsafe extern "system" fn set_device_mask(handle: vk::CommandBuffer, mask: u32) {
    // SAFETY: the caller passes a live handle.
    unsafe { with_device(handle, |device| record_device_mask(device, handle, mask)) }
}

pub unsafe extern "system" fn copy_buffer(
    handle: vk::CommandBuffer,
    source: vk::Buffer,
    target: vk::Buffer,
    count: u32,
    regions: *const vk::BufferCopy,
) {
    // SAFETY: the caller's arguments go below unchanged.
    unsafe {
        with_device(handle, |device| {
            record_use(device, handle, source, Access::CopySource);
            record_use(device, handle, target, Access::CopyTarget);
            device.below.cmd_copy_buffer(handle, source, target, array(regions, count));
        })
    }
}

pub unsafe extern "system" fn fill_buffer(
    handle: vk::CommandBuffer,
    target: vk::Buffer,
    offset: u64,
    size: u64,
    word: u32,
) {
    // SAFETY: the caller's arguments go below unchanged.
    unsafe {
        with_device(handle, |device| {
            record_use(device, handle, target, Access::Fill);
            device.below.cmd_fill_buffer(handle, target, offset, size, word);
        })
    }
}

pub unsafe extern "system" fn bind_descriptor_sets(
    handle: vk::CommandBuffer,
    bind_point: vk::PipelineBindPoint,
    layout: vk::PipelineLayout,
    first: u32,
    count: u32,
    sets: *const vk::DescriptorSet,
    offset_count: u32,
    offsets: *const u32,
) {
    // SAFETY: the caller's arguments go below unchanged.
    unsafe {
        with_device(handle, |device| {
            let sets = array(sets, count);
            let offsets = array(offsets, offset_count);
            let objects = device.objects();
            let known = sets.iter().filter_map(|set| objects.descriptor_sets.get(set));
            let buffers: Vec<_> = known.flat_map(|set| set.buffers.values().copied()).collect();
            drop(objects);
            for buffer in buffers {
                record_use(device, handle, buffer, Access::Descriptor);
            }
            device.below.cmd_bind_descriptor_sets(handle, bind_point, layout, first, sets, offsets);
        })
    }
}

pub unsafe extern "system" fn dispatch(handle: vk::CommandBuffer, x: u32, y: u32, z: u32) {
    // SAFETY: the caller's arguments go below unchanged.
    unsafe {
        with_device(handle, |device| {
            if record_dispatch(device, handle, "vkCmdDispatch", [x, y, z]) {
                device.below.cmd_dispatch(handle, x, y, z);
            }
        })
    }
}

pub unsafe extern "system" fn dispatch_base(
    handle: vk::CommandBuffer,
    base_x: u32,
    base_y: u32,
    base_z: u32,
    x: u32,
    y: u32,
    z: u32,
) {
    // SAFETY: the caller's arguments go below unchanged.
    unsafe {
        with_device(handle, |device| {
            if record_dispatch(device, handle, "vkCmdDispatchBase", [x, y, z]) {
                device.below.cmd_dispatch_base(handle, base_x, base_y, base_z, x, y, z);
            }
        })
    }
}

pub unsafe extern "system" fn reset_query_pool(
    handle: vk::CommandBuffer,
    pool: vk::QueryPool,
    first: u32,
    count: u32,
) {
    // SAFETY: the caller's arguments go below unchanged.
    unsafe {
        with_device(handle, |device| {
            if record(device, handle, |_, family| needs_compute(family, "vkCmdResetQueryPool")) {
                device.below.cmd_reset_query_pool(handle, pool, first, count);
            }
        })
    }
}

pub unsafe extern "system" fn write_timestamp(
    handle: vk::CommandBuffer,
    stage: vk::PipelineStageFlags,
    pool: vk::QueryPool,
    query: u32,
) {
    let note = |recording: &mut Recording, family: &Family| {
        if family.timestamp_bits == 0 {
            return Err("vkCmdWriteTimestamp is recorded for a queue with no valid bits".into());
        }
        recording.query_pools.push(pool);
        Ok(())
    };
    // SAFETY: the caller's arguments go below unchanged.
    unsafe {
        with_device(handle, |device| {
            if record(device, handle, note) {
                speeds::note_timestamp(device, handle, pool, query);
                device.below.cmd_write_timestamp(handle, stage, pool, query);
            }
        })
    }
}

#[allow(clippy::too_many_arguments, reason = "Vulkan's signature")]
pub unsafe extern "system" fn pipeline_barrier(
    handle: vk::CommandBuffer,
    before: vk::PipelineStageFlags,
    after: vk::PipelineStageFlags,
    flags: vk::DependencyFlags,
    global_count: u32,
    global: *const vk::MemoryBarrier,
    buffer_count: u32,
    buffers: *const vk::BufferMemoryBarrier,
    image_count: u32,
    images: *const vk::ImageMemoryBarrier,
) {
    // SAFETY: the caller's arguments go below unchanged.
    unsafe {
        with_device(handle, |device| {
            let buffers = array(buffers, buffer_count);
            // Only a concurrent buffer has no family on one side (VUID-VkBufferMemoryBarrier-None-09050).
            let needs_feature = buffers.iter().any(|barrier| {
                let sides = [barrier.src_queue_family_index, barrier.dst_queue_family_index];
                sides.contains(&vk::QUEUE_FAMILY_FOREIGN_EXT)
                    && sides.contains(&vk::QUEUE_FAMILY_IGNORED)
            });
            let is_allowed = record(device, handle, |_, _| {
                match needs_feature && !device.enabled.synchronization2 {
                    true => {
                        Err("a concurrent buffer goes to a foreign queue without synchronization2"
                            .into())
                    }
                    false => Ok(()),
                }
            });
            if is_allowed {
                let global = array(global, global_count);
                let images = array(images, image_count);
                device
                    .below
                    .cmd_pipeline_barrier(handle, before, after, flags, global, buffers, images);
            }
        })
    }
}
