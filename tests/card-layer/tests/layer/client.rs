//! A small Vulkan client: instance, devices, buffers and memory.
//!
//! Its methods are safe to call only in the sense that a test which misuses them does so on
//! purpose, in a process of its own, and expects the layer to stop the call.

use std::cell::RefCell;
use std::ffi::{CStr, CString};

use ash::prelude::VkResult;
use ash::vk::{self, MemoryPropertyFlags as Flags};

pub const MIB: u64 = 1 << 20;
pub const REFUSED: vk::Result = vk::Result::ERROR_VALIDATION_FAILED_EXT;

/// A placement is given as the flags that a memory type must have exactly, apart from coherence.
pub const VRAM: Flags = Flags::DEVICE_LOCAL;
pub const BAR: Flags = Flags::from_raw(VRAM.as_raw() | Flags::HOST_VISIBLE.as_raw());
pub const CACHED: Flags =
    Flags::from_raw(Flags::HOST_CACHED.as_raw() | Flags::HOST_VISIBLE.as_raw());

/// A Vulkan instance and its loader.
pub struct Vulkan {
    _entry: ash::Entry,
    pub instance: ash::Instance,
}

type Cleanup = Box<dyn FnOnce(&ash::Device)>;

/// A logical device with one queue of each family, and all of its card's extensions that tests use.
pub struct Gpu<'a> {
    pub instance: &'a ash::Instance,
    pub physical: vk::PhysicalDevice,
    pub device: ash::Device,
    cleanups: RefCell<Vec<Cleanup>>,
}

/// A buffer and the memory that it is bound to.
#[derive(Clone, Copy)]
pub struct Bound {
    pub buffer: vk::Buffer,
    pub memory: vk::DeviceMemory,
    pub size: u64,
}

impl Vulkan {
    pub fn new() -> Self {
        Self::with_layers(&[]).unwrap()
    }

    pub fn with_layers(layers: &[&CStr]) -> VkResult<Self> {
        let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_2);
        let layers: Vec<_> = layers.iter().map(|name| name.as_ptr()).collect();
        let extensions = [ash::ext::debug_utils::NAME.as_ptr()];
        let info = vk::InstanceCreateInfo::default()
            .application_info(&application)
            .enabled_layer_names(&layers)
            .enabled_extension_names(&extensions);
        // SAFETY: the system's loader is sound to load, and the description is valid.
        unsafe {
            let entry = ash::Entry::load().unwrap();
            Ok(Self { instance: entry.create_instance(&info, None)?, _entry: entry })
        }
    }

    pub fn physical_devices(&self) -> Vec<vk::PhysicalDevice> {
        // SAFETY: the instance is live.
        unsafe { self.instance.enumerate_physical_devices() }.unwrap()
    }

    pub fn has_extension(&self, index: usize, name: &CStr) -> bool {
        let physical = self.physical_devices()[index];
        // SAFETY: the physical device is live.
        let all = unsafe { self.instance.enumerate_device_extension_properties(physical) }.unwrap();
        all.iter().any(|extension| extension.extension_name_as_c_str() == Ok(name))
    }

    pub fn open(&self, index: usize) -> Gpu<'_> {
        self.open_group(&[index]).unwrap()
    }

    pub fn open_group(&self, indices: &[usize]) -> VkResult<Gpu<'_>> {
        let members: Vec<_> = indices.iter().map(|&index| self.physical_devices()[index]).collect();
        let instance = &self.instance;
        let physical = members[0];
        // SAFETY: the physical device is live.
        let families = unsafe { instance.get_physical_device_queue_family_properties(physical) };
        let queue = vk::DeviceQueueCreateInfo::default().queue_priorities(&[1.0]);
        let queues: Vec<_> =
            (0..families.len() as u32).map(|family| queue.queue_family_index(family)).collect();
        let statistics = ash::khr::pipeline_executable_properties::NAME;
        let wanted = [
            ash::ext::memory_budget::NAME,
            ash::ext::external_memory_host::NAME,
            ash::ext::external_memory_dma_buf::NAME,
            ash::khr::external_memory_fd::NAME,
            statistics,
        ];
        let present = wanted.into_iter().filter(|name| self.has_extension(indices[0], name));
        let extensions: Vec<_> = present.map(CStr::as_ptr).collect();
        let mut core = vk::PhysicalDeviceVulkan12Features::default()
            .timeline_semaphore(true)
            .host_query_reset(true);
        let mut executables = vk::PhysicalDevicePipelineExecutablePropertiesFeaturesKHR::default()
            .pipeline_executable_info(true);
        let mut group = vk::DeviceGroupDeviceCreateInfo::default().physical_devices(&members);
        let mut info = vk::DeviceCreateInfo::default()
            .queue_create_infos(&queues)
            .enabled_extension_names(&extensions)
            .push_next(&mut core);
        if self.has_extension(indices[0], statistics) {
            info = info.push_next(&mut executables);
        }
        if members.len() > 1 {
            info = info.push_next(&mut group);
        }
        // SAFETY: the description is valid.
        let device = unsafe { instance.create_device(physical, &info, None) }?;
        Ok(Gpu { instance, physical, device, cleanups: RefCell::default() })
    }
}

