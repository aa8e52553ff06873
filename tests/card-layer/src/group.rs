//! Device groups: which cards stand behind a logical device. A plain device is a group of one.

use ash::vk;

use crate::boundary::array;
use crate::chain;
use crate::config::Peer;
use crate::device::with_device;
use crate::instance::Physical;

/// The cards behind one logical device.
pub struct Group {
    /// This holds the physical index for each device index, and is never empty.
    cards: Vec<usize>,
}

impl Group {
    /// # Safety
    /// `info` is valid.
    pub unsafe fn requested(
        physical: &Physical,
        info: &vk::DeviceCreateInfo,
    ) -> Result<Self, String> {
        // SAFETY: this function's contract guarantees it.
        let members = unsafe {
            chain::find::<vk::DeviceGroupDeviceCreateInfo>(info.p_next).map_or(&[][..], |group| {
                array(group.p_physical_devices, group.physical_device_count)
            })
        };
        let instance = physical.instance;
        if members.len() > 1 && instance.config.peer != Some(Peer::Group) {
            return Err("vkCreateDevice groups physical devices that are not one group".into());
        }
        let mut cards: Vec<_> = members.iter().filter_map(|&one| instance.index_of(one)).collect();
        if cards.is_empty() {
            cards.push(physical.index);
        }
        Ok(Self { cards })
    }

    pub fn size(&self) -> usize {
        self.cards.len()
    }

    /// The device mask of the whole group.
    pub fn all(&self) -> u32 {
        u32::MAX >> (32 - self.size())
    }

    /// Whether a device mask names at least one device, and only devices of the group.
    pub fn accepts(&self, mask: u32) -> bool {
        mask != 0 && mask & !self.all() == 0
    }

    /// The physical index of a device index.
    pub fn card(&self, device: u32) -> usize {
        self.cards[device as usize]
    }

    /// The physical index of the lowest device in a mask.
    pub fn first_card(&self, mask: u32) -> usize {
        self.card(devices(mask & self.all()).next().unwrap_or(0))
    }
}

/// The device indices in a device mask.
pub fn devices(mask: u32) -> impl Iterator<Item = u32> {
    (0..u32::BITS).filter(move |device| mask >> device & 1 != 0)
}

pub unsafe extern "system" fn get_peer_memory_features(
    handle: vk::Device,
    _heap: u32,
    _local: u32,
    _remote: u32,
    out: *mut vk::PeerMemoryFeatureFlags,
) {
    // SAFETY: the caller passes a live handle and flags to fill.
    unsafe { with_device(handle, |_| *out = vk::PeerMemoryFeatureFlags::COPY_DST) }
}
