//! Commands as Vulkan command buffers.

use std::rc::Rc;

use ash::vk::{self, AccessFlags as Access, PipelineStageFlags as Stage};
use vklab_device::{BindingKind, Command, Dispatch, Range, Result};

use crate::buffer::Buffer;
use crate::error::Called;
use crate::logical::{Logical, Owned};
use crate::pipeline::{Pipeline, descriptor_type};
use crate::queue::Queue;

/// One command buffer of a list, with its own descriptors and queries.
pub(crate) struct Recording {
    pub commands: vk::CommandBuffer,
    /// The serial of its last submit, or 0 before the first.
    pub serial: u64,
    queries: Option<Queries>,
    descriptors: Option<Owned<vk::DescriptorPool>>,
    pool: Rc<Owned<vk::CommandPool>>,
    device: Rc<Logical>,
}

/// The queries of a recording, one for each of its timestamps.
struct Queries {
    pool: Owned<vk::QueryPool>,
    count: u32,
}

/// The direction in which a buffer that is shared with other devices changes hands.
#[derive(Clone, Copy)]
enum Ownership {
    Acquire,
    Release,
}

/// Records commands. It holds what their ids refer to.
pub(crate) struct Recorder<'a> {
    pub device: &'a Rc<Logical>,
    pub queue: &'a Queue,
    pub member: Option<u32>,
    pub buffers: &'a [Rc<Buffer>],
    pub pipelines: &'a [Pipeline],
}

