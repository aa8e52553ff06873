//! Logical devices. Whatever the application asks for, lavapipe makes one device with one queue.

use std::collections::{BTreeMap, HashMap};
use std::ffi::CStr;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use ash::prelude::VkResult;
use ash::vk::{self, Handle};
use ash::{ext, khr};

use crate::boundary::{Reply, array, guard, lock};
use crate::buffer::Buffer;
use crate::cards::Card;
use crate::commands::CommandBuffer;
use crate::config::Config;
use crate::descriptors::DescriptorSet;
use crate::group::Group;
use crate::instance::{Physical, with_physical};
use crate::junk::Junk;
use crate::memory::Memory;
use crate::queue::Queue;
use crate::schedule::Schedule;
use crate::{chain, loader, log, objects};

static DEVICES: Mutex<BTreeMap<usize, Arc<Device>>> = Mutex::new(BTreeMap::new());

const FAILED: vk::Result = vk::Result::ERROR_INITIALIZATION_FAILED;

/// The layer emulates these parts of a `VkDeviceCreateInfo`, which lavapipe would refuse.
const EMULATED_STRUCTURES: [vk::StructureType; 4] = [
    vk::StructureType::DEVICE_GROUP_DEVICE_CREATE_INFO,
    vk::StructureType::PHYSICAL_DEVICE_COHERENT_MEMORY_FEATURES_AMD,
    vk::StructureType::PHYSICAL_DEVICE_PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR,
    vk::StructureType::PHYSICAL_DEVICE_SHADER_SM_BUILTINS_FEATURES_NV,
];

/// The layer's state for one `VkDevice`.
pub struct Device {
    pub below: ash::Device,
    pub memory_fd: khr::external_memory_fd::DeviceFn,
    pub get_proc_addr: vk::PFN_vkGetDeviceProcAddr,
    pub config: Arc<Config>,
    pub card: &'static Card,
    pub group: Group,
    pub enabled: Enabled,
    /// The slice never moves, because a queue's handle is its address.
    pub queues: Box<[Queue]>,
    pub junk: Junk,
    objects: Mutex<Objects>,
    schedule: Mutex<Schedule>,
}

/// The features and extensions that the application turned on.
pub struct Enabled {
    pub device_coherent_memory: bool,
    pub executable_properties: bool,
    pub dma_buf: bool,
    pub synchronization2: bool,
}

/// What the layer remembers of a device's live objects.
#[derive(Default)]
pub struct Objects {
    pub buffers: HashMap<vk::Buffer, Buffer>,
    pub memories: HashMap<vk::DeviceMemory, Memory>,
    pub pipelines: HashMap<vk::Pipeline, vk::PipelineCreateFlags>,
    pub descriptor_sets: HashMap<vk::DescriptorSet, DescriptorSet>,
    /// The queue family of each pool.
    pub command_pools: HashMap<vk::CommandPool, usize>,
    pub command_buffers: HashMap<vk::CommandBuffer, CommandBuffer>,
    pub query_pools: HashMap<vk::QueryPool, vk::QueryType>,
    /// With `CARD_LAYER_SPEEDS`, this is the time from the start of its commands to each timestamp.
    pub paced_times: HashMap<(vk::QueryPool, u32), Duration>,
    /// This holds the number of live objects of each kind that the layer only counts.
    pub counts: HashMap<vk::ObjectType, i64>,
}

impl Device {
    /// No thread holds this lock and the schedule's at once.
    pub fn objects(&self) -> MutexGuard<'_, Objects> {
        lock(&self.objects)
    }

    /// This lock also stands for the right to use lavapipe's queue.
    pub fn schedule(&self) -> MutexGuard<'_, Schedule> {
        lock(&self.schedule)
    }

    /// Reports a violation.
    pub fn report(&self, message: impl AsRef<str>) {
        log::violation(&self.config, self.group.card(0), message.as_ref());
    }

    /// Reports a violation, and gives the error for a call that has no better one.
    pub fn violation(&self, message: impl AsRef<str>) -> vk::Result {
        self.report(message);
        vk::Result::ERROR_VALIDATION_FAILED_EXT
    }

    /// Reports a handle that the layer has never seen, or has seen destroyed.
    pub fn unknown<H: Handle>(&self, handle: H) -> vk::Result {
        self.violation(format!("{:?} {:#x} is not a live object", H::TYPE, handle.as_raw()))
    }
}

/// Runs the body of a hook of a device, a queue or a command buffer.
///
/// # Safety
/// `handle` is null, or a live handle of one of those kinds.
pub unsafe fn with_device<R: Reply>(
    handle: impl Handle,
    body: impl FnOnce(&Device) -> R,
) -> R::Raw {
    guard(|| {
        // SAFETY: this function's contract guarantees it.
        let key = unsafe { loader::dispatch_key(handle) }?;
        let device = lock(&DEVICES).get(&key).cloned()?;
        Some(body(&device))
    })
}

