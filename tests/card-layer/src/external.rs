//! External memory: host pointers, opaque fds, and dma-bufs emulated with lavapipe's opaque fds.

use std::collections::BTreeMap;
use std::ffi::c_void;
use std::mem::MaybeUninit;
use std::os::fd::RawFd;
use std::sync::Mutex;

use ash::prelude::VkResult;
use ash::vk::{self, ExternalMemoryHandleTypeFlags as HandleTypes, MemoryPropertyFlags as Flags};

use crate::boundary::lock;
use crate::cards::{Card, HeapKind};
use crate::chain;
use crate::config::Peer;
use crate::device::{Device, with_device};
use crate::dma_buf::Attachment;
use crate::fault::Fault;
use crate::instance::{Physical, with_physical};
use crate::memory::Origin;

const BAD_HANDLE: vk::Result = vk::Result::ERROR_INVALID_EXTERNAL_HANDLE;

/// This records the origin of each file that the process exported, by device and inode number.
static EXPORTS: Mutex<BTreeMap<(u64, u64), Export>> = Mutex::new(BTreeMap::new());

#[derive(Clone, Copy)]
struct Export {
    card: usize,
    type_index: u32,
    handle_types: HandleTypes,
}

/// The outside memory that an allocation imports.
pub enum Import {
    HostPointer(*mut c_void),
    Fd(RawFd),
}

fn file_identity(fd: RawFd) -> VkResult<(u64, u64)> {
    let mut status = MaybeUninit::uninit();
    // SAFETY: `fstat` takes any number as a descriptor, and fills `status` when it returns zero.
    let status =
        unsafe { (libc::fstat(fd, status.as_mut_ptr()) == 0).then(|| status.assume_init()) };
    status.map(|status| (status.st_dev, status.st_ino)).ok_or(BAD_HANDLE)
}

/// The types in system memory that an import can take and that have all of `flags`.
fn system_types(card: &Card, flags: Flags) -> u32 {
    card.buffer_types(|ty| {
        card.heap_kind(ty) == HeapKind::Gtt
            && ty.flags.contains(flags)
            && !ty.flags.contains(Flags::DEVICE_COHERENT_AMD)
    })
}

/// The types that a descriptor can be imported as. To another card, a dma-buf is system memory.
fn fd_types(device: &Device, handle_type: HandleTypes, fd: RawFd) -> VkResult<u32> {
    check_dma_buf(device, handle_type)?;
    let export = lock(&EXPORTS).get(&file_identity(fd)?).copied();
    let export = export.filter(|export| export.handle_types.contains(handle_type));
    match export {
        Some(export) if export.card == device.group.card(0) => Ok(1 << export.type_index),
        Some(_) if handle_type == HandleTypes::DMA_BUF_EXT => {
            Ok(system_types(device.card, Flags::empty()))
        }
        _ => Err(BAD_HANDLE),
    }
}

/// Gives the attachment that an import makes, if it is of another card's dma-buf.
pub fn attachment(device: &Device, import: Option<&Import>, size: u64) -> Option<Attachment> {
    let &Import::Fd(fd) = import? else { return None };
    let owner = lock(&EXPORTS).get(&file_identity(fd).ok()?)?.card;
    let importer = device.group.card(0);
    (owner != importer).then(|| Attachment::new(&device.config, owner, importer, size))
}

fn check_dma_buf(device: &Device, handle_types: HandleTypes) -> VkResult<()> {
    if handle_types.contains(HandleTypes::DMA_BUF_EXT) && !device.enabled.dma_buf {
        device.report("a dma-buf is used without VK_EXT_external_memory_dma_buf");
        return Err(BAD_HANDLE);
    }
    Ok(())
}

/// The handle types that an allocation is to be exported as, if any.
///
/// # Safety
/// `info` is valid.
pub unsafe fn requested_export(
    device: &Device,
    info: &vk::MemoryAllocateInfo,
) -> VkResult<Option<HandleTypes>> {
    // SAFETY: this function's contract guarantees it.
    let export = unsafe { chain::find::<vk::ExportMemoryAllocateInfo>(info.p_next) };
    let types = export.map(|export| export.handle_types).unwrap_or_default();
    check_dma_buf(device, types)?;
    Ok((!types.is_empty()).then_some(types))
}

