//! This is the least Vulkan code that times a kernel or a submit. It shares no code with vklab.

use std::time::{Duration, Instant};

use ash::vk;

use crate::Result;
use crate::row::median;

pub const ELEMENTS: u32 = 1 << 20;
const WORKGROUP: u32 = 256;
const SAMPLING: Duration = Duration::from_millis(200);
/// A GPU works for this long before it is measured, so that its clocks rise.
const RAMP: Duration = Duration::from_millis(500);

/// The first Vulkan device, opened directly through ash, with one command buffer.
pub struct Bare {
    instance: ash::Instance,
    physical: vk::PhysicalDevice,
    properties: vk::PhysicalDeviceProperties,
    device: ash::Device,
    queue: vk::Queue,
    pool: vk::CommandPool,
    list: vk::CommandBuffer,
    fence: vk::Fence,
    _loader: ash::Entry,
}

impl Bare {
    pub fn open() -> Result<Self> {
        // SAFETY: each object is made from the ones before it, and each description outlives its call.
        unsafe {
            let loader = ash::Entry::load()?;
            let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_2);
            let instance = loader.create_instance(
                &vk::InstanceCreateInfo::default().application_info(&application),
                None,
            )?;
            let physical = *instance.enumerate_physical_devices()?.first().ok_or("no device")?;
            let families = instance.get_physical_device_queue_family_properties(physical);
            // This picks the family that vklab prefers: one with timestamps and without graphics.
            let has = |at: usize, flag| families[at].queue_flags.contains(flag);
            let family = (0..families.len()).filter(|&at| has(at, vk::QueueFlags::COMPUTE));
            let family = family.min_by_key(|&at| {
                (families[at].timestamp_valid_bits == 0, has(at, vk::QueueFlags::GRAPHICS))
            });
            let family = family.ok_or("no compute queue")? as u32;
            let queues = [vk::DeviceQueueCreateInfo::default()
                .queue_family_index(family)
                .queue_priorities(&[1.0])];
            let device = instance.create_device(
                physical,
                &vk::DeviceCreateInfo::default().queue_create_infos(&queues),
                None,
            )?;
            let pool = vk::CommandPoolCreateInfo::default().queue_family_index(family);
            let pool = device.create_command_pool(
                &pool.flags(vk::CommandPoolCreateFlags::RESET_COMMAND_BUFFER),
                None,
            )?;
            let lists =
                vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(1);
            Ok(Self {
                properties: instance.get_physical_device_properties(physical),
                queue: device.get_device_queue(family, 0),
                list: device.allocate_command_buffers(&lists)?[0],
                fence: device.create_fence(&Default::default(), None)?,
                instance,
                physical,
                device,
                pool,
                _loader: loader,
            })
        }
    }

    fn record(&self, commands: impl FnOnce()) -> Result<()> {
        // SAFETY: the list is not in flight, since every submit is waited for.
        unsafe {
            self.device.begin_command_buffer(self.list, &Default::default())?;
            commands();
            Ok(self.device.end_command_buffer(self.list)?)
        }
    }

    /// Returns the seconds that the submit and the wait took, by the host's clock.
    fn submit_and_wait(&self) -> Result<f64> {
        let lists = [self.list];
        let started = Instant::now();
        // SAFETY: the list is recorded, and the fence is reset after each use.
        unsafe {
            self.device.queue_submit(
                self.queue,
                &[vk::SubmitInfo::default().command_buffers(&lists)],
                self.fence,
            )?;
            self.device.wait_for_fences(&[self.fence], true, u64::MAX)?;
            self.device.reset_fences(&[self.fence])?;
        }
        Ok(started.elapsed().as_secs_f64())
    }

    fn sample(&self, once: impl Fn() -> Result<f64>) -> Result<f64> {
        let repeat = |duration| {
            let started = Instant::now();
            let mut samples = vec![once()?];
            while started.elapsed() < duration {
                samples.push(once()?);
            }
            Ok(median(samples))
        };
        let is_software = self.properties.device_type == vk::PhysicalDeviceType::CPU;
        repeat(if is_software { Duration::ZERO } else { RAMP }).and_then(|_| repeat(SAMPLING))
    }

    pub fn time_empty_submit(&self) -> Result<f64> {
        self.record(|| {})?;
        self.sample(|| self.submit_and_wait())
    }

    fn filled_buffer(&self) -> Result<(vk::Buffer, vk::DeviceMemory)> {
        let usage = vk::BufferUsageFlags::STORAGE_BUFFER | vk::BufferUsageFlags::TRANSFER_DST;
        let info = vk::BufferCreateInfo::default().size(4 * u64::from(ELEMENTS)).usage(usage);
        // SAFETY: the memory is of a type and a size that the buffer asks for.
        unsafe {
            let buffer = self.device.create_buffer(&info, None)?;
            let needs = self.device.get_buffer_memory_requirements(buffer);
            let types =
                self.instance.get_physical_device_memory_properties(self.physical).memory_types;
            let is_local = |index: u32| {
                types[index as usize].property_flags.contains(vk::MemoryPropertyFlags::DEVICE_LOCAL)
            };
            let kind =
                (0..32).find(|&index| needs.memory_type_bits >> index & 1 == 1 && is_local(index));
            let info = vk::MemoryAllocateInfo::default().allocation_size(needs.size);
            let memory = self
                .device
                .allocate_memory(&info.memory_type_index(kind.ok_or("no device memory")?), None)?;
            self.device.bind_buffer_memory(buffer, memory, 0)?;
            self.record(|| {
                self.device.cmd_fill_buffer(self.list, buffer, 0, vk::WHOLE_SIZE, 0.3f32.to_bits())
            })?;
            self.submit_and_wait()?;
            Ok((buffer, memory))
        }
    }

    /// Returns the median of the seconds between two timestamps around `add.comp`.
    pub fn time_add(&self, spirv: &[u32]) -> Result<f64> {
        let device = &self.device;
        let list = self.list;
        let stage = vk::ShaderStageFlags::COMPUTE;
        let kind = vk::DescriptorType::STORAGE_BUFFER;
        let bind_point = vk::PipelineBindPoint::COMPUTE;
        let buffers = [self.filled_buffer()?, self.filled_buffer()?, self.filled_buffer()?];
        let bindings = [0, 1, 2].map(|binding| {
            vk::DescriptorSetLayoutBinding::default()
                .binding(binding)
                .descriptor_type(kind)
                .descriptor_count(1)
                .stage_flags(stage)
        });
        let ranges = buffers.map(|(buffer, _)| vk::DescriptorBufferInfo {
            buffer,
            offset: 0,
            range: vk::WHOLE_SIZE,
        });
        let push = [vk::PushConstantRange { stage_flags: stage, offset: 0, size: 4 }];
        let entries = [vk::SpecializationMapEntry { constant_id: 0, offset: 0, size: 4 }];
        let size = WORKGROUP.to_ne_bytes();
        let specs = vk::SpecializationInfo::default().map_entries(&entries).data(&size);
        // SAFETY: the layout is the shader's, and each object is destroyed after its last submit has ended.
        unsafe {
            let sets = [device.create_descriptor_set_layout(
                &vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings),
                None,
            )?];
            let layout = vk::PipelineLayoutCreateInfo::default()
                .set_layouts(&sets)
                .push_constant_ranges(&push);
            let layout = device.create_pipeline_layout(&layout, None)?;
            let module = device
                .create_shader_module(&vk::ShaderModuleCreateInfo::default().code(spirv), None)?;
            let shader = vk::PipelineShaderStageCreateInfo::default()
                .stage(stage)
                .module(module)
                .name(c"main");
            let info = vk::ComputePipelineCreateInfo::default()
                .stage(shader.specialization_info(&specs))
                .layout(layout);
            let pipeline = device
                .create_compute_pipelines(Default::default(), &[info], None)
                .map_err(|it| it.1)?[0];
            let sizes = [vk::DescriptorPoolSize { ty: kind, descriptor_count: 3 }];
            let pool = device.create_descriptor_pool(
                &vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes),
                None,
            )?;
            let set = device.allocate_descriptor_sets(
                &vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool).set_layouts(&sets),
            )?;
            let write = vk::WriteDescriptorSet::default().dst_set(set[0]).descriptor_type(kind);
            let writes =
                [0, 1, 2].map(|at| write.dst_binding(at as u32).buffer_info(&ranges[at..=at]));
            device.update_descriptor_sets(&writes, &[]);
            let queries = vk::QueryPoolCreateInfo::default()
                .query_type(vk::QueryType::TIMESTAMP)
                .query_count(2);
            let queries = device.create_query_pool(&queries, None)?;

            self.record(|| {
                device.cmd_reset_query_pool(list, queries, 0, 2);
                device.cmd_bind_pipeline(list, bind_point, pipeline);
                device.cmd_bind_descriptor_sets(list, bind_point, layout, 0, &set, &[]);
                device.cmd_push_constants(list, layout, stage, 0, &ELEMENTS.to_ne_bytes());
                device.cmd_write_timestamp(
                    list,
                    vk::PipelineStageFlags::BOTTOM_OF_PIPE,
                    queries,
                    0,
                );
                device.cmd_dispatch(list, ELEMENTS / WORKGROUP, 1, 1);
                device.cmd_write_timestamp(
                    list,
                    vk::PipelineStageFlags::BOTTOM_OF_PIPE,
                    queries,
                    1,
                );
            })?;
            let seconds = self.sample(|| {
                let mut ticks = [0u64; 2];
                let flags = vk::QueryResultFlags::TYPE_64 | vk::QueryResultFlags::WAIT;
                self.submit_and_wait()?;
                device.get_query_pool_results(queries, 0, &mut ticks, flags)?;
                Ok(ticks[1].wrapping_sub(ticks[0]) as f64
                    * f64::from(self.properties.limits.timestamp_period)
                    / 1e9)
            })?;

            device.destroy_query_pool(queries, None);
            device.destroy_descriptor_pool(pool, None);
            device.destroy_pipeline(pipeline, None);
            device.destroy_shader_module(module, None);
            device.destroy_pipeline_layout(layout, None);
            device.destroy_descriptor_set_layout(sets[0], None);
            for (buffer, memory) in buffers {
                device.destroy_buffer(buffer, None);
                device.free_memory(memory, None);
            }
            Ok(seconds)
        }
    }
}

impl Drop for Bare {
    fn drop(&mut self) {
        // SAFETY: nothing is in flight.
        unsafe {
            self.device.destroy_fence(self.fence, None);
            self.device.destroy_command_pool(self.pool, None);
            self.device.destroy_device(None);
            self.instance.destroy_instance(None);
        }
    }
}
