//! The model behind the `Device` trait: buffers, queues and fences.

mod command;
mod dispatch;
mod info;

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use serde::{Deserialize, Serialize};
use vklab_device::{
    self as device, Access, BufferDesc, BufferId, Bytes, Command, Counter, Counts, Device,
    DeviceInfo, Elapsed, Error, Estimate, Export, FenceId, Finding, FindingKind, Interop, Kernel,
    KernelDesc, KernelId, KernelStats, Leniency, LineCounts, ListId, Observations, Placement,
    Profiler, Queue, Range, Result, Severity, Sharing,
};
use vklab_interpreter::Budget;
use vklab_observers::{CacheState, Contents, Findings, SectorFills};

use crate::buffer::Buffer;
use crate::estimate::Price;
use crate::estimate::schedule::Schedule;
use crate::timeline::{Clock, History, SubmitEnd};
use crate::{Profile, remarks};

type Shared = Rc<RefCell<Buffer>>;
/// Findings of different commands are one if all this agrees.
type FindingKey = (FindingKind, Severity, Option<String>, [Option<usize>; 2]);

/// How much of its work a model does, and in which order.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct ModelSettings {
    /// The budget of one workgroup.
    pub step_limit: u64,
    /// Only the start of each grid runs. That gives a time, but no outputs, counts or findings.
    pub samples: bool,
    /// Workgroups, their waves and the lanes of an atomic go from the last to the first.
    pub is_reversed: bool,
    /// A lenient run gives outputs and counts, and looks for no hazard.
    pub leniency: Option<Leniency>,
}

impl Default for ModelSettings {
    fn default() -> Self {
        Self { step_limit: 50_000_000, samples: false, is_reversed: false, leniency: None }
    }
}

/// One device for each profile. They can share memory and copy into each other.
pub fn open(profiles: &[&Profile], effort: ModelSettings) -> Vec<Box<dyn Device>> {
    let host = Rc::default();
    let host_time = <[Rc<_>; 3]>::default();
    let model = |(place, profile): (usize, &&Profile)| -> Box<dyn Device> {
        let info = profile.info(place);
        let state = State::new(profile, effort, &host_time);
        Box::new(Model {
            profile: (*profile).clone(),
            info,
            place,
            host: Rc::clone(&host),
            host_time: host_time.clone(),
            effort,
            queues: Default::default(),
            state,
        })
    };
    profiles.iter().enumerate().map(model).collect()
}

/// The registers and LDS that a kernel is estimated to take.
pub fn stats(desc: &KernelDesc, profile: &Profile) -> Result<KernelStats> {
    dispatch::Loaded::new(desc, profile).map(|loaded| loaded.stats)
}

struct Model {
    profile: Profile,
    info: DeviceInfo,
    /// Among the devices that were opened together.
    place: usize,
    /// What the host has waited for, on any of them.
    host: Rc<RefCell<Clock>>,
    /// The host's clocks of the three schedules.
    host_time: [Rc<Cell<Elapsed>>; 3],
    effort: ModelSettings,
    queues: [QueueState; 2],
    state: State,
}

#[derive(Default)]
struct QueueState {
    /// Of its last command.
    number: u64,
    /// What its next command comes after.
    known: Clock,
}

