//! A logical device, and the owner of each object that is made on it.

use std::ffi::CString;
use std::rc::Rc;

use ash::vk::{self, Handle};
use ash::{ext, khr};
use vklab_device::Result;

use crate::error::Called;
use crate::instance::Instance;
use crate::physical::Physical;

/// A `VkDevice`, with the functions of its extensions.
pub(crate) struct Logical {
    pub raw: ash::Device,
    pub instance: Rc<Instance>,
    /// The distinct queue families. Buffers are shared among them.
    pub families: Vec<u32>,
    /// The number of its physical devices, which is more than one in a device group.
    pub members: u32,
    /// The usual wave size, if a pipeline can ask for waves with no idle lane.
    pub full_waves: Option<u32>,
    /// The most waves in one SIMD, if this is one of AMD's RDNA cards.
    pub rdna_simd_waves: Option<u32>,
    // An extension's functions may be called only if the physical device has it.
    pub fds: khr::external_memory_fd::Device,
    pub host_pointers: ext::external_memory_host::Device,
    pub executables: khr::pipeline_executable_properties::Device,
    names: Option<ext::debug_utils::Device>,
}

impl Logical {
    /// The members of a group have the same features and queues.
    pub fn new(instance: &Rc<Instance>, members: &[Rc<Physical>]) -> Result<Rc<Self>> {
        let physical = &members[0];
        let queues = physical.info.queues;
        let queues: Vec<_> =
            [Some(queues.compute), queues.transfer].into_iter().flatten().collect();
        let mut families: Vec<_> = queues.iter().map(|queue| queue.family).collect();
        families.dedup();
        let priorities = [0.5; 2];
        let queue_info = |&family: &u32| {
            let count = queues.iter().filter(|queue| queue.family == family).count();
            vk::DeviceQueueCreateInfo::default()
                .queue_family_index(family)
                .queue_priorities(&priorities[..count])
        };
        let queue_infos: Vec<_> = families.iter().map(queue_info).collect();
        let extensions = physical.features.extensions(&physical.extensions);
        let extensions: Vec<_> = extensions.iter().map(|name| name.as_ptr()).collect();
        let handles: Vec<_> = members.iter().map(|member| member.handle).collect();

        let mut features = physical.features;
        let raw = features.chain(&physical.extensions, |features| {
            let mut group = vk::DeviceGroupDeviceCreateInfo::default().physical_devices(&handles);
            let mut info = vk::DeviceCreateInfo::default()
                .queue_create_infos(&queue_infos)
                .enabled_extension_names(&extensions)
                .push_next(features);
            if handles.len() > 1 {
                info = info.push_next(&mut group);
            }
            // SAFETY: `info` asks only for what the device offers, and outlives the call.
            unsafe { instance.raw.create_device(physical.handle, &info, None) }
        });
        let raw = raw.called("vkCreateDevice")?;
        Ok(Rc::new(Self {
            fds: khr::external_memory_fd::Device::new(&instance.raw, &raw),
            host_pointers: ext::external_memory_host::Device::new(&instance.raw, &raw),
            executables: khr::pipeline_executable_properties::Device::new(&instance.raw, &raw),
            names: instance
                .has_debug_utils()
                .then(|| ext::debug_utils::Device::new(&instance.raw, &raw)),
            raw,
            instance: instance.clone(),
            families,
            members: handles.len() as u32,
            rdna_simd_waves: physical.rdna_simd_waves,
            full_waves: physical
                .info
                .features
                .contains("computeFullSubgroups")
                .then_some(physical.info.wave_size),
        }))
    }

    /// Takes a new handle into ownership.
    pub fn own<T: Destroy>(self: &Rc<Self>, handle: T) -> Owned<T> {
        Owned { handle, device: self.clone() }
    }

    /// Names an object for the validation layer and for debuggers.
    pub fn name<T: Destroy>(&self, object: &Owned<T>, name: &str) {
        if let (Some(names), Ok(name)) = (&self.names, CString::new(name)) {
            let info = vk::DebugUtilsObjectNameInfoEXT::default()
                .object_handle(object.handle)
                .object_name(&name);
            // SAFETY: the object is alive. A name that is refused does no harm.
            unsafe { names.set_debug_utils_object_name(&info) }.ok();
        }
    }
}

impl Drop for Logical {
    fn drop(&mut self) {
        // SAFETY: every object holds its device, so none is left.
        unsafe { self.raw.destroy_device(None) };
    }
}

/// A Vulkan object that is destroyed on drop. Its holder sees that no queue still uses it.
pub(crate) struct Owned<T: Destroy> {
    pub handle: T,
    device: Rc<Logical>,
}

impl<T: Destroy> Drop for Owned<T> {
    fn drop(&mut self) {
        // SAFETY: the handle is this device's, has no other owner, and is not in use.
        unsafe { self.handle.destroy(&self.device.raw) };
    }
}

pub(crate) trait Destroy: Handle + Copy {
    /// # Safety
    /// The object belongs to `device`, and is never used again.
    unsafe fn destroy(self, device: &ash::Device);
}

macro_rules! destroyed_by {
    ($($handle:ident: $function:ident),*) => {$(
        impl Destroy for vk::$handle {
            unsafe fn destroy(self, device: &ash::Device) {
                // SAFETY: the caller's promise.
                unsafe { device.$function(self, None) }
            }
        }
    )*};
}
destroyed_by!(
    Buffer: destroy_buffer,
    CommandPool: destroy_command_pool,
    DescriptorPool: destroy_descriptor_pool,
    DescriptorSetLayout: destroy_descriptor_set_layout,
    DeviceMemory: free_memory,
    Fence: destroy_fence,
    Pipeline: destroy_pipeline,
    PipelineLayout: destroy_pipeline_layout,
    QueryPool: destroy_query_pool,
    Semaphore: destroy_semaphore,
    ShaderModule: destroy_shader_module
);
