//! Schedules the card's many queues on lavapipe's single queue.
//!
//! Lavapipe runs batches in order, so one that waited there for a later one would wait for ever.
//! Batches therefore stay here until every signal that they wait for is *promised*: made by the
//! host, or part of a batch that lavapipe already has. A transfer queue's batches also stay until
//! something *wants* them, which is the latest moment that a real card could pick.

use std::collections::{HashMap, VecDeque};

use ash::prelude::VkResult;
use ash::vk;

use crate::device::Device;

/// A semaphore and, if it is a timeline, a value.
pub type Point = (vk::Semaphore, u64);

/// A copy of one `VkSubmitInfo`, which the layer keeps until it submits it to lavapipe.
#[derive(Default)]
pub struct Batch {
    pub waits: Vec<Point>,
    pub commands: Vec<vk::CommandBuffer>,
    pub signals: Vec<Point>,
    pub fence: vk::Fence,
    pub query_pools: Vec<vk::QueryPool>,
    /// Whether to run this batch, and so those before it on its queue, as soon as possible.
    pub wanted: bool,
}

/// The state that a semaphore will reach once lavapipe has run all that it has.
#[derive(Clone, Copy)]
pub enum Promise {
    Binary { signalled: bool },
    Timeline(u64),
}

#[derive(Default)]
struct Backlog {
    batches: VecDeque<Batch>,
    /// Once the queue has hung, how many of `batches` came before that and can still run.
    before_hang: Option<usize>,
}

/// The batches that each queue still holds, and the promised state of each semaphore.
pub struct Schedule {
    real_queue: vk::Queue,
    backlogs: Vec<Backlog>,
    pub semaphores: HashMap<vk::Semaphore, Promise>,
    lost: bool,
}

impl Schedule {
    pub fn new(real_queue: vk::Queue, queues: usize) -> Self {
        let backlogs = (0..queues).map(|_| Backlog::default()).collect();
        Self { real_queue, backlogs, semaphores: HashMap::new(), lost: false }
    }

    pub fn push(&mut self, queue: usize, batch: Batch) {
        self.backlogs[queue].batches.push_back(batch);
    }

    /// Stops a queue: nothing pushed to it from now on ever runs.
    pub fn hang(&mut self, queue: usize) {
        let backlog = &mut self.backlogs[queue];
        backlog.before_hang.get_or_insert(backlog.batches.len());
    }

    pub fn is_hung(&self) -> bool {
        self.backlogs.iter().any(|backlog| backlog.before_hang.is_some())
    }

    /// Loses the device. Lavapipe finishes first, since the application may now free anything.
    pub fn lose(&mut self, device: &Device) {
        // The device is lost whatever this returns.
        let _ = self.drain(device);
        self.lost = true;
    }

    /// Waits for lavapipe to run all that it has.
    pub fn drain(&mut self, device: &Device) -> VkResult<()> {
        // SAFETY: the queue is the device's, and `&mut self` keeps other threads off it.
        unsafe { device.below.queue_wait_idle(self.real_queue) }
    }

    /// Marks as wanted every batch that passes `test`, which also gets the batch's queue, and runs
    /// what it can. Returns whether lavapipe now has all of those batches.
    pub fn release(
        &mut self,
        device: &Device,
        test: impl Fn(usize, &Batch) -> bool,
    ) -> VkResult<bool> {
        for (queue, backlog) in self.backlogs.iter_mut().enumerate() {
            backlog.batches.iter_mut().for_each(|batch| batch.wanted |= test(queue, batch));
        }
        self.advance(device)?;
        let mut backlogs = self.backlogs.iter().enumerate();
        Ok(backlogs.all(|(queue, backlog)| !backlog.batches.iter().any(|one| test(queue, one))))
    }