impl Recorder<'_> {
    pub fn record(&self, commands: &[Command]) -> Result<Recording> {
        let recording = self.allocate(commands)?;
        let device = &self.device.raw;
        let list = recording.commands;
        let mut group = vk::DeviceGroupCommandBufferBeginInfo::default();
        let mut begin = vk::CommandBufferBeginInfo::default();
        if let Some(member) = self.member {
            group.device_mask = 1 << member;
            begin = begin.push_next(&mut group);
        }
        // SAFETY: the command buffer is new.
        unsafe { device.begin_command_buffer(list, &begin) }.called("vkBeginCommandBuffer")?;

        let mut stages = Stage::TRANSFER;
        let mut writes = Access::TRANSFER_WRITE;
        let mut reads = Access::TRANSFER_READ;
        if !self.queue.info.transfer_only {
            stages |= Stage::COMPUTE_SHADER;
            writes |= Access::SHADER_WRITE;
            reads |= Access::SHADER_READ | Access::UNIFORM_READ;
        }
        let barrier = |before: Stage, access: Access| {
            let memory =
                vk::MemoryBarrier::default().src_access_mask(writes).dst_access_mask(access);
            // SAFETY: the list is recording, and its queue has these stages.
            unsafe {
                device.cmd_pipeline_barrier(
                    list,
                    stages,
                    before,
                    Default::default(),
                    &[memory],
                    &[],
                    &[],
                )
            };
        };
        self.transfer_ownership(list, commands, Ownership::Acquire);
        let mut query = 0;
        let mut is_copying = false;
        for command in commands {
            match command {
                Command::Copy { .. } | Command::Fill { .. } => is_copying = true,
                Command::Barrier => is_copying = false,
                Command::Dispatch(_) | Command::Timestamp => {}
            }
            match command {
                Command::Dispatch(dispatch) => self.dispatch(&recording, dispatch)?,
                Command::Copy { from, to } => {
                    let region = vk::BufferCopy {
                        src_offset: from.offset,
                        dst_offset: to.offset,
                        size: from.size,
                    };
                    // SAFETY: the host has checked both ranges, and that they do not overlap.
                    unsafe {
                        device.cmd_copy_buffer(list, self.handle(from), self.handle(to), &[region])
                    };
                }
                Command::Fill { to, word } => {
                    // SAFETY: the host has checked the range and its alignment.
                    unsafe {
                        device.cmd_fill_buffer(list, self.handle(to), to.offset, to.size, *word)
                    };
                }
                Command::Barrier => barrier(stages, reads | writes),
                Command::Timestamp => {
                    if let Some(Queries { pool, .. }) = &recording.queries {
                        if std::mem::take(&mut is_copying) {
                            self.wait_for_copies(list);
                        }
                        // TOP_OF_PIPE would mark when earlier commands start, not when they end.
                        // SAFETY: the queue has a clock, and the pool a query for each timestamp.
                        unsafe {
                            device.cmd_write_timestamp(
                                list,
                                Stage::BOTTOM_OF_PIPE,
                                pool.handle,
                                query,
                            )
                        };
                        query += 1;
                    }
                }
            }
        }
        // A fence alone does not make writes visible to the host.
        barrier(Stage::HOST, Access::HOST_READ | Access::HOST_WRITE);
        self.transfer_ownership(list, commands, Ownership::Release);
        // SAFETY: the list is recording.
        unsafe { device.end_command_buffer(list) }.called("vkEndCommandBuffer")?;
        Ok(recording)
    }

    /// RADV's timestamps do not wait for what its command processor or its DMA engine is still copying.
    /// This barrier does. It has no access, so it flushes no cache, and it holds up no kernel.
    fn wait_for_copies(&self, list: vk::CommandBuffer) {
        // Mesa 22 loses the stages of a barrier that lists no memory at all.
        let no_access = [vk::MemoryBarrier::default()];
        // SAFETY: the list is recording, and every queue has these stages.
        unsafe {
            self.device.raw.cmd_pipeline_barrier(
                list,
                Stage::TRANSFER,
                Stage::BOTTOM_OF_PIPE,
                Default::default(),
                &no_access,
                &[],
                &[],
            )
        };
    }

    fn handle(&self, range: &Range) -> vk::Buffer {
        self.buffers[range.buffer.0].raw.handle
    }

    fn allocate(&self, commands: &[Command]) -> Result<Recording> {
        let device = self.device;
        let timestamps =
            commands.iter().filter(|command| matches!(command, Command::Timestamp)).count() as u32;
        let mut queries = None;
        if timestamps > 0 && self.queue.info.timestamp_bits > 0 {
            let info = vk::QueryPoolCreateInfo::default()
                .query_type(vk::QueryType::TIMESTAMP)
                .query_count(timestamps);
            // SAFETY: `info` outlives the call.
            let pool =
                unsafe { device.raw.create_query_pool(&info, None) }.called("vkCreateQueryPool")?;
            queries = Some(Queries { pool: device.own(pool), count: timestamps });
        }

        let pipelines = commands.iter().filter_map(|command| match command {
            Command::Dispatch(dispatch) => Some(&self.pipelines[dispatch.kernel.0]),
            _ => None,
        });
        let sets = pipelines.clone().map(|pipeline| pipeline.set_layouts.len() as u32).sum();
        let descriptor_count = pipelines.map(|pipeline| pipeline.bindings.len() as u32).sum();
        let mut descriptors = None;
        if sets > 0 {
            let kinds = [BindingKind::Storage, BindingKind::Uniform];
            let sizes = kinds
                .map(|kind| vk::DescriptorPoolSize { ty: descriptor_type(kind), descriptor_count });
            let info = vk::DescriptorPoolCreateInfo::default().max_sets(sets).pool_sizes(&sizes);
            // SAFETY: `info` outlives the call.
            let pool = unsafe { device.raw.create_descriptor_pool(&info, None) };
            descriptors = Some(device.own(pool.called("vkCreateDescriptorPool")?));
        }

        let pool = self.queue.pool.clone();
        let info = vk::CommandBufferAllocateInfo::default()
            .command_pool(pool.handle)
            .command_buffer_count(1);
        // SAFETY: the pool is alive.
        let commands = unsafe { device.raw.allocate_command_buffers(&info) }
            .called("vkAllocateCommandBuffers")?[0];
        Ok(Recording { commands, serial: 0, queries, descriptors, pool, device: device.clone() })
    }

    fn dispatch(&self, recording: &Recording, dispatch: &Dispatch) -> Result<()> {
        let device = &self.device.raw;
        let list = recording.commands;
        let pipeline = &self.pipelines[dispatch.kernel.0];
        let point = vk::PipelineBindPoint::COMPUTE;
        let layout = pipeline.layout.handle;
        if let Some(pool) = recording.descriptors.as_ref().filter(|_| !dispatch.buffers.is_empty())
        {
            let layouts = Vec::from_iter(pipeline.set_layouts.iter().map(|set| set.handle));
            let info = vk::DescriptorSetAllocateInfo::default()
                .descriptor_pool(pool.handle)
                .set_layouts(&layouts);
            // SAFETY: the pool was sized for all the list's dispatches.
            let sets = unsafe { device.allocate_descriptor_sets(&info) }
                .called("vkAllocateDescriptorSets")?;
            let describe = |range: &Range| {
                [vk::DescriptorBufferInfo {
                    buffer: self.handle(range),
                    offset: range.offset,
                    range: range.size,
                }]
            };
            let ranges: Vec<_> = dispatch.buffers.iter().map(describe).collect();
            let writes = pipeline.bindings.iter().zip(&ranges).map(|(binding, range)| {
                vk::WriteDescriptorSet::default()
                    .dst_set(sets[binding.id.set as usize])
                    .dst_binding(binding.id.number)
                    .descriptor_type(descriptor_type(binding.kind))
                    .buffer_info(range)
            });
            // SAFETY: the host has checked each range against the device's limits.
            unsafe {
                device.update_descriptor_sets(&writes.collect::<Vec<_>>(), &[]);
                device.cmd_bind_descriptor_sets(list, point, layout, 0, &sets, &[]);
            }
        }
        let [x, y, z] = dispatch.base;
        let [width, height, depth] = dispatch.groups;
        // SAFETY: the host has checked the grid, and packed the push constants for this layout.
        unsafe {
            device.cmd_bind_pipeline(list, point, pipeline.raw.handle);
            if !dispatch.push.is_empty() {
                device.cmd_push_constants(
                    list,
                    layout,
                    vk::ShaderStageFlags::COMPUTE,
                    0,
                    &dispatch.push,
                );
            }
            match dispatch.base {
                [0, 0, 0] => device.cmd_dispatch(list, width, height, depth),
                _ => device.cmd_dispatch_base(list, x, y, z, width, height, depth),
            }
        }
        Ok(())
    }

    /// Acquires the list's externally shared buffers from other devices, or releases them.
    fn transfer_ownership(
        &self,
        list: vk::CommandBuffer,
        commands: &[Command],
        ownership: Ownership,
    ) {
        let mut used: Vec<_> =
            commands.iter().flat_map(Command::ranges).map(|range| range.buffer.0).collect();
        used.sort_unstable();
        used.dedup();
        // A buffer that several of this device's families share belongs to none of them.
        let here = if self.device.families.len() > 1 {
            vk::QUEUE_FAMILY_IGNORED
        } else {
            self.queue.info.family
        };
        let barriers = used.iter().map(|&id| &self.buffers[id]).filter_map(|buffer| {
            let external = buffer.external_family?;
            let any = Access::MEMORY_READ | Access::MEMORY_WRITE;
            let barrier =
                vk::BufferMemoryBarrier::default().buffer(buffer.raw.handle).size(vk::WHOLE_SIZE);
            Some(match ownership {
                Ownership::Acquire => barrier
                    .src_queue_family_index(external)
                    .dst_queue_family_index(here)
                    .dst_access_mask(any),
                Ownership::Release => barrier
                    .src_queue_family_index(here)
                    .dst_queue_family_index(external)
                    .src_access_mask(any),
            })
        });
        let barriers: Vec<_> = barriers.collect();
        let all = Stage::ALL_COMMANDS;
        if !barriers.is_empty() {
            // SAFETY: the list is recording, and the buffers are alive.
            unsafe {
                self.device.raw.cmd_pipeline_barrier(
                    list,
                    all,
                    all,
                    Default::default(),
                    &[],
                    &barriers,
                    &[],
                )
            };
        }
    }
}

