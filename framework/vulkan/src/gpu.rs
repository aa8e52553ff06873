//! One physical device behind the `Device` trait.

use std::rc::Rc;

use ash::vk::Handle;
use vklab_device::{
    self as device, Access, Budget, BufferDesc, BufferId, Command, Device, DeviceInfo, Error,
    Export, FenceId, Interop, Kernel, KernelDesc, KernelId, KernelStats, ListId, Placement,
    Profiler, Range, Result, Sharing, VulkanHandles,
};

use crate::buffer::{Buffer, Window};
use crate::error::Called;
use crate::list::{Recorder, Recording};
use crate::logical::Logical;
use crate::memory::Memory;
use crate::peer::PeerRoute;
use crate::physical::Physical;
use crate::pipeline::Pipeline;
use crate::queue::Queue;
use crate::{placement, stats};

/// How often one list can be in flight before a submit waits for the oldest.
const MAX_RECORDINGS: usize = 64;

/// Fields drop in order: each goes before what it uses.
pub(crate) struct Gpu {
    pub lists: Vec<List>,
    pipelines: Vec<Pipeline>,
    pub buffers: Vec<Rc<Buffer>>,
    pub staging: Option<BufferId>,
    /// Compute, then transfer if that is another.
    queues: Vec<Queue>,
    pub memory: Memory,
    info: DeviceInfo,
    route: Option<PeerRoute>,
    /// A plug-in has the queues.
    is_lent: bool,
}

/// A command buffer cannot be in flight twice, so a list is recorded again when it must be.
pub(crate) struct List {
    queue: device::Queue,
    commands: Vec<Command>,
    recordings: Vec<Recording>,
}

impl Gpu {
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
        let allowed = memory.unbound("vklab probe", 4, None)?.needs.memory_type_bits;
        info.placements = placement::placements(&memory.physical.memory, allowed);
        let (lists, pipelines, buffers) = Default::default();
        Ok(Self {
            lists,
            pipelines,
            buffers,
            staging: None,
            queues,
            memory,
            info,
            route,
            is_lent: false,
        })
    }

    pub fn window(&self, range: Range) -> Window<'_> {
        self.memory.window(&self.buffers[range.buffer.0], range.offset, range.size)
    }

    fn index(&self, queue: device::Queue) -> usize {
        usize::from(queue == device::Queue::Transfer).min(self.queues.len() - 1)
    }

    fn add(&mut self, buffer: Rc<Buffer>) -> device::Buffer {
        let added = device::Buffer { id: BufferId(self.buffers.len()), memory: buffer.memory };
        self.buffers.push(buffer);
        added
    }

    fn recording(&self, queue: device::Queue, commands: &[Command]) -> Result<Recording> {
        let (Memory { device, member, .. }, queue) =
            (&self.memory, &self.queues[self.index(queue)]);
        Recorder {
            device,
            queue,
            member: *member,
            buffers: &self.buffers,
            pipelines: &self.pipelines,
        }
        .record(commands)
    }

    /// The index of a recording of the list that is not in flight.
    fn idle_recording(&mut self, id: ListId) -> Result<usize> {
        let list = &self.lists[id.0];
        let queue = list.queue;
        let serials = list.recordings.iter().map(|recording| recording.serial).zip(0..);
        let (serial, oldest) = serials.min().unwrap_or_default();
        if serial <= self.queues[self.index(queue)].finished()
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

    fn import_buffer(&mut self, name: &str, export: &Export) -> Result<device::Buffer> {
        Ok(self.add(self.memory.import(name, export)?))
    }

    fn write(&mut self, range: Range, bytes: &[u8]) -> Result<()> {
        let window = self.window(range);
        if window.buffer.is_mapped() {
            window.write(bytes)
        } else {
            self.write_staged(range, bytes)
        }
    }

    fn read(&mut self, range: Range, bytes: &mut [u8]) -> Result<()> {
        let window = self.window(range);
        // The CPU reads write-combined memory tens of times slower than a copy through cached memory.
        let staging_is_cached =
            self.info.placements.get(&Placement::HostCached).is_some_and(|ty| ty.cached);
        let direct =
            window.buffer.is_mapped() && (window.buffer.memory.cached || !staging_is_cached);
        if direct { window.read(bytes) } else { self.read_staged(range, bytes) }
    }

    fn map(&mut self, range: Range, access: Access) -> Result<&mut [u8]> {
        // SAFETY: the memory stays mapped until `clear`, which the borrow of `self` excludes.
        Ok(unsafe { self.window(range).open(access)?.as_mut() })
    }

    fn unmap(&mut self, range: Range, access: Access) -> Result<()> {
        self.window(range).close(access)
    }

    fn create_kernel(&mut self, desc: &KernelDesc) -> Result<Kernel> {
        let (device, has_stats) =
            (&self.memory.device, self.info.features.contains(stats::FEATURE));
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

    fn submit(&mut self, list: ListId, after: &[FenceId]) -> Result<FenceId> {
        let timeline =
            |fence: &FenceId| (self.queues[self.index(fence.queue)].timeline.handle, fence.serial);
        let after: Vec<_> = after.iter().map(timeline).collect();
        let (idle, queue) = (self.idle_recording(list)?, self.lists[list.0].queue);
        let index = self.index(queue);
        let recording = &mut self.lists[list.0].recordings[idle];
        recording.reset_queries();
        recording.serial = self.queues[index].submit(recording.commands, &after)?;
        Ok(FenceId { queue, serial: recording.serial })
    }

    fn wait(&mut self, fence: FenceId) -> Result<()> {
        let index = self.index(fence.queue);
        self.queues[index].wait(fence.serial)
    }

    fn wait_idle(&mut self) -> Result<()> {
        self.queues.iter_mut().try_for_each(|queue| queue.wait(queue.submitted))?;
        if self.is_lent {
            // SAFETY: no other thread uses the queues. The parent ends a wait that does not.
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
        (self.staging, self.is_lent) = (None, false);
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
        self.is_lent = true;
        let Logical { raw, instance, .. } = &*self.memory.device;
        let queue = |queue| &self.queues[self.index(queue)];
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