impl Drop for Vulkan {
    fn drop(&mut self) {
        // SAFETY: every device borrows the instance, and so is gone.
        unsafe { self.instance.destroy_instance(None) };
    }
}

impl Gpu<'_> {
    /// Arranges for `destroy`, one of ash's `destroy_*` methods, to destroy an object with the
    /// device.
    pub fn own<T: Copy + 'static>(
        &self,
        object: T,
        destroy: unsafe fn(&ash::Device, T, Option<&vk::AllocationCallbacks>),
    ) -> T {
        // SAFETY: this runs once, newest object first, and tests wait for their work.
        let cleanup = move |device: &ash::Device| unsafe { destroy(device, object, None) };
        self.cleanups.borrow_mut().push(Box::new(cleanup));
        object
    }

    pub fn properties(&self) -> vk::PhysicalDeviceProperties {
        // SAFETY: the physical device is live.
        unsafe { self.instance.get_physical_device_properties(self.physical) }
    }

    pub fn families(&self) -> Vec<vk::QueueFamilyProperties> {
        // SAFETY: the physical device is live.
        unsafe { self.instance.get_physical_device_queue_family_properties(self.physical) }
    }

    pub fn memory(&self) -> vk::PhysicalDeviceMemoryProperties {
        // SAFETY: the physical device is live.
        unsafe { self.instance.get_physical_device_memory_properties(self.physical) }
    }

    pub fn budget(&self) -> vk::PhysicalDeviceMemoryBudgetPropertiesEXT<'static> {
        let mut budget = vk::PhysicalDeviceMemoryBudgetPropertiesEXT::default();
        let mut memory = vk::PhysicalDeviceMemoryProperties2::default().push_next(&mut budget);
        // SAFETY: the physical device is live.
        unsafe { self.instance.get_physical_device_memory_properties2(self.physical, &mut memory) };
        budget
    }

    /// The first type of a placement that buffers can use.
    pub fn memory_type(&self, placement: Flags) -> u32 {
        // SAFETY: the buffer is live.
        let needs = unsafe { self.device.get_buffer_memory_requirements(self.buffer("probe", 4)) };
        let types = self.memory().memory_types;
        let fits = |&index: &u32| {
            needs.memory_type_bits >> index & 1 != 0
                && types[index as usize].property_flags & !Flags::HOST_COHERENT == placement
        };
        (0..32).find(fits).unwrap()
    }

    pub fn buffer(&self, name: &str, size: u64) -> vk::Buffer {
        self.external_buffer(name, size, vk::ExternalMemoryHandleTypeFlags::empty())
    }

    pub fn external_buffer(
        &self,
        name: &str,
        size: u64,
        handle_types: vk::ExternalMemoryHandleTypeFlags,
    ) -> vk::Buffer {
        use vk::BufferUsageFlags as Usage;
        let families: Vec<_> = (0..self.families().len() as u32).collect();
        let mut external = vk::ExternalMemoryBufferCreateInfo::default().handle_types(handle_types);
        let info = vk::BufferCreateInfo::default()
            .size(size)
            .usage(Usage::STORAGE_BUFFER | Usage::TRANSFER_SRC | Usage::TRANSFER_DST)
            .sharing_mode(vk::SharingMode::CONCURRENT)
            .queue_family_indices(&families)
            .push_next(&mut external);
        let name = CString::new(name).unwrap();
        // SAFETY: the descriptions are valid.
        unsafe {
            let buffer = self.device.create_buffer(&info, None).unwrap();
            let label = vk::DebugUtilsObjectNameInfoEXT::default().object_handle(buffer);
            let debug = ash::ext::debug_utils::Device::new(self.instance, &self.device);
            debug.set_debug_utils_object_name(&label.object_name(&name)).unwrap();
            self.own(buffer, ash::Device::destroy_buffer)
        }
    }

    pub fn allocate(&self, ty: u32, size: u64) -> VkResult<vk::DeviceMemory> {
        self.allocate_with(ty, size, &mut vk::MemoryAllocateFlagsInfo::default())
    }

    pub fn allocate_with(
        &self,
        ty: u32,
        size: u64,
        extra: &mut impl vk::ExtendsMemoryAllocateInfo,
    ) -> VkResult<vk::DeviceMemory> {
        let info = vk::MemoryAllocateInfo::default().memory_type_index(ty).allocation_size(size);
        // SAFETY: the layer checks the type, and tests import only what is theirs.
        let memory = unsafe { self.device.allocate_memory(&info.push_next(extra), None) }?;
        Ok(self.own(memory, ash::Device::free_memory))
    }

    /// Binds a buffer, giving each card of a group the memory instance in `instances`.
    pub fn bind(
        &self,
        buffer: vk::Buffer,
        memory: vk::DeviceMemory,
        instances: &[u32],
    ) -> VkResult<()> {
        let mut group = vk::BindBufferMemoryDeviceGroupInfo::default().device_indices(instances);
        let info = vk::BindBufferMemoryInfo::default().buffer(buffer).memory(memory);
        // SAFETY: both objects are live.
        unsafe {
            match instances {
                [] => self.device.bind_buffer_memory(buffer, memory, 0),
                _ => self.device.bind_buffer_memory2(&[info.push_next(&mut group)]),
            }
        }
    }

    pub fn bound(&self, name: &str, placement: Flags, size: u64) -> Bound {
        let memory = self.allocate(self.memory_type(placement), size).unwrap();
        let buffer = self.buffer(name, size);
        self.bind(buffer, memory, &[]).unwrap();
        Bound { buffer, memory, size }
    }

    /// Maps the whole of a buffer's memory, and never unmaps it.
    pub fn map(&self, bound: Bound) -> VkResult<Words> {
        let flags = vk::MemoryMapFlags::empty();
        // SAFETY: the memory is live.
        let start = unsafe { self.device.map_memory(bound.memory, 0, vk::WHOLE_SIZE, flags) }?;
        Ok(Words { start: start.cast(), len: bound.size as usize / 4 })
    }
}

impl Drop for Gpu<'_> {
    fn drop(&mut self) {
        self.cleanups.take().into_iter().rev().for_each(|cleanup| cleanup(&self.device));
        // SAFETY: the device's objects have been destroyed.
        unsafe { self.device.destroy_device(None) };
    }
}

/// Mapped memory, which the device may change at any time.
pub struct Words {
    start: *mut u32,
    len: usize,
}

impl Words {
    pub fn get(&self, index: usize) -> u32 {
        assert!(index < self.len);
        // SAFETY: the word is inside the mapping, which lasts as long as the test's device.
        unsafe { self.start.add(index).read_volatile() }
    }

    pub fn fill(&self, word: u32) {
        // SAFETY: every word is inside the mapping, which lasts as long as the test's device.
        (0..self.len).for_each(|index| unsafe { self.start.add(index).write_volatile(word) });
    }

    pub fn all(&self, test: impl Fn(u32) -> bool) -> bool {
        (0..self.len).all(|index| test(self.get(index)))
    }
}
