//! Finding a way for one device to copy into another's memory.

use std::rc::Rc;

use ash::vk::{self, ExternalMemoryFeatureFlags as Can, ExternalMemoryHandleTypeFlags as Handle};
use vklab_device::{Error, Result};

use crate::instance::Instance;
use crate::memory::USAGE;
use crate::physical::Physical;

/// The mechanism by which one device reaches another's memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PeerRoute {
    /// One logical device over all of them. Every group can copy into a peer's memory.
    Group,
    /// This works only between devices with one UUID, such as two logical devices of one card.
    OpaqueFd,
    DmaBuf,
}

impl PeerRoute {
    pub fn between(instance: &Instance, members: &[Rc<Physical>]) -> Result<Self> {
        let all_share = |extension, handle| {
            members
                .iter()
                .all(|member| member.has(extension) && can_share(instance, member, handle))
        };
        let identity = |member: &Physical| (member.info.uuid.clone(), member.driver_uuid);
        let one_card = members.iter().all(|member| identity(member) == identity(&members[0]));
        if in_one_group(instance, members) {
            Ok(Self::Group)
        } else if one_card && all_share(vk::KHR_EXTERNAL_MEMORY_FD_NAME, Handle::OPAQUE_FD) {
            Ok(Self::OpaqueFd)
        } else if all_share(vk::EXT_EXTERNAL_MEMORY_DMA_BUF_NAME, Handle::DMA_BUF_EXT) {
            Ok(Self::DmaBuf)
        } else {
            let reason =
                "no peer access: the devices are in no device group, and do not both have dma-buf";
            Err(Error::Unsupported(reason.into()))
        }
    }

    pub fn describe(self) -> &'static str {
        match self {
            Self::Group => "a device group",
            Self::OpaqueFd => "a file descriptor within one device, so no link is crossed",
            Self::DmaBuf => "dma-buf",
        }
    }
}

fn in_one_group(instance: &Instance, members: &[Rc<Physical>]) -> bool {
    // SAFETY: the instance is alive, and the list has the length that it asked for.
    let groups = unsafe {
        let count = instance.raw.enumerate_physical_device_groups_len().unwrap_or_default();
        let mut groups = vec![vk::PhysicalDeviceGroupProperties::default(); count];
        instance
            .raw
            .enumerate_physical_device_groups(&mut groups)
            .map(|()| groups)
            .unwrap_or_default()
    };
    // Without subset allocation, each buffer would take room on every card.
    groups.iter().filter(|group| group.subset_allocation == vk::TRUE).any(|group| {
        let is_member =
            |handle: &&vk::PhysicalDevice| members.iter().any(|member| member.handle == **handle);
        group.physical_devices_as_slice().iter().filter(is_member).count() == members.len()
    })
}

fn can_share(instance: &Instance, physical: &Physical, handle: Handle) -> bool {
    let info = vk::PhysicalDeviceExternalBufferInfo::default().usage(USAGE).handle_type(handle);
    let mut properties = vk::ExternalBufferProperties::default();
    // SAFETY: the device has the handle type's extension.
    unsafe {
        instance.raw.get_physical_device_external_buffer_properties(
            physical.handle,
            &info,
            &mut properties,
        )
    };
    properties
        .external_memory_properties
        .external_memory_features
        .contains(Can::EXPORTABLE | Can::IMPORTABLE)
}
