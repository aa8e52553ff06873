//! A buffer with its memory, and the CPU's access to it.

use std::cell::RefCell;
use std::ptr::NonNull;
use std::rc::Rc;

use ash::vk;
use gpu_allocator::vulkan::{Allocation, Allocator};
use vklab_device::{Access, Error, MemoryType, Result};

use crate::error::Called;
use crate::logical::{Logical, Owned};
use crate::physical::Physical;
use crate::sharing::HostBlock;

/// Fields drop in order: the buffer goes before its memory.
pub(crate) struct Buffer {
    pub raw: Owned<vk::Buffer>,
    pub backing: Backing,
    pub memory: MemoryType,
    /// The queue family that stands for other devices, if the memory is shared with one by a file
    /// descriptor. Each list acquires the buffer from it, and releases it again.
    pub outside: Option<u32>,
    pub _charge: Option<Charge>,
}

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
pub(crate) struct Charge {
    physical: Rc<Physical>,
    heap: usize,
    size: u64,
}

impl Charge {
    pub fn new(physical: &Rc<Physical>, heap: usize, size: u64) -> Self {
        physical.allocated[heap].update(|allocated| allocated + size);
        Self { physical: physical.clone(), heap, size }
    }
}

impl Drop for Charge {
    fn drop(&mut self) {
        self.physical.allocated[self.heap].update(|allocated| allocated - self.size);
    }
}

/// A part of a buffer for the CPU. Its allocation starts and ends on multiples of `atom`.
pub(crate) struct Window<'a> {
    pub buffer: &'a Buffer,
    pub device: &'a Logical,
    pub atom: u64,
    pub offset: u64,
    pub size: u64,
}

impl Buffer {
    /// The memory object, the buffer's offset in it, and the buffer's address if it is mapped.
    pub fn place(&self) -> (vk::DeviceMemory, u64, Option<NonNull<u8>>) {
        match &self.backing {
            Backing::Own { memory, mapped, .. } => (memory.handle, 0, *mapped),
            Backing::Pooled(Pooled { allocation, .. }) => {
                // SAFETY: the handle is only used to flush and invalidate, while the block lives.
                let memory = unsafe { allocation.memory() };
                (memory, allocation.offset(), allocation.mapped_ptr().map(NonNull::cast))
            }
        }
    }

    pub fn is_mapped(&self) -> bool {
        self.place().2.is_some()
    }
}

impl Window<'_> {
    /// Makes the device's writes visible, and gives the bytes.
    pub fn open(&self, access: Access) -> Result<NonNull<[u8]>> {
        let start = self
            .buffer
            .place()
            .2
            .ok_or_else(|| Error::Unsupported("this memory cannot be mapped".into()))?;
        // A flush writes whole atoms back, so a partly written one must be fresh first.
        let ragged = !self.offset.is_multiple_of(self.atom) || !self.size.is_multiple_of(self.atom);
        if !self.buffer.memory.coherent && (access.read || ragged) {
            // SAFETY: the atoms lie within mapped memory of this device.
            unsafe { self.device.raw.invalidate_mapped_memory_ranges(&[self.atoms()]) }
                .called("vkInvalidateMappedMemoryRanges")?;
        }
        // SAFETY: the window lies within the buffer, all of which is mapped.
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
        // SAFETY: nothing else holds the window's bytes during the copy.
        unsafe { self.open(access)?.as_mut() }.copy_from_slice(bytes);
        self.close(access)
    }

    pub fn read(&self, bytes: &mut [u8]) -> Result<()> {
        // SAFETY: nothing else holds the window's bytes during the copy.
        bytes.copy_from_slice(unsafe { self.open(Access { read: true, write: false })?.as_ref() });
        Ok(())
    }

    fn atoms(&self) -> vk::MappedMemoryRange<'static> {
        let (memory, base, _) = self.buffer.place();
        let start = (base + self.offset) / self.atom * self.atom;
        let end = (base + self.offset + self.size).next_multiple_of(self.atom);
        vk::MappedMemoryRange::default().memory(memory).offset(start).size(end - start)
    }
}