pub unsafe extern "system" fn create_device(
    handle: vk::PhysicalDevice,
    info: *const vk::DeviceCreateInfo,
    allocator: *const vk::AllocationCallbacks,
    out: *mut vk::Device,
) -> vk::Result {
    // SAFETY: the caller passes a live handle, a valid description and a handle to fill.
    unsafe {
        with_physical(handle, |physical| {
            let device = create(physical, handle, &*info, allocator, out)?;
            let key = loader::dispatch_key(*out).ok_or(FAILED)?;
            lock(&DEVICES).insert(key, Arc::new(device));
            Ok(())
        })
    }
}

/// # Safety
/// The arguments are those of a `vkCreateDevice` call that came through the loader.
unsafe fn create(
    physical: &Physical,
    handle: vk::PhysicalDevice,
    info: &vk::DeviceCreateInfo,
    allocator: *const vk::AllocationCallbacks,
    out: *mut vk::Device,
) -> VkResult<Device> {
    let config = &physical.instance.config;
    let refuse = |message: String| {
        log::violation(config, physical.index, &message);
        FAILED
    };
    // SAFETY: a valid description has valid arrays.
    let requests = unsafe { array(info.p_queue_create_infos, info.queue_create_info_count) };
    // SAFETY: a valid description has valid arrays and strings.
    let extensions: Vec<_> = unsafe {
        let names = array(info.pp_enabled_extension_names, info.enabled_extension_count);
        names.iter().map(|&name| CStr::from_ptr(name)).collect()
    };
    // SAFETY: the description is valid.
    let group = unsafe { Group::requested(physical, info) }.map_err(refuse)?;
    // SAFETY: a valid description has a valid chain.
    let coherent =
        unsafe { chain::find::<vk::PhysicalDeviceCoherentMemoryFeaturesAMD>(info.p_next) };
    // SAFETY: a valid description has a valid chain.
    let synchronization =
        unsafe { chain::find::<vk::PhysicalDeviceSynchronization2Features>(info.p_next) };
    let enabled = Enabled {
        device_coherent_memory: coherent.is_some_and(|on| on.device_coherent_memory != 0),
        executable_properties: extensions.contains(&khr::pipeline_executable_properties::NAME),
        dma_buf: extensions.contains(&ext::external_memory_dma_buf::NAME),
        synchronization2: synchronization.is_some_and(|on| on.synchronization2 != 0),
    };
    let mut queues = Queue::requested(physical.card, requests).map_err(refuse)?;
    let junk = Junk::new().map_err(|error| {
        log::complain(&format!("cannot make an in-memory file: {error}"));
        FAILED
    })?;

    // The layer backs allocations with its own pages, so it always needs host-pointer import.
    let emulated = physical.emulated_extensions();
    let host = ext::external_memory_host::NAME;
    let real = extensions.into_iter().filter(|&name| name != host);
    let real = real.filter(|name| emulated.iter().all(|(ours, _)| ours != name));
    let real: Vec<_> = real.chain([host]).map(CStr::as_ptr).collect();
    let one_queue = [vk::DeviceQueueCreateInfo::default().queue_priorities(&[1.0])];
    let lowered = info.queue_create_infos(&one_queue).enabled_extension_names(&real);

    // SAFETY: the description stays valid for lavapipe, the function of this name has this type,
    // and on success `device` is live and has the one queue.
    unsafe {
        let tag = vk::StructureType::LOADER_DEVICE_CREATE_INFO;
        let link = loader::take_link(info.p_next, tag).ok_or(FAILED)?;
        let get_proc_addr = link.get_device_proc_addr.ok_or(FAILED)?;
        let instance = physical.instance.below.handle();
        let create = (link.get_instance_proc_addr)(instance, c"vkCreateDevice".as_ptr());
        let create: vk::PFN_vkCreateDevice = std::mem::transmute(create.ok_or(FAILED)?);
        // `out` is an input too: the loader passes its own record of the device in it.
        chain::without(info.p_next, &EMULATED_STRUCTURES, |p_next| {
            create(handle, &vk::DeviceCreateInfo { p_next, ..lowered }, allocator, out)
        })
        .result()?;

        let device = *out;
        let load = |name: &CStr| loader::resolve(name, |name| get_proc_addr(device, name.as_ptr()));
        let below = ash::Device::load_with(load, device);
        let key = loader::dispatch_key(device).ok_or(FAILED)?;
        queues.iter_mut().for_each(|queue| queue.adopt(key));
        // The loader never sees the real queue, so the layer gives it its dispatch table.
        let real_queue = below.get_device_queue(0, 0);
        (real_queue.as_raw() as *mut usize).write(key);
        Ok(Device {
            below,
            memory_fd: khr::external_memory_fd::DeviceFn::load(load),
            get_proc_addr,
            config: config.clone(),
            card: physical.card,
            group,
            enabled,
            junk,
            objects: Mutex::default(),
            schedule: Mutex::new(Schedule::new(real_queue, queues.len())),
            queues,
        })
    }
}

pub unsafe extern "system" fn destroy_device(
    handle: vk::Device,
    allocator: *const vk::AllocationCallbacks,
) {
    // SAFETY: the handle is live until the call below, which gets the caller's arguments.
    guard(|| unsafe {
        let device = lock(&DEVICES).remove(&loader::dispatch_key(handle)?)?;
        objects::log_counts(&device, "vkDestroyDevice");
        device.below.destroy_device(allocator.as_ref());
        Some(())
    })
}
