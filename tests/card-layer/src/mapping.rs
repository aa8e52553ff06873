//! Maps memory. Device-only memory cannot be mapped. Non-coherent memory maps to a shadow copy,
//! which only a flush or an invalidation synchronizes with the real bytes.

use std::ffi::c_void;
use std::ops::Range;

use ash::prelude::VkResult;
use ash::vk::{self, MemoryPropertyFlags as Flags};

use crate::boundary::array;
use crate::device::{Device, with_device};
use crate::memory::{Memory, Origin};

const MAP_FAILED: vk::Result = vk::Result::ERROR_MEMORY_MAP_FAILED;

/// The state of an allocation while it is mapped.
pub struct Mapping {
    /// The address of the allocation's first real byte.
    real: usize,
    /// The part that the application mapped.
    range: Range<u64>,
}

#[derive(Clone, Copy)]
enum Direction {
    Flush,
    Invalidate,
}

impl Memory {
    fn mappable(&self, offset: u64, size: u64) -> Result<Range<u64>, String> {
        let end = if size == vk::WHOLE_SIZE { self.size } else { offset.saturating_add(size) };
        if !self.ty.flags.contains(Flags::HOST_VISIBLE) {
            Err(format!("memory of type {}, which is not host-visible", self.type_index))
        } else if self.instances.count_ones() > 1 {
            Err("memory that has an instance on several cards".into())
        } else if self.mapping.is_some() {
            Err("memory that is already mapped".into())
        } else if offset >= end || end > self.size {
            Err(format!("bytes {offset}..{end} of an allocation of {}", self.size))
        } else {
            Ok(offset..end)
        }
    }

    /// An imported host pointer has no shadow: the application already holds the real bytes.
    fn needs_shadow(&self) -> bool {
        !self.ty.flags.contains(Flags::HOST_COHERENT) && !matches!(self.origin, Origin::HostPointer)
    }

    fn synchronize(
        &self,
        range: &vk::MappedMemoryRange,
        atom: u64,
        direction: Direction,
    ) -> Result<(), String> {
        let mapping = self.mapping.as_ref().ok_or("memory that is not mapped")?;
        let start = range.offset;
        let end = match range.size {
            vk::WHOLE_SIZE => mapping.range.end,
            size => start.saturating_add(size),
        };
        if start < mapping.range.start || start > end || end > mapping.range.end {
            return Err(format!("bytes {start}..{end}, outside the mapped {:?}", mapping.range));
        }
        if !start.is_multiple_of(atom) || !(end.is_multiple_of(atom) || end == self.size) {
            return Err(format!("bytes {start}..{end}, which are not whole atoms of {atom}"));
        }
        if let Some(shadow) = &self.shadow {
            let real = mapping.real as *mut u8;
            let shadow = shadow.start();
            let (from, to) = match direction {
                Direction::Flush => (shadow, real),
                Direction::Invalidate => (real, shadow),
            };
            let len = (end - start) as usize;
            let start = start as usize;
            // SAFETY: both copies span the allocation, and the range was checked to lie inside it.
            unsafe { std::ptr::copy_nonoverlapping(from.add(start), to.add(start), len) };
        }
        Ok(())
    }
}

pub unsafe extern "system" fn map_memory(
    handle: vk::Device,
    allocation: vk::DeviceMemory,
    offset: u64,
    size: u64,
    flags: vk::MemoryMapFlags,
    out: *mut *mut c_void,
) -> vk::Result {
    let body = |device: &Device| {
        let mut objects = device.objects();
        let memory = objects.memories.get_mut(&allocation);
        let memory = memory.ok_or_else(|| device.unknown(allocation))?;
        let range = memory.mappable(offset, size).map_err(|what| {
            device.report(format!("vkMapMemory maps {what}"));
            MAP_FAILED
        })?;
        if memory.needs_shadow() && memory.shadow.is_none() {
            memory.shadow = Some(device.junk.region(memory.size).ok_or(MAP_FAILED)?);
        }
        // SAFETY: the allocation is live and not mapped.
        let real = unsafe { device.below.map_memory(allocation, 0, vk::WHOLE_SIZE, flags) }?;
        memory.mapping = Some(Mapping { real: real as usize, range });
        let start = memory.shadow.as_ref().map_or(real, |shadow| shadow.start().cast());
        // SAFETY: the offset was checked, and the caller passes a pointer to fill.
        unsafe { *out = start.add(offset as usize) };
        Ok(())
    };
    // SAFETY: the caller passes a live handle.
    unsafe { with_device(handle, body) }
}

pub unsafe extern "system" fn unmap_memory(handle: vk::Device, allocation: vk::DeviceMemory) {
    // SAFETY: the caller passes a live handle, and only a mapped allocation is unmapped.
    unsafe {
        with_device(handle, |device| {
            let mut objects = device.objects();
            match objects.memories.get_mut(&allocation).and_then(|memory| memory.mapping.take()) {
                Some(_) => device.below.unmap_memory(allocation),
                None => device.report("vkUnmapMemory unmaps memory that is not mapped"),
            }
        })
    }
}

fn synchronize(
    device: &Device,
    ranges: &[vk::MappedMemoryRange],
    direction: Direction,
) -> VkResult<()> {
    let command = match direction {
        Direction::Flush => "vkFlushMappedMemoryRanges",
        Direction::Invalidate => "vkInvalidateMappedMemoryRanges",
    };
    let objects = device.objects();
    ranges.iter().try_for_each(|range| {
        let memory = objects.memories.get(&range.memory);
        memory
            .ok_or_else(|| device.unknown(range.memory))?
            .synchronize(range, device.card.atom_size, direction)
            .map_err(|what| device.violation(format!("{command} names {what}")))
    })
}

pub unsafe extern "system" fn flush(
    handle: vk::Device,
    count: u32,
    ranges: *const vk::MappedMemoryRange,
) -> vk::Result {
    // SAFETY: the caller passes a live handle and `count` ranges.
    unsafe {
        with_device(handle, |device| synchronize(device, array(ranges, count), Direction::Flush))
    }
}

pub unsafe extern "system" fn invalidate(
    handle: vk::Device,
    count: u32,
    ranges: *const vk::MappedMemoryRange,
) -> vk::Result {
    // SAFETY: the caller passes a live handle and `count` ranges.
    unsafe {
        with_device(handle, |device| {
            synchronize(device, array(ranges, count), Direction::Invalidate)
        })
    }
}
