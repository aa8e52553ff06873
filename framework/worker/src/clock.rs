//! The time that counts against a worker's limits.
//!
//! A worker's CPU time counts, and so does the time that it sleeps, as it does in a deadlock or on a
//! GPU that hangs. Time in which it is stopped or waits for a core does not, so neither Ctrl-Z nor a
//! busy machine brings a limit nearer.

use std::collections::HashMap;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use vklab_system::activity::{self, Activity, State};

/// Readings are further apart than this only if the parent was stopped or the machine suspended.
/// Nobody saw what the worker did meanwhile, so no step between two readings counts for more.
pub(crate) const LONGEST_STEP: Duration = Duration::from_millis(250);
/// A worker that stays stopped is waited for without end, so the user is told after this long.
const STOPPED_NOTICE: Duration = Duration::from_secs(5);

static CORES: LazyLock<usize> =
    LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));

/// Counts one worker's time during one request. It starts at its first reading.
pub(crate) struct Clock {
    process: u32,
    read_at: Instant,
    account: Account,
}

impl Clock {
    pub fn new(process: u32, uses_driver: bool) -> Self {
        Self { process, read_at: Instant::now(), account: Account::new(*CORES as u32, uses_driver) }
    }

    pub fn since_reading(&self) -> Duration {
        self.read_at.elapsed()
    }

    pub fn counted(&self) -> Duration {
        self.account.counted
    }

    pub fn is_stopped(&self) -> bool {
        !self.account.stopped.is_zero()
    }

    pub fn read(&mut self) {
        // Where the system tells nothing, the worker passes for asleep, so a hang still ends.
        let activity = activity::of(self.process).unwrap_or_default();
        let was_told = self.account.stopped > STOPPED_NOTICE;
        self.account.add(self.since_reading(), activity);
        self.read_at = Instant::now();
        if !was_told && self.account.stopped > STOPPED_NOTICE {
            tracing::warn!("the worker is stopped; `kill -CONT {}` lets it go on", self.process);
        }
    }
}

/// The clock's arithmetic, apart from the system calls that feed it.
struct Account {
    cores: u32,
    /// With a driver, a wait within Linux may be one for a hung GPU. Otherwise it is for a disk or for swap.
    uses_driver: bool,
    /// The first reading gives the CPU time of all threads together, and of each.
    start: Option<(Duration, HashMap<u32, Duration>)>,
    busy: Duration,
    counted: Duration,
    /// The worker has been stopped for this long without a break.
    stopped: Duration,
}

impl Account {
    fn new(cores: u32, uses_driver: bool) -> Self {
        let zero = Duration::ZERO;
        Self { cores, uses_driver, start: None, busy: zero, counted: zero, stopped: zero }
    }

    /// `passed` is the wall time since the last reading.
    fn add(&mut self, passed: Duration, now: Activity) {
        let busy = self.busy_time(&now).max(self.busy);
        let worked = busy - self.busy;
        self.busy = busy;
        let is_waiting =
            now.state == State::Asleep || (now.state == State::Blocked && self.uses_driver);
        self.counted += if is_waiting { worked.max(passed) } else { worked }.min(LONGEST_STEP);
        self.stopped = match now.state {
            State::Stopped => self.stopped + passed.min(LONGEST_STEP),
            _ => Duration::ZERO,
        };
    }

    /// Gives how long the work so far would take on an idle machine. Threads that run side by side, as
    /// lavapipe's do, count once: a sum would use the limit up sooner the more cores there are.
    fn busy_time(&mut self, now: &Activity) -> Duration {
        let (all_before, each_before) =
            self.start.get_or_insert_with(|| (now.cpu_time, now.threads.iter().copied().collect()));
        let of_thread = |(id, time): &(u32, Duration)| {
            each_before.get(id).map_or(*time, |&before| time.saturating_sub(before))
        };
        let shared_out = now.cpu_time.saturating_sub(*all_before) / self.cores;
        now.threads.iter().map(of_thread).fold(shared_out, Duration::max)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const STEP: Duration = Duration::from_millis(25);
    const READINGS: u32 = 400;
    const WHOLE: Duration = Duration::from_secs(10);
    /// Earlier requests have used this much in each thread.
    const EARLIER: Duration = Duration::from_secs(500);

    /// Gives what ten seconds count for on four cores, if each of so many threads gets this part of them.
    fn counted(state: State, threads: u32, percent: u32, uses_driver: bool) -> Duration {
        let mut account = Account::new(4, uses_driver);
        for reading in 0..=READINGS {
            let time = EARLIER + STEP * reading * percent / 100;
            let each = (0..threads).map(|id| (id, time)).collect();
            let passed = if reading == 0 { Duration::ZERO } else { STEP };
            account.add(passed, Activity { state, cpu_time: time * threads, threads: each });
        }
        account.counted
    }

    #[test]
    fn work_counts_by_its_cpu_time_however_long_it_waits_for_a_core() {
        assert_eq!(counted(State::Runnable, 1, 100, false), WHOLE);
        assert_eq!(counted(State::Runnable, 1, 1, false), WHOLE / 100);
        assert_eq!(counted(State::Runnable, 1, 0, true), Duration::ZERO);
    }

    #[test]
    fn threads_side_by_side_count_once() {
        assert_eq!(counted(State::Runnable, 4, 100, true), WHOLE);
        assert_eq!(counted(State::Runnable, 8, 50, true), WHOLE);
    }

    #[test]
    fn sleep_counts_and_a_stop_does_not() {
        assert_eq!(counted(State::Asleep, 3, 0, false), WHOLE);
        assert_eq!(counted(State::Asleep, 1, 40, false), WHOLE);
        assert_eq!(counted(State::Stopped, 3, 0, true), Duration::ZERO);
    }

    #[test]
    fn a_wait_within_the_kernel_counts_only_beside_a_driver() {
        assert_eq!(counted(State::Blocked, 1, 0, true), WHOLE);
        assert_eq!(counted(State::Blocked, 1, 0, false), Duration::ZERO);
    }

    #[test]
    fn an_hour_that_the_parent_missed_counts_as_one_step() {
        let mut account = Account::new(4, true);
        account.add(Duration::from_secs(3600), Activity::default());
        assert_eq!(account.counted, LONGEST_STEP);
    }

    #[test]
    fn threads_that_come_and_go_still_use_up_the_time() {
        let mut account = Account::new(4, false);
        for reading in 0..=READINGS {
            let threads = vec![(reading, Duration::ZERO)];
            account
                .add(STEP, Activity { state: State::Runnable, cpu_time: STEP * reading, threads });
        }
        assert_eq!(account.counted, WHOLE / 4);
    }
}
