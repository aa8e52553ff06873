//! One physical device behind the `Device` trait.

use std::rc::Rc;

use ash::vk::Handle;
use vklab_device::{
    self as device, Access, Budget, BufferDesc, BufferId, Command, Device, DeviceInfo, Error,
    Export, FenceId, Interop, Kernel, KernelDesc, KernelId, KernelStats, ListId, Placement,
    Profiler, Range, Result, Sharing, VulkanHandles,
};

use crate::buffer::{Buffer, MappedRange};
use crate::error::Called;
use crate::layer::Layer;
use crate::list::{Recorder, Recording};
use crate::logical::Logical;
use crate::memory::Memory;
use crate::peer::PeerRoute;
use crate::physical::Physical;
use crate::pipeline::Pipeline;
use crate::queue::{Queue, TimelinePoint};
use crate::{placement, stats};

/// How often one list can be in flight before a submit waits for the oldest.
const MAX_RECORDINGS: usize = 64;

/// An open Vulkan device. The fields drop in order, so each goes before what it uses.
pub(crate) struct Gpu {
    pub lists: Vec<List>,
    pipelines: Vec<Pipeline>,
    pub buffers: Vec<Rc<Buffer>>,
    pub staging: Option<BufferId>,
    /// The compute queue comes first. The transfer queue follows if it is a different one.
    queues: Vec<Queue>,
    pub memory: Memory,
    info: DeviceInfo,
    route: Option<PeerRoute>,
    /// A plug-in has been given the queues' handles, and may have submitted work of its own.
    plugin_has_queues: bool,
}

/// Commands for one queue. A command buffer cannot be in flight twice, so they are recorded again
/// when all their recordings are in flight.
pub(crate) struct List {
    queue: device::Queue,
    commands: Vec<Command>,
    recordings: Vec<Recording>,
}

impl Gpu {
    /// The validation layer reads a list's prints in a thread of its own. Only a wait for the whole
    /// device waits for that, and a list that is freed sooner loses its prints or crashes the layer.
    fn carries_prints(&self) -> bool {
        self.memory.device.instance.layer == Layer::Prints
    }

    pub fn new(
        device: Rc<Logical>,
        physical: Rc<Physical>,
        member: Option<u32>,
        route: Option<PeerRoute>,
    ) -> Result<Self> {
        let mut info = physical.info.clone();
        let queues = [Some(info.queues.compute), info.queues.transfer].into_iter().flatten();
        let queues =
            queues.map(|queue| Queue::new(&device, queue, member)).collect::<Result<_>>()?;
        let memory = Memory::new(device, physical, member)?;
        // Only a buffer can tell which types buffers may use; it is the same for all of one usage.
        let allowed = memory.unbound("vklab probe", 4, None)?.requirements.memory_type_bits;
        info.placements = placement::placements(&memory.physical.memory, allowed);
        Ok(Self {
            lists: Vec::new(),
            pipelines: Vec::new(),
            buffers: Vec::new(),
            staging: None,
            queues,
            memory,
            info,
            route,
            plugin_has_queues: false,
        })
    }

