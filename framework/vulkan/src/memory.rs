//! Allocating buffers in exact placements.

use std::cell::RefCell;
use std::ptr::NonNull;
use std::rc::Rc;

use ash::vk;
use gpu_allocator::vulkan::{
    AllocationCreateDesc, AllocationScheme, Allocator, AllocatorCreateDesc,
};
use gpu_allocator::{AllocationSizes, MemoryLocation};
use vklab_device::{BufferDesc, Bytes, Error, MemoryType, Placement, Result};

use crate::buffer::{Backing, Buffer, MappedRange, Pooled, Reservation};
use crate::error::Called;
use crate::logical::{Logical, Owned};
use crate::physical::Physical;
use crate::placement;

/// This is the smallest block that gpu-allocator takes. Its default would waste most of a 256 MiB
/// BAR window.
const BLOCK_BYTES: u64 = 4 << 20;

pub(crate) const USAGE: vk::BufferUsageFlags = {
    use vk::BufferUsageFlags as Usage;
    let shaders = Usage::STORAGE_BUFFER.as_raw() | Usage::UNIFORM_BUFFER.as_raw();
    Usage::from_raw(shaders | Usage::TRANSFER_SRC.as_raw() | Usage::TRANSFER_DST.as_raw())
};

/// The memory of one physical device. The allocator drops before the logical device.
pub(crate) struct Memory {
    allocator: Rc<RefCell<Allocator>>,
    pub device: Rc<Logical>,
    pub physical: Rc<Physical>,
    /// The physical device's index in its device group, if it is in one.
    pub member: Option<u32>,
}

/// A buffer that has no memory yet.
pub(crate) struct Unbound {
    pub raw: Owned<vk::Buffer>,
    pub requirements: vk::MemoryRequirements,
}

impl Memory {
    pub fn new(device: Rc<Logical>, physical: Rc<Physical>, member: Option<u32>) -> Result<Self> {
        let allocator = Allocator::new(&AllocatorCreateDesc {
            instance: device.instance.raw.clone(),
            device: device.raw.clone(),
            physical_device: physical.handle,
            debug_settings: Default::default(),
            buffer_device_address: false,
            allocation_sizes: AllocationSizes::new(BLOCK_BYTES, BLOCK_BYTES),
        });
        let allocator = allocator.map_err(|error| Error::Driver(error.to_string()))?;
        Ok(Self { allocator: Rc::new(RefCell::new(allocator)), device, physical, member })
    }

