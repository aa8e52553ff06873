//! Adds pipelines, command buffers and submissions to the client in [`crate::client`].

use ash::prelude::VkResult;
use ash::{Device, vk};

use crate::client::{Bound, Gpu};

pub const SECOND: u64 = 1_000_000_000;

/// A pipeline that adds one to the first 64 words of a buffer.
#[derive(Clone, Copy)]
pub struct Kernel {
    pub pipeline: vk::Pipeline,
    layout: vk::PipelineLayout,
    set: vk::DescriptorSet,
}

/// One command of a [`Job`]. A full barrier follows each.
#[derive(Clone, Copy)]
pub enum Step {
    Fill(Bound, u32),
    Copy(Bound, Bound),
    Dispatch(Kernel),
    DispatchBase(Kernel),
    ResetQueries(vk::QueryPool),
    Timestamp(vk::QueryPool, u32),
}

/// One submission: its queue family, its commands, and the timeline values that it waits for and
/// signals.
#[derive(Default)]
pub struct Job<'a> {
    pub family: u32,
    pub steps: &'a [Step],
    pub wait: Option<(vk::Semaphore, u64)>,
    pub signal: Option<(vk::Semaphore, u64)>,
    /// The cards of a group that run the job.
    pub device_mask: Option<u32>,
}

fn spirv() -> Vec<u32> {
    let compiler = shaderc::Compiler::new().unwrap();
    let source = include_str!("increment.comp");
    let kind = shaderc::ShaderKind::Compute;
    compiler
        .compile_into_spirv(source, kind, "increment.comp", "main", None)
        .unwrap()
        .as_binary()
        .into()
}