/// What lasts for one case.
struct State {
    buffers: Vec<Shared>,
    /// Taken from their buffers while the CPU has them.
    mapped: BTreeMap<usize, Contents>,
    allocated: BTreeMap<usize, u64>,
    kernels: Vec<dispatch::Loaded>,
    lists: Vec<(Queue, Rc<[Command]>)>,
    /// Of each submit: what has ended once it has.
    fences: Vec<Clock>,
    timestamps: Vec<Vec<f64>>,
    schedule: Schedule,
    /// The same, with bytes across the link in place of seconds.
    chain: Schedule,
    /// The same, with the bytes that copies and the CPU write.
    copies: Schedule,
    /// For each buffer, this goes from the first byte that counted copies wrote to the last.
    copy_spans: BTreeMap<usize, std::ops::Range<u64>>,
    /// Of each list that has them.
    labels: BTreeMap<usize, (String, Vec<usize>)>,
    /// Of the command that is running, if its list has labels.
    place: Option<(String, usize)>,
    /// The end of the submit that is running, which its commands' uses of buffers point to.
    submit_end: SubmitEnd,
    caches: CacheState,
    /// Of each buffer that a kernel has used.
    fills: BTreeMap<usize, Vec<SectorFills>>,
    budget: Budget,
    /// An undefined value has decided an index or a branch in this case.
    has_undefined_control: bool,
    counting: bool,
    counts: Counts,
    lines: BTreeMap<(String, usize), Counts>,
    findings: Findings<FindingKey>,
    subgroup_use: Option<(String, Option<usize>)>,
    order_use: Option<(String, Option<usize>)>,
    is_too_large: bool,
}

impl State {
    fn new(
        profile: &Profile,
        ModelSettings { step_limit, samples, .. }: ModelSettings,
        host_time: &[Rc<Cell<Elapsed>>; 3],
    ) -> Self {
        let mut budget = Budget::new(step_limit);
        budget.samples = samples;
        let (buffers, mapped, allocated, kernels, lists, fences, counts, lines, findings) =
            Default::default();
        Self {
            buffers,
            mapped,
            allocated,
            kernels,
            lists,
            fences,
            timestamps: Vec::new(),
            schedule: Schedule::new(host_time[0].clone()),
            chain: Schedule::new(host_time[1].clone()),
            copies: Schedule::new(host_time[2].clone()),
            copy_spans: BTreeMap::new(),
            labels: BTreeMap::new(),
            place: None,
            submit_end: SubmitEnd::default(),
            caches: CacheState::new(&profile.hardware()),
            fills: BTreeMap::new(),
            budget,
            has_undefined_control: false,
            counting: false,
            counts,
            lines,
            findings,
            subgroup_use: None,
            order_use: None,
            is_too_large: false,
        }
    }

    fn schedules(&self) -> [&Schedule; 3] {
        [&self.schedule, &self.chain, &self.copies]
    }

    fn count(&mut self, counter: Counter, amount: u64) {
        self.counts[counter] += if self.counting { amount } else { 0 };
    }

    fn report(&mut self, finding: Finding) {
        let lines = [finding.line.min(finding.other_line), finding.line.max(finding.other_line)];
        self.findings.add(
            (finding.kind, finding.severity, finding.file.clone(), lines),
            0,
            finding.count,
            || finding,
        );
    }
}

fn bytes_of(range: Range) -> std::ops::Range<usize> {
    range.offset as usize..(range.offset + range.size) as usize
}

impl Model {
    fn buffer(&self, range: Range) -> Shared {
        self.state.buffers[range.buffer.0].clone()
    }

    fn add(&mut self, buffer: Shared) -> device::Buffer {
        let memory = self.info.placements[&buffer.borrow().placement];
        self.state.buffers.push(buffer);
        device::Buffer { id: BufferId(self.state.buffers.len() - 1), memory }
    }

    /// Whether this device reaches the buffer over its link.
    fn is_across_link(&self, buffer: &Buffer) -> bool {
        !self.profile.integrated
            && (buffer.owner != self.place
                || matches!(buffer.placement, Placement::Host | Placement::HostCached))
    }
}

impl Device for Model {
    fn info(&self) -> &DeviceInfo {
        &self.info
    }

    fn budget(&self, heap: usize) -> device::Budget {
        let allocated = self.state.allocated.get(&heap).copied().unwrap_or_default();
        device::Budget {
            room: self.info.heaps[heap].size.saturating_sub(allocated),
            withheld: None,
        }
    }

