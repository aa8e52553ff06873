//! Buffers that several devices see.

use std::rc::Rc;

use ash::vk::{self, ExternalMemoryHandleTypeFlags as Handle};
use vklab_device::{BufferDesc, Error, Export, MemoryType, Placement, Result, Sharing};
use vklab_system::descriptor::{AsRawFd, FromRawFd, IntoRawFd, OwnedFd};

use crate::buffer::{Backing, Buffer};
use crate::error::Called;
use crate::host_block::{HOST_ALIGNMENT, HostBlock};
use crate::memory::{Memory, Unbound};
use crate::peer::PeerRoute;
use crate::physical::Physical;

/// What an [`Export`] holds.
enum Shared {
    Host(Rc<HostBlock>),
    Fd {
        fd: OwnedFd,
        handle: Handle,
        size: u64,
        allocation_size: u64,
        memory_type: u32,
        owner: Rc<Physical>,
    },
    /// In a device group, every member can use the buffer itself.
    Group(Rc<Buffer>),
}

/// Gives the device that has exported a file descriptor, and the size of that allocation.
pub(crate) fn exported_descriptor(export: &Export) -> Option<(&Physical, u64)> {
    match export.handle.downcast_ref()? {
        Shared::Fd { owner, allocation_size, .. } => Some((owner, *allocation_size)),
        Shared::Host(_) | Shared::Group(_) => None,
    }
}

/// Turns a failed import into `Unsupported`, which skips the case. An import can fail even where
/// the driver advertises it.
fn cannot(what: &'static str) -> impl Fn(Error) -> Error {
    move |error| match error {
        Error::Lost => error,
        _ => Error::Unsupported(format!("the device cannot import {what}: {error}")),
    }
}

impl Memory {
    pub fn export(
        &self,
        desc: &BufferDesc,
        sharing: Sharing,
        route: Option<PeerRoute>,
    ) -> Result<(Rc<Buffer>, Export)> {
        let (buffer, shared) = match (sharing, route) {
            (Sharing::Host, _) => {
                let block = Rc::new(HostBlock::new(desc.size)?);
                (Rc::new(self.import_host(&desc.name, &block)?), Shared::Host(block))
            }
            (Sharing::Peer, Some(PeerRoute::Group)) => {
                let buffer = Rc::new(self.create(desc)?);
                (buffer.clone(), Shared::Group(buffer))
            }
            (Sharing::Peer, Some(PeerRoute::OpaqueFd)) => {
                self.export_fd(desc, Handle::OPAQUE_FD)?
            }
            (Sharing::Peer, Some(PeerRoute::DmaBuf)) => {
                self.export_fd(desc, Handle::DMA_BUF_EXT)?
            }
            (Sharing::Peer, None) => {
                return Err(Error::Unsupported("peer access is not enabled".into()));
            }
        };
        let route = route
            .filter(|_| sharing == Sharing::Peer)
            .map_or("one host allocation", PeerRoute::describe);
        Ok((buffer, Export { route, handle: Rc::new(shared) }))
    }

    pub fn import(&self, name: &str, export: &Export) -> Result<Rc<Buffer>> {
        match export.handle.downcast_ref() {
            Some(Shared::Host(block)) => self.import_host(name, block).map(Rc::new),
            Some(Shared::Group(buffer)) => Ok(buffer.clone()),
            Some(&Shared::Fd { ref fd, handle, size, allocation_size, memory_type, .. }) => {
                let unbound = self.unbound(name, size, Some(handle))?;
                let imported = self.import_fd(unbound, fd, handle, allocation_size, memory_type);
                imported.map(Rc::new).map_err(cannot("its peer's memory"))
            }
            None => {
                Err(Error::Unsupported("a Vulkan device shares memory only with another".into()))
            }
        }
    }

    fn import_host(&self, name: &str, block: &Rc<HostBlock>) -> Result<Buffer> {
        let alignment = self.physical.host_pointer_alignment;
        if !self.physical.has(vk::EXT_EXTERNAL_MEMORY_HOST_NAME)
            || alignment > HOST_ALIGNMENT as u64
        {
            return Err(Error::Unsupported(
                "the device cannot import host memory (VK_EXT_external_memory_host)".into(),
            ));
        }
        let handle = Handle::HOST_ALLOCATION_EXT;
        let start = block.start().cast();
        let size = block.size();
        let import = || {
            let Unbound { raw, requirements } = self.unbound(name, size, Some(handle))?;
            let mut properties = vk::MemoryHostPointerPropertiesEXT::default();
            let query = self.device.host_pointers.fp().get_memory_host_pointer_properties_ext;
            // SAFETY: the device has the extension, and the pointer is aligned as it asks.
            unsafe { query(self.device.raw.handle(), handle, start, &mut properties) }
                .result()
                .called("vkGetMemoryHostPointerPropertiesEXT")?;
            let memory = self.memory_type(
                requirements.memory_type_bits & properties.memory_type_bits,
                Placement::HostCached,
            )?;
            let mut pointer = vk::ImportMemoryHostPointerInfoEXT::default()
                .handle_type(handle)
                .host_pointer(start);
            let info =
                vk::MemoryAllocateInfo::default().allocation_size(size).push_next(&mut pointer);
            let mut backing = self.allocate(&raw, &memory, info)?;
            if let Backing::Own { _host, .. } = &mut backing {
                *_host = Some(block.clone());
            }
            Ok(Buffer { raw, backing, memory, external_family: None, _charge: None })
        };
        import().map_err(cannot("host memory"))
    }

