//! Allocates memory. Lavapipe's only memory type backs every memory type of the card.

use ash::prelude::VkResult;
use ash::vk;

use crate::cards::{HeapKind, MemoryType};
use crate::device::{Device, with_device};
use crate::dma_buf::Attachment;
use crate::external::{self, Import};
use crate::fault::Fault;
use crate::heaps::Reservation;
use crate::junk::Region;
use crate::mapping::Mapping;
use crate::{chain, group};

/// What the layer records about a live `VkDeviceMemory`.
pub struct Memory {
    pub size: u64,
    pub type_index: u32,
    pub ty: MemoryType,
    /// The device mask of the cards that hold an instance. Host memory has only one.
    pub instances: u32,
    pub origin: Origin,
    pub mapping: Option<Mapping>,
    /// The host sees this copy of non-coherent memory. The first map creates it.
    pub shadow: Option<Region>,
    pub attachment: Option<Attachment>,
    _reservations: Vec<Reservation>,
}

/// Where an allocation's bytes come from.
pub enum Origin {
    /// The layer owns the pages, and lavapipe imports them.
    Pages {
        _region: Region,
    },
    /// Lavapipe owns the pages, which can be exported as these handle types.
    Exportable(vk::ExternalMemoryHandleTypeFlags),
    HostPointer,
    Fd,
}

impl Origin {
    pub fn is_imported(&self) -> bool {
        matches!(self, Self::HostPointer | Self::Fd)
    }
}

pub unsafe extern "system" fn allocate_memory(
    handle: vk::Device,
    info: *const vk::MemoryAllocateInfo,
    allocator: *const vk::AllocationCallbacks,
    out: *mut vk::DeviceMemory,
) -> vk::Result {
    // SAFETY: the caller passes a live handle, a valid description and a handle to fill.
    unsafe {
        with_device(handle, |device| {
            // The lock is held throughout, so that two threads cannot both take the last
            // allocation.
            let mut objects = device.objects();
            let most = device.card.max_allocations;
            if objects.memories.len() >= most as usize {
                device.report(format!("vkAllocateMemory passes {most} allocations"));
                return Err(vk::Result::ERROR_TOO_MANY_OBJECTS);
            }
            let (allocation, memory) = allocate(device, &*info, allocator.as_ref())?;
            objects.memories.insert(allocation, memory);
            *out = allocation;
            Ok(())
        })
    }
}

/// # Safety
/// `info` is valid.
unsafe fn allocate(
    device: &Device,
    info: &vk::MemoryAllocateInfo,
    allocator: Option<&vk::AllocationCallbacks>,
) -> VkResult<(vk::DeviceMemory, Memory)> {
    let size = info.allocation_size;
    let type_index = info.memory_type_index;
    let ty = allowed_type(device, type_index)?;
    if size == 0 {
        return Err(device.violation("vkAllocateMemory asks for 0 bytes"));
    }
    if matches!(device.config.fault, Some(Fault::Alloc(bytes)) if size >= bytes) {
        return Err(vk::Result::ERROR_OUT_OF_DEVICE_MEMORY);
    }
    // SAFETY: this function's contract guarantees it.
    let flags = unsafe { chain::find::<vk::MemoryAllocateFlagsInfo>(info.p_next) };
    let flags = flags.copied().unwrap_or_default();
    // SAFETY: this function's contract guarantees it.
    let export = unsafe { external::requested_export(device, info) }?;
    // SAFETY: this function's contract guarantees it.
    let import = unsafe { external::requested_import(device, info) }?;
    let attachment = external::attachment(device, import.as_ref(), size);
    let instances = instances(device, &ty, &flags)?;
    let evicts = device.config.overcommit && device.card.heap_kind(&ty) == HeapKind::Vram;
    let capacity = if evicts { u64::MAX } else { device.card.heaps[ty.heap].size };
    let reservations = group::devices(if import.is_some() { 0 } else { instances })
        .map(|index| Reservation::take(device.group.card(index), ty.heap, capacity, size))
        .collect::<VkResult<_>>()?;

    let mut other_flags = vk::MemoryAllocateFlagsInfo::default()
        .flags(flags.flags & !vk::MemoryAllocateFlags::DEVICE_MASK);
    let lowered =
        vk::MemoryAllocateInfo::default().allocation_size(size).push_next(&mut other_flags);
    // SAFETY: the caller guarantees that an imported pointer or descriptor is valid.
    let (allocation, origin) = unsafe { back(device, lowered, import, export, allocator) }?;
    let memory = Memory {
        size,
        type_index,
        ty,
        instances,
        origin,
        mapping: None,
        shadow: None,
        attachment,
        _reservations: reservations,
    };
    Ok((allocation, memory))
}

