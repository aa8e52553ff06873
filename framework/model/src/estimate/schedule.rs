//! When submits start and end: each queue runs its own in order, and the two share the link.

use std::cell::Cell;
use std::rc::Rc;

use vklab_device::{Bound, Elapsed, Estimate, Queue};

use super::{CommandTime, overlapped};

/// The share of a launch during which the CPU can submit nothing else.
const CPU_SHARE: f64 = 0.25;

/// The clocks of one device's queues and link, and of the host. Each moment is an [`Elapsed`],
/// which keeps what the critical path to that moment has waited for.
#[derive(Default)]
pub(crate) struct Schedule {
    /// The host's clock, which all devices that were opened together share.
    host: Rc<Cell<Elapsed>>,
    /// The end of each queue's last submit.
    queues: [Elapsed; 2],
    /// The moment at which each direction of the link becomes free.
    link: [Elapsed; 2],
    /// The end of each submit.
    ends: Vec<Elapsed>,
    /// What has been gathered for the next estimate.
    pub seen: Estimate,
}

impl Schedule {
    pub fn new(host: Rc<Cell<Elapsed>>) -> Self {
        Self { host, ..Self::default() }
    }

    /// Schedules one submit, after the submits with the indices `after`. A command that is `None`
    /// is a timestamp. Returns the seconds of the timestamps, counted from the first.
    pub fn submit(
        &mut self,
        queue: Queue,
        after: impl Iterator<Item = usize>,
        commands: &[Option<CommandTime>],
        launch: f64,
    ) -> Vec<f64> {
        let waits = after.map(|submit| self.ends[submit]).chain([self.host.get()]);
        let mut now = waits.fold(self.queues[queue as usize], Elapsed::later);
        self.host.set(self.host.get() + Elapsed::of(Bound::Launch, CPU_SHARE * launch));

        // Long work hides its launch.
        let busy = commands.iter().flatten().map(|time| time.elapsed.seconds()).sum::<f64>();
        let exposed = overlapped(&[(Bound::Launch, launch), (Bound::Issue, busy)]).seconds() - busy;
        let reason =
            format!("a submit takes at least {:.1} µs, however little it holds", launch * 1e6);
        let mut launch = Some(CommandTime::of(Bound::Launch, exposed.max(0.0), reason));
        let mut stamps = Vec::new();
        for command in commands {
            match command {
                None => stamps.push(now.seconds()),
                Some(time) => {
                    if let Some(launch) = launch.take() {
                        now = self.run(now, &launch);
                    }
                    now = self.run(now, time);
                }
            }
        }
        if let Some(launch) = launch {
            now = self.run(now, &launch);
        }
        self.queues[queue as usize] = now;
        self.ends.push(now);
        stamps.iter().map(|stamp| stamp - stamps[0]).collect()
    }

    /// Runs a command as soon as it is ready and its part of the link is free, and returns its end.
    fn run(&mut self, ready: Elapsed, time: &CommandTime) -> Elapsed {
        let held = || (0..2).filter(|&direction| time.link[direction] > 0.0);
        let start = held().fold(ready, |start, direction| start.later(self.link[direction]));
        held().for_each(|direction| {
            self.link[direction] = start + Elapsed::of(Bound::Link, time.link[direction])
        });
        for (bound, reason) in &time.reasons {
            let known = self.seen.reasons.entry(*bound).or_default();
            if time.elapsed[*bound] > known.0 {
                *known = (time.elapsed[*bound], reason.clone());
            }
        }
        start + time.elapsed
    }

    /// Returns the end of the queue's last submit.
    pub fn end(&self, queue: Queue) -> Elapsed {
        self.queues[queue as usize]
    }

    pub fn on_the_host(&mut self, time: &CommandTime) {
        let end = self.run(self.host.get(), time);
        self.host.set(end);
    }

    pub fn wait(&self, submit: usize) {
        self.wait_until(self.ends[submit]);
    }

    pub fn wait_until(&self, moment: Elapsed) {
        self.host.set(self.host.get().later(moment));
    }

    pub fn wait_idle(&self) {
        self.host.set(self.queues.into_iter().fold(self.host.get(), Elapsed::later));
    }

    /// Returns the estimate of all that has happened, and sets every clock to zero. Among several
    /// devices, the first that is asked gets the host's time.
    pub fn restart(&mut self) -> Estimate {
        (self.queues, self.link) = Default::default();
        self.ends.fill(Elapsed::default());
        Estimate { elapsed: self.host.take(), ..std::mem::take(&mut self.seen) }
    }
}