    pub fn mapped_range(&self, range: Range) -> MappedRange<'_> {
        self.memory.mapped_range(&self.buffers[range.buffer.0], range.offset, range.size)
    }

    fn queue_index(&self, queue: device::Queue) -> usize {
        usize::from(queue == device::Queue::Transfer).min(self.queues.len() - 1)
    }

    pub fn add(&mut self, buffer: Rc<Buffer>) -> device::Buffer {
        let added = device::Buffer { id: BufferId(self.buffers.len()), memory: buffer.memory };
        self.buffers.push(buffer);
        added
    }

    fn recording(&self, queue: device::Queue, commands: &[Command]) -> Result<Recording> {
        let Memory { device, member, .. } = &self.memory;
        let queue = &self.queues[self.queue_index(queue)];
        Recorder {
            device,
            queue,
            member: *member,
            buffers: &self.buffers,
            pipelines: &self.pipelines,
        }
        .record(commands)
    }

    /// Gives the index of a recording of the list that is not in flight.
    fn idle_recording(&mut self, id: ListId) -> Result<usize> {
        let list = &self.lists[id.0];
        let queue = list.queue;
        let serials = list.recordings.iter().map(|recording| recording.serial).zip(0..);
        let (serial, oldest) = serials.min().expect("a list has at least one recording");
        if serial <= self.queues[self.queue_index(queue)].finished()
            || list.recordings.len() == MAX_RECORDINGS
        {
            return self.wait(FenceId { queue, serial }).map(|()| oldest);
        }
        let recording = self.recording(queue, &list.commands)?;
        let recordings = &mut self.lists[id.0].recordings;
        recordings.push(recording);
        Ok(recordings.len() - 1)
    }
}

impl Device for Gpu {
    fn info(&self) -> &DeviceInfo {
        &self.info
    }

    fn budget(&self, heap: usize) -> Budget {
        self.memory.physical.budget(&self.memory.device.instance, heap)
    }

    fn create_buffer(&mut self, desc: &BufferDesc) -> Result<device::Buffer> {
        self.memory.check_allocation_count(self.buffers.len())?;
        Ok(self.add(Rc::new(self.memory.create(desc)?)))
    }

    fn export_buffer(
        &mut self,
        desc: &BufferDesc,
        sharing: Sharing,
    ) -> Result<(device::Buffer, Export)> {
        let (buffer, export) = self.memory.export(desc, sharing, self.route)?;
        Ok((self.add(buffer), export))
    }

    fn import_buffer(&mut self, name: &str, export: &Export) -> Result<device::Import> {
        self.import(name, export)
    }

    fn write(&mut self, range: Range, bytes: &[u8]) -> Result<()> {
        let mapped = self.mapped_range(range);
        if mapped.buffer.is_mapped() {
            mapped.write(bytes)
        } else {
            self.write_staged(range, bytes)
        }
    }

    fn read(&mut self, range: Range, bytes: &mut [u8]) -> Result<()> {
        let mapped = self.mapped_range(range);
        // The CPU reads write-combined memory tens of times slower than a copy through cached memory.
        let staging_is_cached =
            self.info.placements.get(&Placement::HostCached).is_some_and(|ty| ty.cached);
        let direct =
            mapped.buffer.is_mapped() && (mapped.buffer.memory.cached || !staging_is_cached);
        if direct { mapped.read(bytes) } else { self.read_staged(range, bytes) }
    }

    fn map(&mut self, range: Range, access: Access) -> Result<&mut [u8]> {
        // SAFETY: the memory stays mapped until `clear`, which the borrow of `self` excludes.
        Ok(unsafe { self.mapped_range(range).open(access)?.as_mut() })
    }

    fn unmap(&mut self, range: Range, access: Access) -> Result<()> {
        self.mapped_range(range).close(access)
    }

    fn create_kernel(&mut self, desc: &KernelDesc) -> Result<Kernel> {
        let device = &self.memory.device;
        let has_stats = self.info.features.contains(stats::FEATURE);
        let capture = has_stats.then_some(ash::vk::PipelineCreateFlags::CAPTURE_STATISTICS_KHR);
        let pipeline = Pipeline::new(device, desc, capture.unwrap_or_default())?;
        let stats =
            if has_stats { stats::query(device, &pipeline)? } else { KernelStats::default() };
        self.pipelines.push(pipeline);
        Ok(Kernel { id: KernelId(self.pipelines.len() - 1), stats })
    }

    fn record(&mut self, queue: device::Queue, commands: &[Command]) -> Result<ListId> {
        let recordings = vec![self.recording(queue, commands)?];
        self.lists.push(List { queue, commands: commands.to_vec(), recordings });
        Ok(ListId(self.lists.len() - 1))
    }

