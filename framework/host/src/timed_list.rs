//! Running commands once, and reading a clock.

#![forbid(unsafe_code)]

use std::time::Instant;

use vklab_device::{Command, ListId, Queue};
use vklab_results::Clock;
use vklab_worker::Stage;

use crate::error::Outcome;
use crate::session::Session;

/// Commands that are recorded between two timestamps, where their queue has a clock.
#[derive(Clone, Copy)]
pub(crate) struct TimedList {
    device: usize,
    id: ListId,
    pub clock: Clock,
}

/// The seconds of one run on its own clock, and on the host's.
#[derive(Clone, Copy, Default)]
pub(crate) struct Seconds {
    pub own: f64,
    pub on_the_host: f64,
}

impl TimedList {
    pub fn record(
        session: &mut Session,
        device: usize,
        queue: Queue,
        mut commands: Vec<Command>,
    ) -> Outcome<Self> {
        let has_clock = session.info(device)?.queues.get(queue).timestamp_bits > 0;
        if has_clock {
            commands.insert(0, Command::Timestamp);
            commands.push(Command::Timestamp);
        }
        let id = session.worker.devices[device].record(queue, &commands)?;
        Ok(Self { device, id, clock: if has_clock { Clock::Device } else { Clock::Host } })
    }

    /// Runs commands once on an idle compute queue, and gives their seconds.
    pub fn run_commands(
        session: &mut Session,
        device: usize,
        commands: Vec<Command>,
    ) -> Outcome<f64> {
        let list = Self::record(session, device, Queue::Compute, commands)?;
        let seconds = list.run(session)?;
        session.worker.devices[device].release(list.id);
        Ok(seconds)
    }

    /// Runs the commands on an idle device, and gives their seconds.
    pub fn run(self, session: &mut Session) -> Outcome<f64> {
        Ok(self.run_on_both_clocks(session)?.own)
    }

    pub fn run_on_both_clocks(self, session: &mut Session) -> Outcome<Seconds> {
        session.announce(Stage::Device);
        let device = &mut session.worker.devices[self.device];
        let started = Instant::now();
        let fence = device.submit(self.id, &[])?;
        device.wait(fence)?;
        let on_the_host = started.elapsed().as_secs_f64();
        let own = match self.clock {
            Clock::Device => device.timestamps(self.id, fence)?[1],
            Clock::Host | Clock::Mixed => on_the_host,
        };
        Ok(Seconds { own, on_the_host })
    }
}