    fn export_fd(&self, desc: &BufferDesc, handle: Handle) -> Result<(Rc<Buffer>, Shared)> {
        let Unbound { raw, mut requirements } =
            self.unbound(&desc.name, desc.size, Some(handle))?;
        // A dedicated allocation has exactly the buffer's size, so it cannot be rounded to atoms.
        // It is therefore never mapped, and the CPU reaches it through staging.
        let allocation_size = requirements.size;
        let (memory, reservation) = self.reserve(desc, &mut requirements)?;
        let mut export = vk::ExportMemoryAllocateInfo::default().handle_types(handle);
        let mut dedicated = vk::MemoryDedicatedAllocateInfo::default().buffer(raw.handle);
        let info = vk::MemoryAllocateInfo::default()
            .allocation_size(allocation_size)
            .push_next(&mut export)
            .push_next(&mut dedicated);
        let backing = self.allocate(&raw, &MemoryType { host_visible: false, ..memory }, info);
        let backing = backing.map_err(|error| self.refused(desc, &memory, error))?;
        let buffer = Buffer {
            raw,
            backing,
            memory,
            external_family: Some(self.external_family(handle)),
            _charge: Some(reservation),
        };

        let info =
            vk::MemoryGetFdInfoKHR::default().memory(buffer.location().memory).handle_type(handle);
        // SAFETY: the memory was made exportable as this type, and the new descriptor is ours.
        let fd = unsafe {
            OwnedFd::from_raw_fd(self.device.fds.get_memory_fd(&info).called("vkGetMemoryFdKHR")?)
        };
        let shared = Shared::Fd {
            fd,
            handle,
            size: desc.size,
            allocation_size,
            memory_type: memory.memory_type,
            owner: self.physical.clone(),
        };
        Ok((Rc::new(buffer), shared))
    }

    fn import_fd(
        &self,
        unbound: Unbound,
        fd: &OwnedFd,
        handle: Handle,
        size: u64,
        exported_type: u32,
    ) -> Result<Buffer> {
        let device = &self.device;
        let Unbound { raw, requirements } = unbound;
        let fd = fd.try_clone().map_err(|error| Error::Driver(error.to_string()))?;
        // An opaque handle must be imported as the type that it was exported as.
        let mut properties =
            vk::MemoryFdPropertiesKHR::default().memory_type_bits(1 << exported_type);
        if handle != Handle::OPAQUE_FD {
            // SAFETY: the descriptor is open, and of this type.
            unsafe { device.fds.get_memory_fd_properties(handle, fd.as_raw_fd(), &mut properties) }
                .called("vkGetMemoryFdPropertiesKHR")?;
        }
        let memory = self.memory_type(
            requirements.memory_type_bits & properties.memory_type_bits,
            Placement::Device,
        )?;
        let mut import =
            vk::ImportMemoryFdInfoKHR::default().handle_type(handle).fd(fd.as_raw_fd());
        let mut dedicated = vk::MemoryDedicatedAllocateInfo::default().buffer(raw.handle);
        let info = vk::MemoryAllocateInfo::default()
            .allocation_size(if handle == Handle::OPAQUE_FD { size } else { requirements.size })
            .memory_type_index(memory.memory_type)
            .push_next(&mut import)
            .push_next(&mut dedicated);
        // SAFETY: `info` and its chain outlive the call.
        let allocation = device
            .own(unsafe { device.raw.allocate_memory(&info, None) }.called("vkAllocateMemory")?);
        // A successful import has taken the descriptor.
        let _ = fd.into_raw_fd();
        let backing = self.bind(&raw, allocation, &MemoryType { host_visible: false, ..memory })?;
        Ok(Buffer {
            raw,
            backing,
            memory,
            external_family: Some(self.external_family(handle)),
            _charge: None,
        })
    }

    /// Gives the queue family that stands for the other devices which share memory by this handle.
    fn external_family(&self, handle: Handle) -> u32 {
        let is_allowed = self.device.families.len() == 1
            || self.physical.info.features.contains("synchronization2");
        let foreign = handle == Handle::DMA_BUF_EXT
            && self.physical.has(vk::EXT_QUEUE_FAMILY_FOREIGN_NAME)
            && is_allowed;
        if foreign { vk::QUEUE_FAMILY_FOREIGN_EXT } else { vk::QUEUE_FAMILY_EXTERNAL }
    }
}