    /// Marks as wanted the batch that is due to reach `point` first. Returns whether that changed
    /// anything.
    pub fn want(&mut self, point: Point) -> bool {
        if self.is_promised(point) {
            return false;
        }
        let (semaphore, value) = point;
        let binary = matches!(self.semaphores.get(&semaphore), Some(Promise::Binary { .. }));
        let reaches = |signal: &&Point| signal.0 == semaphore && (binary || signal.1 >= value);
        let batches = self.backlogs.iter_mut().flat_map(|backlog| &mut backlog.batches);
        batches
            .filter_map(|batch| Some((batch.signals.iter().find(reaches)?.1, batch)))
            .min_by_key(|(signalled, _)| *signalled)
            .is_some_and(|(_, batch)| !std::mem::replace(&mut batch.wanted, true))
    }

    fn is_promised(&self, (semaphore, value): Point) -> bool {
        match self.semaphores.get(&semaphore) {
            Some(Promise::Binary { signalled }) => *signalled,
            Some(Promise::Timeline(promised)) => *promised >= value,
            None => false,
        }
    }

    /// Notes a signal. A timeline that would go backwards is a violation.
    fn promise(&mut self, device: &Device, (semaphore, value): Point) -> VkResult<()> {
        match self.semaphores.get_mut(&semaphore).ok_or_else(|| device.unknown(semaphore))? {
            Promise::Binary { signalled } => *signalled = true,
            Promise::Timeline(promised) if *promised < value => *promised = value,
            Promise::Timeline(promised) => {
                return Err(device.violation(format!(
                    "a timeline semaphore is set to {value} after {promised}; signals from \
                     different queues need a wait to order them"
                )));
            }
        }
        Ok(())
    }

    /// Hands lavapipe every batch that is wanted and can run.
    pub fn advance(&mut self, device: &Device) -> VkResult<()> {
        while !self.lost {
            let mut progress = false;
            for queue in 0..self.backlogs.len() {
                progress |= self.step(device, queue).inspect_err(|_| self.lose(device))?;
            }
            if !progress {
                return Ok(());
            }
        }
        Err(vk::Result::ERROR_DEVICE_LOST)
    }

    /// Runs the first batch of a queue, or marks a batch that it waits for as wanted. Returns
    /// whether anything changed.
    fn step(&mut self, device: &Device, queue: usize) -> VkResult<bool> {
        let backlog = &self.backlogs[queue];
        if backlog.before_hang == Some(0) || !backlog.batches.iter().any(|batch| batch.wanted) {
            return Ok(false);
        }
        let mut missing = backlog.batches[0].waits.clone();
        missing.retain(|&point| !self.is_promised(point));
        if !missing.is_empty() {
            return Ok(missing.into_iter().any(|point| self.want(point)));
        }
        let backlog = &mut self.backlogs[queue];
        backlog.before_hang = backlog.before_hang.map(|left| left - 1);
        match backlog.batches.pop_front() {
            Some(batch) => self.run(device, &batch).map(|()| true),
            None => Ok(false),
        }
    }

    fn run(&mut self, device: &Device, batch: &Batch) -> VkResult<()> {
        for (semaphore, _) in &batch.waits {
            if let Some(Promise::Binary { signalled }) = self.semaphores.get_mut(semaphore) {
                *signalled = false;
            }
        }
        batch.signals.iter().try_for_each(|&point| self.promise(device, point))?;
        let (waits, wait_values): (Vec<_>, Vec<_>) = batch.waits.iter().copied().unzip();
        let (signals, signal_values): (Vec<_>, Vec<_>) = batch.signals.iter().copied().unzip();
        let stages = vec![vk::PipelineStageFlags::ALL_COMMANDS; waits.len()];
        let mut values = vk::TimelineSemaphoreSubmitInfo::default()
            .wait_semaphore_values(&wait_values)
            .signal_semaphore_values(&signal_values);
        let info = vk::SubmitInfo::default()
            .wait_semaphores(&waits)
            .wait_dst_stage_mask(&stages)
            .command_buffers(&batch.commands)
            .signal_semaphores(&signals)
            .push_next(&mut values);
        // SAFETY: the application must keep a submission's objects alive until it completes, and
        // `&mut self` keeps other threads off the queue.
        unsafe { device.below.queue_submit(self.real_queue, &[info], batch.fence) }
    }
}