    pub fn mapped_range<'a>(
        &'a self,
        buffer: &'a Buffer,
        offset: u64,
        size: u64,
    ) -> MappedRange<'a> {
        MappedRange {
            buffer,
            device: &self.device,
            atom: self.physical.non_coherent_atom,
            offset,
            size,
        }
    }

    pub fn unbound(
        &self,
        name: &str,
        size: u64,
        external: Option<vk::ExternalMemoryHandleTypeFlags>,
    ) -> Result<Unbound> {
        let device = &self.device;
        let mut info = vk::BufferCreateInfo::default().size(size).usage(USAGE);
        if device.families.len() > 1 {
            info = info
                .sharing_mode(vk::SharingMode::CONCURRENT)
                .queue_family_indices(&device.families);
        }
        let mut handles = vk::ExternalMemoryBufferCreateInfo::default()
            .handle_types(external.unwrap_or_default());
        if external.is_some() {
            info = info.push_next(&mut handles);
        }
        // SAFETY: `info` outlives the call, and the size is within the device's limit.
        let raw =
            device.own(unsafe { device.raw.create_buffer(&info, None) }.called("vkCreateBuffer")?);
        device.name(&raw, name);
        // SAFETY: the buffer is alive.
        let requirements = unsafe { device.raw.get_buffer_memory_requirements(raw.handle) };
        Ok(Unbound { raw, requirements })
    }

    pub fn memory_type(&self, allowed: u32, placement: Placement) -> Result<MemoryType> {
        placement::memory_type(&self.physical.memory, allowed, placement).ok_or_else(|| {
            Error::Unsupported(format!("no memory type can hold this buffer as `{placement}`"))
        })
    }

    /// Picks the type, rounds the allocation to whole atoms if it needs flushing, and takes its room
    /// from the heap. Drivers accept more than fits, then evict silently or lose the device.
    pub fn reserve(
        &self,
        desc: &BufferDesc,
        requirements: &mut vk::MemoryRequirements,
    ) -> Result<(MemoryType, Reservation)> {
        let memory = self.memory_type(requirements.memory_type_bits, desc.placement)?;
        requirements.memory_type_bits = 1 << memory.memory_type;
        // A mapped range is handed out as a slice of any scalar.
        requirements.alignment = requirements.alignment.max(16);
        if memory.host_visible && !memory.coherent {
            requirements.alignment = requirements.alignment.max(self.physical.non_coherent_atom);
            requirements.size = requirements.size.next_multiple_of(self.physical.non_coherent_atom);
        }
        let room = self.physical.budget(&self.device.instance, memory.heap).room;
        let whole = self.physical.info.heaps[memory.heap].size;
        if requirements.size > if desc.overcommit { whole } else { room } {
            return Err(self.full(desc, &memory, &format!("it has room for {}", Bytes(room))));
        }
        Ok((memory, Reservation::new(&self.physical, memory.heap, requirements.size)))
    }

    fn full(&self, desc: &BufferDesc, memory: &MemoryType, why: &str) -> Error {
        desc.does_not_fit(&self.physical.info, memory.heap, why)
    }

    /// Names the buffer and the heap when the driver is out of memory.
    pub fn refused(&self, desc: &BufferDesc, memory: &MemoryType, error: Error) -> Error {
        match error {
            Error::OutOfMemory(_) => self.full(desc, memory, "the driver refused it"),
            other => other,
        }
    }

    pub fn create(&self, desc: &BufferDesc) -> Result<Buffer> {
        let Unbound { raw, mut requirements } = self.unbound(&desc.name, desc.size, None)?;
        let (memory, reservation) = self.reserve(desc, &mut requirements)?;
        let pooled = self.member.is_none().then(|| self.pool(&desc.name, requirements)).flatten();
        let backing = match pooled {
            Some(pooled) => self.bind_pooled(&raw, pooled),
            // The device is in a group, or its heap has no room for a whole block.
            None => {
                let mut only_here = vk::MemoryAllocateFlagsInfo::default()
                    .flags(vk::MemoryAllocateFlags::DEVICE_MASK)
                    .device_mask(1 << self.member.unwrap_or_default());
                let mut info = vk::MemoryAllocateInfo::default().allocation_size(requirements.size);
                if self.is_multi_instance(&memory) {
                    info = info.push_next(&mut only_here);
                }
                self.allocate(&raw, &memory, info)
            }
        };
        let backing = backing.map_err(|error| self.refused(desc, &memory, error))?;
        Ok(Buffer { raw, backing, memory, external_family: None, _charge: Some(reservation) })
    }

    /// Allocates from gpu-allocator's blocks. Its own locations fall back from the BAR to system
    /// memory without a word, so it is offered only the one memory type.
    fn pool(&self, name: &str, requirements: vk::MemoryRequirements) -> Option<Pooled> {
        let allocation = self.allocator.borrow_mut().allocate(&AllocationCreateDesc {
            name,
            requirements,
            location: MemoryLocation::Unknown,
            linear: true,
            allocation_scheme: AllocationScheme::GpuAllocatorManaged,
        });
        Some(Pooled { allocation: allocation.ok()?, allocator: self.allocator.clone() })
    }

    fn bind_pooled(&self, buffer: &Owned<vk::Buffer>, pooled: Pooled) -> Result<Backing> {
        let allocation = &pooled.allocation;
        // SAFETY: the allocation was made for the buffer's requirements.
        unsafe {
            self.device.raw.bind_buffer_memory(
                buffer.handle,
                allocation.memory(),
                allocation.offset(),
            )
        }
        .called("vkBindBufferMemory")?;
        Ok(Backing::Pooled(pooled))
    }

    /// Gives the buffer an allocation of its own, mapped if the type allows.
    pub fn allocate(
        &self,
        buffer: &Owned<vk::Buffer>,
        ty: &MemoryType,
        info: vk::MemoryAllocateInfo,
    ) -> Result<Backing> {
        let device = &self.device;
        let info = info.memory_type_index(ty.memory_type);
        // SAFETY: `info` and its chain outlive the call.
        let memory = device
            .own(unsafe { device.raw.allocate_memory(&info, None) }.called("vkAllocateMemory")?);
        self.bind(buffer, memory, ty)
    }

    pub fn bind(
        &self,
        buffer: &Owned<vk::Buffer>,
        memory: Owned<vk::DeviceMemory>,
        ty: &MemoryType,
    ) -> Result<Backing> {
        let device = &self.device;
        // Every member of a group sees the one instance that exists.
        let owners = vec![self.member.unwrap_or_default(); device.members as usize];
        let mut group = vk::BindBufferMemoryDeviceGroupInfo::default().device_indices(&owners);
        let mut bind =
            vk::BindBufferMemoryInfo::default().buffer(buffer.handle).memory(memory.handle);
        if self.is_multi_instance(ty) {
            bind = bind.push_next(&mut group);
        }
        // SAFETY: the memory has the buffer's size and a type that it allows, and is mapped once.
        let mapped = unsafe {
            device.raw.bind_buffer_memory2(&[bind]).called("vkBindBufferMemory2")?;
            let map =
                || device.raw.map_memory(memory.handle, 0, vk::WHOLE_SIZE, Default::default());
            ty.host_visible.then(map).transpose().called("vkMapMemory")?
        };
        Ok(Backing::Own {
            memory,
            mapped: mapped.and_then(|bytes| NonNull::new(bytes.cast())),
            _host: None,
        })
    }

    fn is_multi_instance(&self, ty: &MemoryType) -> bool {
        let flags = self.physical.memory.memory_heaps[ty.heap].flags;
        self.member.is_some() && flags.contains(vk::MemoryHeapFlags::MULTI_INSTANCE)
    }

    /// Fails if another buffer might exceed the driver's limit on allocations. Some drivers allow
    /// only 4,096, and exceeding that is undefined.
    pub fn check_allocation_count(&self, buffers: usize) -> Result<()> {
        let limit = self.physical.info.limits.allocations as usize;
        // Each buffer makes at most one allocation; a few are left for staging and the driver.
        let near = |count| count + 16 >= limit;
        if near(buffers)
            && (self.member.is_some()
                || near(self.allocator.borrow().generate_report().blocks.len()))
        {
            return Err(Error::OutOfMemory(format!(
                "out of memory: the driver allows only {limit} allocations"
            )));
        }
        Ok(())
    }
}