impl Recording {
    /// Resets the queries from the CPU, because a transfer queue cannot. The recording must not be
    /// in flight.
    pub fn reset_queries(&self) {
        if let Some(Queries { pool, count }) = &self.queries {
            // SAFETY: no submitted command uses the queries.
            unsafe { self.device.raw.reset_query_pool(pool.handle, 0, *count) };
        }
    }

    /// Gives each timestamp in ticks since the first, once the submit has finished. The counter may
    /// wrap: one of 36 bits does so each hour.
    pub fn ticks(&self, valid_bits: u32) -> Result<Vec<u64>> {
        let Some(Queries { pool, count }) = &self.queries else { return Ok(Vec::new()) };
        let mut ticks = vec![0u64; *count as usize];
        let flags = vk::QueryResultFlags::TYPE_64 | vk::QueryResultFlags::WAIT;
        // SAFETY: the finished submit wrote every query.
        unsafe { self.device.raw.get_query_pool_results(pool.handle, 0, &mut ticks, flags) }
            .called("vkGetQueryPoolResults")?;
        let mask = u64::MAX >> (64 - valid_bits.min(64));
        Ok(ticks.iter().map(|tick| tick.wrapping_sub(ticks[0]) & mask).collect())
    }
}

impl Drop for Recording {
    fn drop(&mut self) {
        // SAFETY: a recording is dropped only when it is not in flight.
        unsafe { self.device.raw.free_command_buffers(self.pool.handle, &[self.commands]) };
    }
}
