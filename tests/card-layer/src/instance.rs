//! Instances, and which card each physical device emulates.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, OnceLock};

use ash::prelude::VkResult;
use ash::vk::{self, Handle};

use crate::boundary::{Reply, enumerate, guard, lock};
use crate::cards::Card;
use crate::config::{Config, Peer};
use crate::fault::{self, Fault};
use crate::{loader, log};

static INSTANCES: Mutex<BTreeMap<usize, Arc<Instance>>> = Mutex::new(BTreeMap::new());

/// The layer's state for one `VkInstance`.
pub struct Instance {
    pub below: ash::Instance,
    pub get_proc_addr: vk::PFN_vkGetInstanceProcAddr,
    pub config: Arc<Config>,
    physical_devices: OnceLock<VkResult<Vec<vk::PhysicalDevice>>>,
}

/// A physical device, and the card that it emulates.
pub struct Physical<'a> {
    pub instance: &'a Instance,
    pub index: usize,
    pub card: &'static Card,
}

impl Instance {
    fn physical_devices(&self) -> VkResult<&[vk::PhysicalDevice]> {
        // SAFETY: the instance below lives as long as `self` is registered.
        let enumerate = || unsafe { self.below.enumerate_physical_devices() };
        self.physical_devices.get_or_init(enumerate).as_deref().map_err(|error| *error)
    }

    /// Lists the physical devices for the application, or crashes if the fault `crash-enumerate` is
    /// set.
    fn enumerate_for_application(&self) -> VkResult<&[vk::PhysicalDevice]> {
        if self.config.fault == Some(Fault::CrashEnumerate) {
            fault::segfault();
        }
        self.physical_devices()
    }

    pub fn index_of(&self, handle: vk::PhysicalDevice) -> Option<usize> {
        self.physical_devices().ok()?.iter().position(|&known| known == handle)
    }
}

/// # Safety
/// `handle` is null, or a live instance or physical device.
unsafe fn find(handle: impl Handle) -> Option<Arc<Instance>> {
    // SAFETY: this function's contract guarantees it.
    let key = unsafe { loader::dispatch_key(handle) }?;
    lock(&INSTANCES).get(&key).cloned()
}

/// Runs the body of an instance's hook.
///
/// # Safety
/// `handle` is null or live.
pub unsafe fn with_instance<R: Reply>(
    handle: vk::Instance,
    body: impl FnOnce(&Instance) -> R,
) -> R::Raw {
    // SAFETY: this function's contract guarantees it.
    guard(|| unsafe { find(handle) }.map(|instance| body(&instance)))
}

/// Runs the body of a physical device's hook.
///
/// # Safety
/// `handle` is live.
pub unsafe fn with_physical<R: Reply>(
    handle: vk::PhysicalDevice,
    body: impl FnOnce(&Physical) -> R,
) -> R::Raw {
    guard(|| {
        // SAFETY: this function's contract guarantees it.
        let instance = unsafe { find(handle) }?;
        let index = instance.index_of(handle)?;
        Some(body(&Physical { instance: &instance, index, card: instance.config.card(index) }))
    })
}

pub unsafe extern "system" fn create_instance(
    info: *const vk::InstanceCreateInfo,
    allocator: *const vk::AllocationCallbacks,
    out: *mut vk::Instance,
) -> vk::Result {
    const FAILED: vk::Result = vk::Result::ERROR_INITIALIZATION_FAILED;
    let create = || {
        let config = Config::from_environment().map_err(|message| {
            log::complain(&message);
            FAILED
        })?;
        // SAFETY: the caller's arguments go below unchanged, to the function of this name and so of
        // this type. On success `out` holds a live instance.
        let (key, below, get_proc_addr) = unsafe {
            let tag = vk::StructureType::LOADER_INSTANCE_CREATE_INFO;
            let get = loader::take_link((*info).p_next, tag).ok_or(FAILED)?.get_instance_proc_addr;
            let create = get(vk::Instance::null(), c"vkCreateInstance".as_ptr()).ok_or(FAILED)?;
            let create: vk::PFN_vkCreateInstance = std::mem::transmute(create);
            create(info, allocator, out).result()?;
            let handle = *out;
            let below = ash::Instance::load_with(
                |name| loader::resolve(name, |name| get(handle, name.as_ptr())),
                handle,
            );
            (loader::dispatch_key(handle).ok_or(FAILED)?, below, get)
        };
        let config = Arc::new(config);
        let instance = Instance { below, get_proc_addr, config, physical_devices: OnceLock::new() };
        lock(&INSTANCES).insert(key, Arc::new(instance));
        Ok(())
    };
    guard(|| Some(create()))
}

pub unsafe extern "system" fn destroy_instance(
    handle: vk::Instance,
    allocator: *const vk::AllocationCallbacks,
) {
    // SAFETY: the handle is live until the call below, which gets the caller's arguments.
    guard(|| unsafe {
        let instance = lock(&INSTANCES).remove(&loader::dispatch_key(handle)?)?;
        instance.below.destroy_instance(allocator.as_ref());
        Some(())
    })
}

pub unsafe extern "system" fn enumerate_physical_devices(
    handle: vk::Instance,
    count: *mut u32,
    out: *mut vk::PhysicalDevice,
) -> vk::Result {
    // SAFETY: the caller passes a live instance and an enumeration's pair of pointers.
    unsafe {
        with_instance(handle, |instance| {
            let devices = instance.enumerate_for_application()?;
            enumerate(devices, count, out, |device, slot| *slot = *device)
        })
    }
}

pub unsafe extern "system" fn enumerate_physical_device_groups(
    handle: vk::Instance,
    count: *mut u32,
    out: *mut vk::PhysicalDeviceGroupProperties,
) -> vk::Result {
    let body = |instance: &Instance| {
        let grouped = instance.config.peer == Some(Peer::Group);
        let size = if grouped { vk::MAX_DEVICE_GROUP_SIZE } else { 1 };
        let groups: Vec<_> = instance.enumerate_for_application()?.chunks(size).collect();
        let describe = |members: &&[_], group: &mut vk::PhysicalDeviceGroupProperties| {
            group.physical_device_count = members.len() as u32;
            group.physical_devices[..members.len()].copy_from_slice(members);
            group.subset_allocation = (members.len() > 1).into();
        };
        // SAFETY: the caller passes an enumeration's pair of pointers.
        unsafe { enumerate(&groups, count, out, describe) }
    };
    // SAFETY: the caller passes a live instance.
    unsafe { with_instance(handle, body) }
}