    /// Like NVIDIA's driver, it refuses to overcommit.
    fn create_buffer(&mut self, desc: &BufferDesc) -> Result<device::Buffer> {
        let heap = self.info.heap_of(desc.placement);
        let &BufferDesc { size, placement, .. } = desc;
        let room = self.budget(heap).room;
        if size > room {
            return Err(desc.does_not_fit(
                &self.info,
                heap,
                &format!("it has room for {}", Bytes(room)),
            ));
        }
        *self.state.allocated.entry(heap).or_default() += size;
        let name = desc.name.clone();
        let contents = Contents::unwritten(size as usize);
        Ok(self.add(Rc::new(RefCell::new(Buffer {
            name,
            placement,
            owner: self.place,
            contents,
            history: History::default(),
        }))))
    }

    fn export_buffer(&mut self, desc: &BufferDesc, _: Sharing) -> Result<(device::Buffer, Export)> {
        let buffer = self.create_buffer(desc)?;
        Ok((
            buffer,
            Export {
                route: "the model's link between its devices",
                handle: self.state.buffers[buffer.id.0].clone(),
            },
        ))
    }

    fn import_buffer(&mut self, _: &str, export: &Export) -> Result<device::Buffer> {
        let buffer =
            export.handle.clone().downcast().map_err(|_| {
                Error::Unsupported("a model shares memory only with another".into())
            })?;
        Ok(self.add(buffer))
    }

    fn write(&mut self, range: Range, bytes: &[u8]) -> Result<()> {
        let access = Access { read: false, write: true };
        self.map(range, access)?.copy_from_slice(bytes);
        self.unmap(range, access)
    }

    fn read(&mut self, range: Range, bytes: &mut [u8]) -> Result<()> {
        let access = Access { read: true, write: false };
        bytes.copy_from_slice(self.map(range, access)?);
        self.unmap(range, access)
    }

    fn map(&mut self, range: Range, access: Access) -> Result<&mut [u8]> {
        self.host_use(range, access);
        let contents = std::mem::take(&mut self.buffer(range).borrow_mut().contents);
        Ok(&mut self.state.mapped.entry(range.buffer.0).or_insert(contents).bytes_mut()
            [bytes_of(range)])
    }

    fn unmap(&mut self, range: Range, access: Access) -> Result<()> {
        if let Some(mut contents) = self.state.mapped.remove(&range.buffer.0) {
            if access.write {
                contents.mark(bytes_of(range), true);
            }
            self.buffer(range).borrow_mut().contents = contents;
        }
        Ok(())
    }

    fn create_kernel(&mut self, desc: &KernelDesc) -> Result<Kernel> {
        let loaded = dispatch::Loaded::new(desc, &self.profile)?;
        let kernel = Kernel { id: KernelId(self.state.kernels.len()), stats: loaded.stats };
        self.state.kernels.push(loaded);
        Ok(kernel)
    }

    fn record(&mut self, queue: Queue, commands: &[Command]) -> Result<ListId> {
        self.state.lists.push((queue, commands.into()));
        Ok(ListId(self.state.lists.len() - 1))
    }

