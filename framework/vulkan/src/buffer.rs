//! A buffer with its memory, and the CPU's access to it.

use std::cell::RefCell;
use std::ptr::NonNull;
use std::rc::Rc;

use ash::vk;
use gpu_allocator::vulkan::{Allocation, Allocator};
use vklab_device::{Access, Error, MemoryType, Result};

use crate::error::Called;
use crate::host_block::HostBlock;
use crate::logical::{Logical, Owned};
use crate::physical::Physical;

/// A Vulkan buffer with its memory. The fields drop in order, so the buffer goes before its memory.
pub(crate) struct Buffer {
    pub raw: Owned<vk::Buffer>,
    pub backing: Backing,
    pub memory: MemoryType,
    /// The queue family that stands for other devices, if the memory is shared with one by a file
    /// descriptor. Each list acquires the buffer from it, and releases it again.
    pub external_family: Option<u32>,
    pub _charge: Option<Reservation>,
}

/// The allocation that holds a buffer.
pub(crate) enum Backing {
    Pooled(Pooled),
    /// An allocation that gpu-allocator cannot make: exported, imported, in a device group, or in
    /// a heap that has no room for a block.
    Own {
        memory: Owned<vk::DeviceMemory>,
        mapped: Option<NonNull<u8>>,
        _host: Option<Rc<HostBlock>>,
    },
}

/// A part of one of gpu-allocator's blocks, which is freed on drop.
pub(crate) struct Pooled {
    pub allocation: Allocation,
    pub allocator: Rc<RefCell<Allocator>>,
}

impl Drop for Pooled {
    fn drop(&mut self) {
        if let Err(error) = self.allocator.borrow_mut().free(std::mem::take(&mut self.allocation)) {
            tracing::warn!("cannot free an allocation: {error}");
        }
    }
}

/// Bytes that count against a heap until this is dropped.
pub(crate) struct Reservation {
    physical: Rc<Physical>,
    heap: usize,
    size: u64,
}

impl Reservation {
    pub fn new(physical: &Rc<Physical>, heap: usize, size: u64) -> Self {
        physical.allocated[heap].update(|allocated| allocated + size);
        Self { physical: physical.clone(), heap, size }
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        self.physical.allocated[self.heap].update(|allocated| allocated - self.size);
    }
}

/// A part of a buffer that the CPU accesses. Flushes work on whole blocks of `atom` bytes, and the
/// buffer's allocation starts and ends on multiples of that.
pub(crate) struct MappedRange<'a> {
    pub buffer: &'a Buffer,
    pub device: &'a Logical,
    pub atom: u64,
    pub offset: u64,
    pub size: u64,
}

/// Where a buffer's bytes are.
pub(crate) struct Location {
    pub memory: vk::DeviceMemory,
    /// The buffer's offset in `memory`.
    pub offset: u64,
    /// The CPU's address of the buffer, if it is mapped.
    pub mapped: Option<NonNull<u8>>,
}

impl Buffer {
    pub fn location(&self) -> Location {
        match &self.backing {
            Backing::Own { memory, mapped, .. } => {
                Location { memory: memory.handle, offset: 0, mapped: *mapped }
            }
            Backing::Pooled(Pooled { allocation, .. }) => {
                // SAFETY: the handle is only used to flush and invalidate, while the block lives.
                let memory = unsafe { allocation.memory() };
                let mapped = allocation.mapped_ptr().map(NonNull::cast);
                Location { memory, offset: allocation.offset(), mapped }
            }
        }
    }

    pub fn is_mapped(&self) -> bool {
        self.location().mapped.is_some()
    }
}

impl MappedRange<'_> {
    /// Makes the device's writes visible, and gives the bytes.
    pub fn open(&self, access: Access) -> Result<NonNull<[u8]>> {
        let start = self
            .buffer
            .location()
            .mapped
            .ok_or_else(|| Error::Unsupported("this memory cannot be mapped".into()))?;
        // A flush writes whole atoms back, so a partly written one must be fresh first.
        let ragged = !self.offset.is_multiple_of(self.atom) || !self.size.is_multiple_of(self.atom);
        if !self.buffer.memory.coherent && (access.read || ragged) {
            // SAFETY: the atoms lie within mapped memory of this device.
            unsafe { self.device.raw.invalidate_mapped_memory_ranges(&[self.atoms()]) }
                .called("vkInvalidateMappedMemoryRanges")?;
        }
        // SAFETY: the range lies within the buffer, all of which is mapped.
        let first = unsafe { start.add(self.offset as usize) };
        Ok(NonNull::slice_from_raw_parts(first, self.size as usize))
    }

    /// Makes the CPU's writes available to the device.
    pub fn close(&self, access: Access) -> Result<()> {
        if self.buffer.memory.coherent || !access.write {
            return Ok(());
        }
        // SAFETY: the atoms lie within mapped memory of this device.
        unsafe { self.device.raw.flush_mapped_memory_ranges(&[self.atoms()]) }
            .called("vkFlushMappedMemoryRanges")
    }

    pub fn write(&self, bytes: &[u8]) -> Result<()> {
        let access = Access { read: false, write: true };
        // SAFETY: nothing else holds the range's bytes during the copy.
        unsafe { self.open(access)?.as_mut() }.copy_from_slice(bytes);
        self.close(access)
    }

    pub fn read(&self, bytes: &mut [u8]) -> Result<()> {
        // SAFETY: nothing else holds the range's bytes during the copy.
        bytes.copy_from_slice(unsafe { self.open(Access { read: true, write: false })?.as_ref() });
        Ok(())
    }

    fn atoms(&self) -> vk::MappedMemoryRange<'static> {
        let Location { memory, offset: base, .. } = self.buffer.location();
        let start = (base + self.offset) / self.atom * self.atom;
        let end = (base + self.offset + self.size).next_multiple_of(self.atom);
        vk::MappedMemoryRange::default().memory(memory).offset(start).size(end - start)
    }
}