impl Gpu<'_> {
    pub fn kernel(&self, data: Bound, flags: vk::PipelineCreateFlags) -> Kernel {
        let device = &self.device;
        let code = spirv();
        let ty = vk::DescriptorType::STORAGE_BUFFER;
        let compute = vk::ShaderStageFlags::COMPUTE;
        let binding = vk::DescriptorSetLayoutBinding::default().stage_flags(compute);
        let bindings = [binding.descriptor_type(ty).descriptor_count(1)];
        let sizes = [vk::DescriptorPoolSize { ty, descriptor_count: 1 }];
        let buffers =
            [vk::DescriptorBufferInfo { buffer: data.buffer, offset: 0, range: data.size }];
        // SAFETY: each description is valid, and names only objects made before it.
        unsafe {
            let info = vk::ShaderModuleCreateInfo::default().code(&code);
            let module = device.create_shader_module(&info, None).unwrap();
            self.own(module, Device::destroy_shader_module);
            let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
            let set_layouts = [device.create_descriptor_set_layout(&info, None).unwrap()];
            self.own(set_layouts[0], Device::destroy_descriptor_set_layout);
            let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&set_layouts);
            let layout = device.create_pipeline_layout(&info, None).unwrap();
            self.own(layout, Device::destroy_pipeline_layout);
            let info = vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes);
            let pool = device.create_descriptor_pool(&info, None).unwrap();
            self.own(pool, Device::destroy_descriptor_pool);
            let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool);
            let set = device.allocate_descriptor_sets(&info.set_layouts(&set_layouts)).unwrap()[0];
            let write = vk::WriteDescriptorSet::default().dst_set(set).descriptor_type(ty);
            device.update_descriptor_sets(&[write.buffer_info(&buffers)], &[]);
            let stage = vk::PipelineShaderStageCreateInfo::default().stage(compute).module(module);
            let info = vk::ComputePipelineCreateInfo::default()
                .flags(flags | vk::PipelineCreateFlags::DISPATCH_BASE)
                .stage(stage.name(c"main"))
                .layout(layout);
            let made = device.create_compute_pipelines(vk::PipelineCache::null(), &[info], None);
            Kernel { pipeline: self.own(made.unwrap()[0], Device::destroy_pipeline), layout, set }
        }
    }

    pub fn timeline(&self) -> vk::Semaphore {
        let mut kind =
            vk::SemaphoreTypeCreateInfo::default().semaphore_type(vk::SemaphoreType::TIMELINE);
        let info = vk::SemaphoreCreateInfo::default().push_next(&mut kind);
        // SAFETY: the description is valid.
        let semaphore = unsafe { self.device.create_semaphore(&info, None) }.unwrap();
        self.own(semaphore, Device::destroy_semaphore)
    }

    pub fn timestamp_pool(&self) -> vk::QueryPool {
        let info = vk::QueryPoolCreateInfo::default().query_type(vk::QueryType::TIMESTAMP);
        // SAFETY: the description is valid, and the pool has the queries that are reset.
        unsafe {
            let pool = self.device.create_query_pool(&info.query_count(2), None).unwrap();
            self.device.reset_query_pool(pool, 0, 2);
            self.own(pool, Device::destroy_query_pool)
        }
    }

    fn record_step(&self, commands: vk::CommandBuffer, step: Step) {
        let device = &self.device;
        let compute = vk::PipelineBindPoint::COMPUTE;
        let all = vk::PipelineStageFlags::ALL_COMMANDS;
        let none = vk::DependencyFlags::empty();
        let barrier = vk::MemoryBarrier::default()
            .src_access_mask(vk::AccessFlags::MEMORY_WRITE)
            .dst_access_mask(vk::AccessFlags::MEMORY_READ | vk::AccessFlags::MEMORY_WRITE);
        // SAFETY: the command buffer is recording, and the step's objects are live.
        unsafe {
            if let Step::Dispatch(kernel) | Step::DispatchBase(kernel) = step {
                device.cmd_bind_pipeline(commands, compute, kernel.pipeline);
                let sets = [kernel.set];
                device.cmd_bind_descriptor_sets(commands, compute, kernel.layout, 0, &sets, &[]);
            }
            match step {
                Step::Fill(to, word) => {
                    device.cmd_fill_buffer(commands, to.buffer, 0, to.size, word)
                }
                Step::Copy(from, to) => {
                    let region = vk::BufferCopy::default().size(from.size.min(to.size));
                    device.cmd_copy_buffer(commands, from.buffer, to.buffer, &[region]);
                }
                Step::Dispatch(_) => device.cmd_dispatch(commands, 1, 1, 1),
                Step::DispatchBase(_) => device.cmd_dispatch_base(commands, 0, 0, 0, 1, 1, 1),
                Step::ResetQueries(pool) => device.cmd_reset_query_pool(commands, pool, 0, 2),
                Step::Timestamp(pool, query) => {
                    let end = vk::PipelineStageFlags::BOTTOM_OF_PIPE;
                    device.cmd_write_timestamp(commands, end, pool, query);
                }
            }
            device.cmd_pipeline_barrier(commands, all, all, none, &[barrier], &[], &[]);
        }
    }

    fn record(&self, job: &Job) -> VkResult<vk::CommandBuffer> {
        let device = &self.device;
        let mut group = vk::DeviceGroupCommandBufferBeginInfo::default();
        let mut begin = vk::CommandBufferBeginInfo::default();
        if let Some(mask) = job.device_mask {
            group.device_mask = mask;
            begin = begin.push_next(&mut group);
        }
        // SAFETY: each description is valid, and names only objects made before it.
        unsafe {
            let info = vk::CommandPoolCreateInfo::default().queue_family_index(job.family);
            let pool =
                self.own(device.create_command_pool(&info, None)?, Device::destroy_command_pool);
            let info = vk::CommandBufferAllocateInfo::default().command_pool(pool);
            let commands = device.allocate_command_buffers(&info.command_buffer_count(1))?[0];
            device.begin_command_buffer(commands, &begin)?;
            job.steps.iter().for_each(|&step| self.record_step(commands, step));
            device.end_command_buffer(commands).map(|()| commands)
        }
    }

    pub fn queue(&self, family: u32) -> vk::Queue {
        // SAFETY: the device has one queue of each family.
        unsafe { self.device.get_device_queue(family, 0) }
    }

    pub fn submit(&self, job: Job) -> VkResult<vk::Fence> {
        let commands = [self.record(&job)?];
        let (waits, wait_values): (Vec<_>, Vec<_>) = job.wait.into_iter().unzip();
        let (signals, signal_values): (Vec<_>, Vec<_>) = job.signal.into_iter().unzip();
        let stages = vec![vk::PipelineStageFlags::ALL_COMMANDS; waits.len()];
        let mut values = vk::TimelineSemaphoreSubmitInfo::default()
            .wait_semaphore_values(&wait_values)
            .signal_semaphore_values(&signal_values);
        let mut group = vk::DeviceGroupSubmitInfo::default()
            .command_buffer_device_masks(job.device_mask.as_slice());
        let mut info = vk::SubmitInfo::default()
            .wait_semaphores(&waits)
            .wait_dst_stage_mask(&stages)
            .command_buffers(&commands)
            .signal_semaphores(&signals)
            .push_next(&mut values);
        if job.device_mask.is_some() {
            info = info.push_next(&mut group);
        }
        // SAFETY: the submission's objects live as long as the device.
        unsafe {
            let fence = self.device.create_fence(&vk::FenceCreateInfo::default(), None)?;
            self.own(fence, Device::destroy_fence);
            self.device.queue_submit(self.queue(job.family), &[info], fence).map(|()| fence)
        }
    }

    pub fn wait(&self, fence: vk::Fence, timeout_ns: u64) -> VkResult<()> {
        // SAFETY: the fence is live.
        unsafe { self.device.wait_for_fences(&[fence], true, timeout_ns) }
    }

    pub fn finish(&self, job: Job) -> VkResult<()> {
        self.wait(self.submit(job)?, 30 * SECOND)
    }

    pub fn run(&self, family: u32, steps: &[Step]) -> VkResult<()> {
        self.finish(Job { family, steps, ..Job::default() })
    }
}