    fn submit(&mut self, list: ListId, after: &[FenceId]) -> Result<FenceId> {
        let (queue, commands) = self.state.lists[list.0].clone();
        let known = &mut self.queues[queue as usize].known;
        known.join(&self.host.borrow());
        after.iter().for_each(|fence| known.join(&self.state.fences[fence.serial as usize]));
        self.state.count(Counter::Submits, 1);
        self.state.count(Counter::Waits, after.len() as u64);
        let mut prices = Vec::new();
        let mut crossings = Vec::new();
        for (index, command) in commands.iter().enumerate() {
            let label = self.state.labels.get(&list.0);
            self.state.place =
                label.and_then(|(file, lines)| Some((file.clone(), *lines.get(index)?)));
            let before = self.state.counts[Counter::LinkBytes];
            let price = self.execute(queue, command);
            let place = self.state.place.take();
            let price = price?;
            let crossed = self.state.counts[Counter::LinkBytes] - before;
            if let Some(place) = place.filter(|_| crossed > 0) {
                self.state.lines.entry(place).or_default()[Counter::LinkBytes] += crossed;
            }
            crossings.extend(price.as_ref().map(|price| Some(price.in_bytes(crossed))));
            prices.push(price);
        }
        let after = after.iter().map(|fence| fence.serial as usize);
        self.state.chain.submit(queue, after.clone(), &crossings, 0.0);
        let copied = commands.iter().filter_map(|command| match command {
            Command::Copy { to, .. } if self.state.counting => {
                Some(Some(Price::default().in_bytes(to.size)))
            }
            _ => None,
        });
        let copied = Vec::from_iter(copied);
        self.state.copies.submit(queue, after.clone(), &copied, 0.0);
        let timestamps =
            self.state.schedule.submit(queue, after, &prices, self.profile.launch * 1e-6);
        self.state.timestamps.push(timestamps);
        std::mem::take(&mut self.state.submit_end)
            .set(self.state.schedules().map(|it| it.end(queue)));
        self.state.fences.push(self.ended(queue));
        Ok(FenceId { queue, serial: self.state.fences.len() as u64 - 1 })
    }

    fn wait(&mut self, fence: FenceId) -> Result<()> {
        self.state.count(Counter::Waits, 1);
        self.state.schedules().iter().for_each(|schedule| schedule.wait(fence.serial as usize));
        self.host.borrow_mut().join(&self.state.fences[fence.serial as usize]);
        Ok(())
    }

    fn wait_idle(&mut self) -> Result<()> {
        self.state.schedules().into_iter().for_each(Schedule::wait_idle);
        [Queue::Compute, Queue::Transfer]
            .into_iter()
            .for_each(|queue| self.host.borrow_mut().join(&self.ended(queue)));
        Ok(())
    }

    fn timestamps(&mut self, _: ListId, fence: FenceId) -> Result<Vec<f64>> {
        Ok(self.state.timestamps[fence.serial as usize].clone())
    }

    fn profiler(&mut self) -> Option<&mut dyn Profiler> {
        Some(self)
    }

    fn interop(&mut self) -> Option<&mut dyn Interop> {
        None
    }

    fn clear(&mut self) -> Result<()> {
        self.state = State::new(&self.profile, self.effort, &self.host_time);
        self.wait_idle()
    }
}

impl Profiler for Model {
    fn label(&mut self, list: ListId, file: &str, lines: Vec<usize>) {
        self.state.labels.insert(list.0, (file.into(), lines));
    }

    fn set_stats(&mut self, kernel: KernelId, stats: KernelStats) {
        self.state.kernels[kernel.0].stats = stats;
    }

    fn take_estimate(&mut self) -> Estimate {
        self.state.caches.empty();
        self.state.counts[Counter::CriticalLinkBytes] +=
            self.state.chain.restart().elapsed.seconds() as u64;
        self.state.counts[Counter::CriticalCopyBytes] +=
            self.state.copies.restart().elapsed.seconds() as u64;
        self.state.schedule.restart()
    }

    fn set_counting(&mut self, counting: bool) {
        self.state.counting = counting;
    }

    fn take_observations(&mut self) -> Observations {
        let line = |((file, line), counts): (_, Counts)| LineCounts {
            file,
            line,
            remarks: remarks::of_line(&counts, &self.profile),
            counts,
        };
        Observations {
            counts: std::mem::take(&mut self.state.counts),
            lines: std::mem::take(&mut self.state.lines).into_iter().map(line).collect(),
            findings: self.state.findings.take(),
            subgroup_use: self.state.subgroup_use.take(),
            order_use: self.state.order_use.take(),
            is_too_large: self.state.is_too_large,
        }
    }
}