    fn release(&mut self, list: ListId) {
        self.lists[list.0].recordings.clear();
    }

    fn submit(&mut self, list: ListId, after: &[FenceId]) -> Result<FenceId> {
        let timeline = |fence: &FenceId| TimelinePoint {
            timeline: self.queues[self.queue_index(fence.queue)].timeline.handle,
            serial: fence.serial,
        };
        let after: Vec<_> = after.iter().map(timeline).collect();
        let idle = self.idle_recording(list)?;
        let queue = self.lists[list.0].queue;
        let index = self.queue_index(queue);
        let recording = &mut self.lists[list.0].recordings[idle];
        recording.reset_queries();
        recording.serial = self.queues[index].submit(recording.commands, &after)?;
        Ok(FenceId { queue, serial: recording.serial })
    }

    fn wait(&mut self, fence: FenceId) -> Result<()> {
        if self.carries_prints() {
            return self.wait_idle();
        }
        let index = self.queue_index(fence.queue);
        self.queues[index].wait(fence.serial)
    }

    fn wait_idle(&mut self) -> Result<()> {
        self.queues.iter_mut().try_for_each(|queue| queue.wait(queue.submitted))?;
        if self.plugin_has_queues || self.carries_prints() {
            // SAFETY: no other thread uses the queues. If the wait hangs, the parent kills the worker.
            unsafe { self.memory.device.raw.device_wait_idle() }.called("vkDeviceWaitIdle")?;
        }
        Ok(())
    }

    fn timestamps(&mut self, list: ListId, fence: FenceId) -> Result<Vec<f64>> {
        let bits = self.info.queues.get(fence.queue).timestamp_bits;
        let mut recordings = self.lists[list.0].recordings.iter();
        match recordings.find(|recording| recording.serial == fence.serial) {
            _ if bits == 0 => Err(Error::Unsupported(
                "this queue of the device has no clock for timestamps".into(),
            )),
            None => Err(Error::Unsupported(
                "the timestamps are gone: their list was submitted again".into(),
            )),
            Some(recording) => {
                let seconds =
                    |ticks| ticks as f64 * self.memory.physical.nanoseconds_per_tick * 1e-9;
                Ok(recording.ticks(bits)?.into_iter().map(seconds).collect())
            }
        }
    }

    fn profiler(&mut self) -> Option<&mut dyn Profiler> {
        None
    }

    fn interop(&mut self) -> Option<&mut dyn Interop> {
        Some(self)
    }

    fn clear(&mut self) -> Result<()> {
        self.wait_idle()?;
        self.lists.clear();
        self.pipelines.clear();
        self.buffers.clear();
        self.staging = None;
        self.plugin_has_queues = false;
        Ok(())
    }
}

impl Drop for Gpu {
    fn drop(&mut self) {
        // SAFETY: no other thread uses the queues. A lost device counts as idle.
        unsafe { self.memory.device.raw.device_wait_idle() }.ok();
    }
}

impl Interop for Gpu {
    fn lend_handles(&mut self) -> VulkanHandles {
        self.plugin_has_queues = true;
        let Logical { raw, instance, .. } = &*self.memory.device;
        let queue = |queue| &self.queues[self.queue_index(queue)];
        let queues = [device::Queue::Compute, device::Queue::Transfer].map(queue);
        VulkanHandles {
            instance: instance.raw.handle().as_raw() as _,
            physical_device: self.memory.physical.handle.as_raw() as _,
            device: raw.handle().as_raw() as _,
            queues: queues.map(|queue| queue.raw.as_raw() as _),
            families: queues.map(|queue| queue.info.family),
            get_instance_proc_addr: instance.entry_point(),
        }
    }

    fn buffer_handle(&self, buffer: BufferId) -> u64 {
        self.buffers[buffer.0].raw.handle.as_raw()
    }
}
