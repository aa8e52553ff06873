//! Buffers: their names, their memory requirements, and what they are bound to.

use std::ffi::CStr;

use ash::prelude::VkResult;
use ash::vk::{self, Handle};
use serde_json::json;

use crate::boundary::array;
use crate::cards::HeapKind;
use crate::device::{Device, with_device};
use crate::memory::Memory;
use crate::{chain, log};

/// What the layer records about a live `VkBuffer`.
#[derive(Clone)]
pub struct Buffer {
    pub size: u64,
    pub name: String,
    /// The device mask of the group's cards to which this buffer is another card's VRAM.
    pub remote_to: u32,
    pub is_in_gtt: bool,
}

impl std::fmt::Display for Buffer {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "buffer {:?} ({} bytes)", self.name, self.size)
    }
}

pub unsafe extern "system" fn create_buffer(
    handle: vk::Device,
    info: *const vk::BufferCreateInfo,
    allocator: *const vk::AllocationCallbacks,
    out: *mut vk::Buffer,
) -> vk::Result {
    // SAFETY: the caller passes a live handle, a valid description and a handle to fill. Lavapipe
    // has one queue family, so exclusive use shares the buffer with all.
    unsafe {
        with_device(handle, |device| {
            let info = (*info).sharing_mode(vk::SharingMode::EXCLUSIVE).queue_family_indices(&[]);
            *out = device.below.create_buffer(&info, allocator.as_ref())?;
            let buffer =
                Buffer { size: info.size, name: String::new(), remote_to: 0, is_in_gtt: false };
            device.objects().buffers.insert(*out, buffer);
            Ok(())
        })
    }
}

pub unsafe extern "system" fn destroy_buffer(
    handle: vk::Device,
    buffer: vk::Buffer,
    allocator: *const vk::AllocationCallbacks,
) {
    // SAFETY: the caller's arguments go below unchanged.
    unsafe {
        with_device(handle, |device| {
            device.objects().buffers.remove(&buffer);
            device.below.destroy_buffer(buffer, allocator.as_ref());
        })
    }
}

/// Records a buffer's name, and passes no name on: lavapipe has no use for names, and would not
/// know the layer's queues.
pub unsafe extern "system" fn set_object_name(
    handle: vk::Device,
    info: *const vk::DebugUtilsObjectNameInfoEXT,
) -> vk::Result {
    // SAFETY: the caller passes a live handle and a valid description, whose name may be null.
    unsafe {
        with_device(handle, |device| {
            let info = &*info;
            let named = vk::Buffer::from_raw(info.object_handle);
            if info.object_type == vk::ObjectType::BUFFER
                && let Some(buffer) = device.objects().buffers.get_mut(&named)
            {
                let name = info.object_name_as_c_str().map(CStr::to_string_lossy);
                buffer.name = name.unwrap_or_default().into_owned();
            }
            Ok(())
        })
    }
}

pub unsafe extern "system" fn get_requirements(
    handle: vk::Device,
    buffer: vk::Buffer,
    out: *mut vk::MemoryRequirements,
) {
    // SAFETY: the caller passes live handles and a structure to fill.
    unsafe {
        with_device(handle, |device| {
            *out = device.below.get_buffer_memory_requirements(buffer);
            (*out).memory_type_bits = device.card.buffer_types(|_| true);
        })
    }
}

pub unsafe extern "system" fn get_requirements2(
    handle: vk::Device,
    info: *const vk::BufferMemoryRequirementsInfo2,
    out: *mut vk::MemoryRequirements2,
) {
    // SAFETY: the caller passes a live handle, a valid description and a chain to fill.
    unsafe {
        with_device(handle, |device| {
            device.below.get_buffer_memory_requirements2(&*info, &mut *out);
            (*out).memory_requirements.memory_type_bits = device.card.buffer_types(|_| true);
        })
    }
}

pub unsafe extern "system" fn bind_memory(
    handle: vk::Device,
    buffer: vk::Buffer,
    allocation: vk::DeviceMemory,
    offset: u64,
) -> vk::Result {
    // SAFETY: the caller passes a live handle.
    unsafe { with_device(handle, |device| bind(device, buffer, allocation, offset, &[])) }
}

pub unsafe extern "system" fn bind_memory2(
    handle: vk::Device,
    count: u32,
    infos: *const vk::BindBufferMemoryInfo,
) -> vk::Result {
    // SAFETY: the caller passes a live handle and `count` valid descriptions.
    unsafe {
        with_device(handle, |device| {
            array(infos, count).iter().try_for_each(|info| {
                let indices = chain::find::<vk::BindBufferMemoryDeviceGroupInfo>(info.p_next)
                    .map_or(&[][..], |group| {
                        array(group.p_device_indices, group.device_index_count)
                    });
                bind(device, info.buffer, info.memory, info.memory_offset, indices)
            })
        })
    }
}

fn bind(
    device: &Device,
    handle: vk::Buffer,
    allocation: vk::DeviceMemory,
    offset: u64,
    indices: &[u32],
) -> VkResult<()> {
    let objects = &mut *device.objects();
    let buffer = objects.buffers.get_mut(&handle).ok_or_else(|| device.unknown(handle))?;
    let memory = objects.memories.get(&allocation).ok_or_else(|| device.unknown(allocation))?;
    let refuse = |what: String| device.violation(format!("{buffer} is bound {what}"));
    if !memory.ty.for_buffers {
        let index = memory.type_index;
        return Err(refuse(format!("to type {index}, which its memoryTypeBits exclude")));
    }
    if offset.saturating_add(buffer.size) > memory.size {
        return Err(refuse(format!("at {offset} in an allocation of {} bytes", memory.size)));
    }
    buffer.remote_to = remote_to(device, memory, indices).map_err(refuse)?;
    buffer.is_in_gtt = device.card.heap_kind(&memory.ty) == HeapKind::Gtt;
    // SAFETY: both objects are live, and the buffer fits.
    unsafe { device.below.bind_buffer_memory(handle, allocation, offset) }?;
    log::event(&device.config, device.group.first_card(memory.instances), "bind", || {
        json!({
            "name": buffer.name,
            "size": buffer.size,
            "type": memory.type_index,
            "heap": memory.ty.heap,
            "heap_name": device.card.heap_kind(&memory.ty).name(),
            "imported": memory.origin.is_imported(),
        })
    });
    Ok(())
}

/// The device mask of the cards that a binding points at another card's instance of the memory.
/// Without `indices`, each card is bound to its own.
fn remote_to(device: &Device, memory: &Memory, indices: &[u32]) -> Result<u32, String> {
    let cards = device.group.size();
    if !indices.is_empty() && indices.len() != cards {
        return Err(format!("with {} device indices in a group of {cards}", indices.len()));
    }
    if device.card.heap_kind(&memory.ty) == HeapKind::Gtt {
        return Ok(0);
    }
    (0..cards as u32).try_fold(0, |remote, card| {
        let instance = indices.get(card as usize).copied().unwrap_or(card);
        if memory.instances.checked_shr(instance).unwrap_or(0) & 1 == 0 {
            return Err(format!("to memory instance {instance}, which was not allocated"));
        }
        Ok(remote | u32::from(instance != card) << card)
    })
}
