//! Timing a piece of work: warm up, sample, then run it once more on fresh inputs.

use std::cell::RefCell;
use std::time::{Duration, Instant};

use vklab_device::{BufferDesc, Command, DeviceKind, ListId, Placement, Queue};
use vklab_results::{Cache, Clock};
use vklab_worker::Stage;

use super::fresh::Journal;
use super::sampling::Sampler;
use super::{Outcome, Session, Stop};

const GPU_BUDGET: Duration = Duration::from_secs(3);
const SOFTWARE_BUDGET: Duration = Duration::from_millis(300);
/// A GPU's clocks take up to 450 ms to rise, and fall again when it idles.
const RAMP: Duration = Duration::from_millis(500);
const IDLE: Duration = Duration::from_millis(100);
/// A list that takes longer than this, and than the budget, runs only once.
const SLOW: Duration = Duration::from_secs(5);
/// Twice the largest cache of a current GPU.
const EVICTION_BYTES: u64 = 256 << 20;

type Closure<'w> = &'w mut dyn FnMut() -> Outcome<()>;

pub(crate) enum Subject<'w> {
    List(usize),
    Closure(Closure<'w>),
}

pub(crate) struct Work<'w> {
    pub subject: Subject<'w>,
    pub reset: Option<Closure<'w>>,
    pub phase: Option<String>,
    pub bytes: u64,
    pub flops: u64,
}

/// Commands that are recorded to be timed.
#[derive(Clone, Copy)]
pub(super) struct Timed {
    device: usize,
    id: ListId,
    clock: Clock,
}

/// Gives the median, or the model's estimate. The session is not borrowed while a closure runs,
/// because that uses it too.
pub(crate) fn measure(session: &RefCell<Session>, work: Work) -> Outcome<f64> {
    if session.borrow().journal.is_some() {
        return Err(Stop::misuse("starts a measurement within another"));
    }
    let is_model = session.borrow().is_model();
    let median =
        if is_model { super::counting::count(session, work) } else { sample(session, work) };
    let session = &mut *session.borrow_mut();
    (session.journal, session.sampling, session.has_measured) = (None, false, true);
    median
}

fn sample(session: &RefCell<Session>, mut work: Work) -> Outcome<f64> {
    let (parts, was_probed) = session.borrow_mut().start_measuring(&work.subject)?;
    let (timing, budget) = (session.borrow().conditions.timing, session.borrow().budget());
    let clock = parts.first().map_or(Clock::Host, |part| part.clock);
    let is_list = !parts.is_empty();
    let mut run = |cache| run_once(session, &mut work, &parts, cache);
    let mut sampler = Sampler::new(budget);

    if was_probed {
        session.borrow_mut().restore()?;
    }
    let started = Instant::now();
    let first = run(timing.cache)?;
    if timing.once || (is_list && started.elapsed() > SLOW.max(budget)) {
        sampler.add(first, budget);
    } else {
        let warm_up = session.borrow_mut().start_sampling(is_list).min(budget / 6);
        while started.elapsed() < warm_up {
            run(Cache::Hot)?;
        }
        let started = Instant::now();
        while !sampler.add(run(timing.cache)?, started.elapsed()) {}
        session.borrow_mut().sampling = false;
        session.borrow_mut().restore()?;
        run(Cache::Hot)?;
    }

    let session = &mut *session.borrow_mut();
    session.sampling_left = session.sampling_left.saturating_sub(started.elapsed().min(budget));
    session.bench.last_busy = Some(Instant::now());
    session.check_inputs()?;
    let (median, mut sampling) = sampler.finish(clock, timing.cache);
    sampling.noisy &= !timing.once;
    session.report_time(&work, median, sampling)?;
    Ok(median)
}

fn run_once(
    session: &RefCell<Session>,
    work: &mut Work,
    parts: &[Timed],
    cache: Cache,
) -> Outcome<f64> {
    if let Some(reset) = &mut work.reset {
        session.borrow_mut().announce_plugin();
        reset()?;
        session.borrow_mut().wait_idle()?;
    }
    if cache == Cache::Cold {
        session.borrow_mut().evict_caches()?;
    }
    let Subject::Closure(closure) = &mut work.subject else {
        return parts.iter().map(|&part| session.borrow_mut().time(part)).sum();
    };
    session.borrow_mut().announce_plugin();
    let started = Instant::now();
    closure()?;
    session.borrow_mut().wait_idle()?;
    Ok(started.elapsed().as_secs_f64())
}