fn allowed_type(device: &Device, index: u32) -> VkResult<MemoryType> {
    let refuse = |why| device.violation(format!("vkAllocateMemory uses type {index}, which {why}"));
    let ty = device.card.types.get(index as usize).ok_or_else(|| refuse("does not exist"))?;
    if ty.flags.contains(vk::MemoryPropertyFlags::DEVICE_COHERENT_AMD)
        && !device.enabled.device_coherent_memory
    {
        return Err(refuse("needs the deviceCoherentMemory feature"));
    }
    Ok(*ty)
}

/// The device mask of the cards that an allocation takes room on.
fn instances(
    device: &Device,
    ty: &MemoryType,
    flags: &vk::MemoryAllocateFlagsInfo,
) -> VkResult<u32> {
    let masked = flags.flags.contains(vk::MemoryAllocateFlags::DEVICE_MASK);
    let mask = if masked { flags.device_mask } else { device.group.all() };
    if !device.group.accepts(mask) {
        return Err(device.violation(format!("vkAllocateMemory has the bad device mask {mask:#b}")));
    }
    let on_host = device.card.heap_kind(ty) == HeapKind::Gtt;
    Ok(if on_host { 1 << mask.trailing_zeros() } else { mask })
}

/// Has lavapipe make the allocation, full of junk unless it is imported.
///
/// # Safety
/// An imported pointer or descriptor is fit to be imported at the size in `info`.
unsafe fn back(
    device: &Device,
    info: vk::MemoryAllocateInfo,
    import: Option<Import>,
    export: Option<vk::ExternalMemoryHandleTypeFlags>,
    allocator: Option<&vk::AllocationCallbacks>,
) -> VkResult<(vk::DeviceMemory, Origin)> {
    let opaque = vk::ExternalMemoryHandleTypeFlags::OPAQUE_FD;
    let mut host = vk::ImportMemoryHostPointerInfoEXT::default()
        .handle_type(vk::ExternalMemoryHandleTypeFlags::HOST_ALLOCATION_EXT);
    let mut from_fd = vk::ImportMemoryFdInfoKHR::default().handle_type(opaque);
    let mut to_fd = vk::ExportMemoryAllocateInfo::default().handle_types(opaque);
    let size = info.allocation_size;
    let (info, origin) = match (import, export) {
        (Some(Import::HostPointer(pointer)), _) => {
            host.p_host_pointer = pointer;
            (info.push_next(&mut host), Origin::HostPointer)
        }
        (Some(Import::Fd(fd)), _) => {
            from_fd.fd = fd;
            (info.push_next(&mut from_fd), Origin::Fd)
        }
        (None, Some(types)) => (info.push_next(&mut to_fd), Origin::Exportable(types)),
        (None, None) => {
            let pages = device.junk.region(size).ok_or(vk::Result::ERROR_OUT_OF_HOST_MEMORY)?;
            host.p_host_pointer = pages.start().cast();
            (
                info.allocation_size(pages.size()).push_next(&mut host),
                Origin::Pages { _region: pages },
            )
        }
    };
    // SAFETY: this function's contract covers imports, and the layer's own pages outlive the
    // allocation. Lavapipe's memory is all mappable, and a new mapping has `size` unshared bytes.
    unsafe {
        let below = &device.below;
        let allocation = below.allocate_memory(&info, allocator)?;
        if matches!(origin, Origin::Exportable(_)) {
            let start = below
                .map_memory(allocation, 0, size, vk::MemoryMapFlags::empty())
                .inspect_err(|_| below.free_memory(allocation, allocator))?;
            device.junk.fill(std::slice::from_raw_parts_mut(start.cast(), size as usize));
            below.unmap_memory(allocation);
        }
        Ok((allocation, origin))
    }
}

pub unsafe extern "system" fn free_memory(
    handle: vk::Device,
    allocation: vk::DeviceMemory,
    allocator: *const vk::AllocationCallbacks,
) {
    // SAFETY: the caller's arguments go below unchanged.
    unsafe {
        with_device(handle, |device| {
            // The record is removed before lavapipe can reuse the handle. It is dropped, which
            // unmaps its pages, only after lavapipe has freed the allocation.
            let _memory = device.objects().memories.remove(&allocation);
            device.below.free_memory(allocation, allocator.as_ref());
        })
    }
}