/// What an allocation imports, if anything, once the card has agreed to it.
///
/// # Safety
/// `info` is valid.
pub unsafe fn requested_import(
    device: &Device,
    info: &vk::MemoryAllocateInfo,
) -> VkResult<Option<Import>> {
    // SAFETY: this function's contract guarantees it.
    let host = unsafe { chain::find::<vk::ImportMemoryHostPointerInfoEXT>(info.p_next) };
    // SAFETY: this function's contract guarantees it.
    let file = unsafe { chain::find::<vk::ImportMemoryFdInfoKHR>(info.p_next) };
    let (import, types) = if let Some(host) = host.filter(|host| !host.handle_type.is_empty()) {
        if device.config.fault == Some(Fault::Import) {
            return Err(BAD_HANDLE);
        }
        (Import::HostPointer(host.p_host_pointer), system_types(device.card, Flags::HOST_CACHED))
    } else if let Some(file) = file.filter(|file| !file.handle_type.is_empty()) {
        (Import::Fd(file.fd), fd_types(device, file.handle_type, file.fd)?)
    } else {
        return Ok(None);
    };
    let index = info.memory_type_index;
    if types >> index & 1 == 0 {
        device.report(format!(
            "vkAllocateMemory imports as type {index}, but the handle allows only {types:#b}"
        ));
        return Err(BAD_HANDLE);
    }
    Ok(Some(import))
}

pub unsafe extern "system" fn get_memory_fd(
    handle: vk::Device,
    info: *const vk::MemoryGetFdInfoKHR,
    out: *mut RawFd,
) -> vk::Result {
    // SAFETY: the caller passes a valid description.
    let info = unsafe { &*info };
    // SAFETY: the caller passes a number to fill.
    let out = unsafe { &mut *out };
    let body = |device: &Device| {
        let objects = device.objects();
        let memory = objects.memories.get(&info.memory);
        let memory = memory.ok_or_else(|| device.unknown(info.memory))?;
        if !matches!(memory.origin, Origin::Exportable(types) if types.contains(info.handle_type)) {
            let message = format!("memory was not allocated for export as {:?}", info.handle_type);
            return Err(device.violation(message));
        }
        let opaque = info.handle_type(HandleTypes::OPAQUE_FD);
        // SAFETY: lavapipe made this allocation for export as an opaque fd.
        unsafe { (device.memory_fd.get_memory_fd_khr)(handle, &opaque, out) }.result()?;
        let card = device.group.card(0);
        let type_index = memory.type_index;
        let fresh = Export { card, type_index, handle_types: HandleTypes::empty() };
        lock(&EXPORTS).entry(file_identity(*out)?).or_insert(fresh).handle_types |=
            info.handle_type;
        Ok(())
    };
    // SAFETY: the caller passes a live handle.
    unsafe { with_device(handle, body) }
}

pub unsafe extern "system" fn get_memory_fd_properties(
    handle: vk::Device,
    handle_type: HandleTypes,
    fd: RawFd,
    out: *mut vk::MemoryFdPropertiesKHR,
) -> vk::Result {
    // SAFETY: the caller passes a live handle and a structure to fill.
    unsafe {
        with_device(handle, |device| {
            if handle_type != HandleTypes::DMA_BUF_EXT {
                device.report(format!("vkGetMemoryFdPropertiesKHR is given {handle_type:?}"));
                return Err(BAD_HANDLE);
            }
            (*out).memory_type_bits = fd_types(device, handle_type, fd)?;
            Ok(())
        })
    }
}

pub unsafe extern "system" fn get_host_pointer_properties(
    handle: vk::Device,
    handle_type: HandleTypes,
    _pointer: *const c_void,
    out: *mut vk::MemoryHostPointerPropertiesEXT,
) -> vk::Result {
    // SAFETY: the caller passes a live handle and a structure to fill.
    unsafe {
        with_device(handle, |device| {
            if handle_type != HandleTypes::HOST_ALLOCATION_EXT {
                return Err(BAD_HANDLE);
            }
            (*out).memory_type_bits = system_types(device.card, Flags::HOST_CACHED);
            Ok(())
        })
    }
}

pub unsafe extern "system" fn get_external_buffer_properties(
    handle: vk::PhysicalDevice,
    info: *const vk::PhysicalDeviceExternalBufferInfo,
    out: *mut vk::ExternalBufferProperties,
) {
    // SAFETY: the caller passes a valid description.
    let info = unsafe { &*info };
    // SAFETY: the caller passes a structure to fill.
    let out = unsafe { &mut *out };
    let body = |Physical { instance, .. }: &Physical| {
        let dma_buf = HandleTypes::DMA_BUF_EXT;
        if info.handle_type != dma_buf {
            // SAFETY: the caller's arguments go below unchanged.
            unsafe {
                instance.below.get_physical_device_external_buffer_properties(handle, info, out);
            }
            return;
        }
        let properties = &mut out.external_memory_properties;
        *properties = vk::ExternalMemoryProperties::default().compatible_handle_types(dma_buf);
        if instance.config.peer == Some(Peer::DmaBuf) {
            properties.external_memory_features = vk::ExternalMemoryFeatureFlags::EXPORTABLE
                | vk::ExternalMemoryFeatureFlags::IMPORTABLE;
        }
    };
    // SAFETY: the caller passes a live handle.
    unsafe { with_physical(handle, body) }
}