impl Session<'_> {
    pub(super) fn is_software(&self) -> bool {
        self.bench.devices.iter().all(|device| device.info().kind == DeviceKind::Software)
    }

    /// Sampling must not use up the case's time, or healthy work would be reported as a hang.
    fn budget(&self) -> Duration {
        let usual = if self.is_software() { SOFTWARE_BUDGET } else { GPU_BUDGET };
        self.conditions.timing.budget.unwrap_or(usual).min(self.sampling_left / 2)
    }

    /// Opens the journal. For a list, gives the submits that it is timed as, and whether a probe ran.
    fn start_measuring(&mut self, subject: &Subject) -> Outcome<(Vec<Timed>, bool)> {
        self.wait_idle()?;
        self.journal = Some(Journal::default());
        self.touch_lent()?;
        let &Subject::List(list) = subject else { return Ok((Vec::new(), false)) };
        self.begin(list)?;
        let (device, queue) = (self.lists[list].device, self.lists[list].queue);
        let mut commands = self.lists[list].commands.clone();
        commands.retain(|command| !matches!(command, Command::Timestamp));

        let limit = self.watchdog_limit().filter(|_| self.lists[list].has_dispatch());
        let parts = match limit {
            Some(limit) => self.split(device, commands, limit)?,
            None => vec![commands],
        };
        let parts = parts.into_iter().map(|part| self.record_timed(device, queue, part));
        Ok((parts.collect::<Outcome<_>>()?, limit.is_some()))
    }

    /// Gives the time to warm up for.
    fn start_sampling(&mut self, is_list: bool) -> Duration {
        self.announce(if is_list { Stage::Device } else { Stage::PluginAndDevice });
        self.sampling = true;
        let was_busy = self.bench.last_busy.is_some_and(|ended| ended.elapsed() < IDLE);
        if was_busy || self.is_software() { Duration::ZERO } else { RAMP }
    }

    pub(super) fn record_timed(
        &mut self,
        device: usize,
        queue: Queue,
        mut commands: Vec<Command>,
    ) -> Outcome<Timed> {
        let has_clock = self.info(device)?.queues.get(queue).timestamp_bits > 0;
        if has_clock {
            commands.insert(0, Command::Timestamp);
            commands.push(Command::Timestamp);
        }
        let id = self.device(device).record(queue, &commands)?;
        Ok(Timed { device, id, clock: if has_clock { Clock::Device } else { Clock::Host } })
    }

    /// Runs the commands on an idle device, and gives their seconds.
    pub(super) fn time(&mut self, Timed { device, id, clock }: Timed) -> Outcome<f64> {
        self.announce(Stage::Device);
        let (device, started) = (self.device(device), Instant::now());
        let fence = device.submit(id, &[])?;
        device.wait(fence)?;
        let on_the_host = started.elapsed().as_secs_f64();
        Ok(if clock == Clock::Device { device.timestamps(id, fence)?[1] } else { on_the_host })
    }

    /// Overwrites each device's caches by filling a buffer that is larger than they are.
    fn evict_caches(&mut self) -> Outcome<()> {
        for device in self.evictors.len()..self.bench.devices.len() {
            let size = EVICTION_BYTES.min(self.room(device, Placement::Device)?.1 / 2).max(1 << 20)
                / 4
                * 4;
            let desc = BufferDesc {
                name: "vklab cache eviction".into(),
                size,
                placement: Placement::Device,
                overcommit: false,
            };
            let to = vklab_device::Range {
                buffer: self.device(device).create_buffer(&desc)?.id,
                offset: 0,
                size,
            };
            // Not zero, which a GPU can store without touching memory.
            let evictor = self.record_timed(
                device,
                Queue::Compute,
                vec![Command::Fill { to, word: 0x9e37_79b9 }],
            )?;
            self.evictors.push(evictor);
        }
        self.evictors.clone().into_iter().try_for_each(|evictor| self.time(evictor).map(drop))
    }
}
