//! Running a list for real while it is not yet known how long its dispatches take.
//!
//! Each dispatch goes in parts, which grow as long as they end in time. Every workgroup runs exactly
//! once, so no buffer has to be saved, and the buffers end as one submit would leave them.

use std::mem;

use vklab_device::{Command, Dispatch};

use super::grid::{Part, box_at, volume};
use super::probe::{MOST_GROWTH, check_deadline, kernel_for_parts, workgroup_too_slow};
use crate::error::Outcome;
use crate::session::{DispatchKey, Session};
use crate::timed_list::TimedList;

/// A part is sized to take this share of the limit, since workgroups and readings vary.
const AIM: f64 = 0.8;
/// A driver may finish compiling in the first run, and a desktop may preempt any. So only this many
/// readings in a row can end a case.
const READINGS: usize = 3;

/// Runs the commands to their end on an idle device, and gives their seconds.
pub(super) fn run(
    session: &mut Session,
    device: usize,
    commands: Vec<Command>,
    limit: f64,
) -> Outcome<f64> {
    let mut total = 0.0;
    let mut pending = Vec::new();
    let mut pending_seconds = 0.0;
    for command in commands {
        let Command::Dispatch(dispatch) = &command else {
            pending.push(command);
            continue;
        };
        let key = DispatchKey::new(device, dispatch);
        let known = session.predictions.seconds(&key, session.is_sampling);
        let short = known.filter(|&seconds| seconds <= limit);
        if short.is_none_or(|seconds| pending_seconds + seconds > limit) {
            total += run_pending(session, device, mem::take(&mut pending))?;
            pending_seconds = 0.0;
        }
        if let Some(seconds) = short {
            pending.push(command);
            pending_seconds += seconds;
        } else {
            let seconds = run_in_parts(session, device, dispatch, limit)?;
            session.predictions.set_seconds(key, seconds, limit);
            total += seconds;
        }
    }
    Ok(total + run_pending(session, device, pending)?)
}

fn run_pending(session: &mut Session, device: usize, commands: Vec<Command>) -> Outcome<f64> {
    if commands.is_empty() { Ok(0.0) } else { TimedList::run_commands(session, device, commands) }
}

/// Gives the sum of the parts' seconds, which is more than the dispatch would take as one.
fn run_in_parts(
    session: &mut Session,
    device: usize,
    dispatch: &Dispatch,
    limit: f64,
) -> Outcome<f64> {
    let Some(kernel) = kernel_for_parts(session, device, dispatch)? else {
        return TimedList::run_commands(session, device, vec![Command::Dispatch(dispatch.clone())]);
    };
    let mut pace = Pace::new(limit);
    while (pace.done as f64) < volume(dispatch.groups) {
        if pace.slow_workgroups == READINGS {
            return Err(workgroup_too_slow(session, pace.last_seconds, limit));
        }
        if pace.parts_without_gain >= READINGS {
            let left = volume(dispatch.groups) - pace.done as f64;
            check_deadline(session, pace.total_seconds + left * pace.best_seconds_each)?;
        }
        let Part { base, size } = box_at(dispatch.groups, pace.done, pace.next_count);
        let part = Command::Dispatch(Dispatch { kernel, base, groups: size, ..dispatch.clone() });
        pace.add(volume(size), TimedList::run_commands(session, device, vec![part])?);
    }
    Ok(pace.total_seconds)
}

/// What the parts of one dispatch have shown so far.
#[derive(Default)]
struct Pace {
    limit: f64,
    /// So many workgroups have run, and the next part should have `next_count`.
    done: u64,
    next_count: u64,
    total_seconds: f64,
    last_seconds: f64,
    /// This is the least time for each workgroup that a part has had.
    best_seconds_each: f64,
    /// So many long parts in a row have not been faster for each workgroup, so the GPU is full.
    parts_without_gain: usize,
    /// So many parts in a row had one workgroup, and still took longer than the limit.
    slow_workgroups: usize,
}

impl Pace {
    fn new(limit: f64) -> Self {
        Self { limit, next_count: 1, best_seconds_each: f64::INFINITY, ..Self::default() }
    }

    fn add(&mut self, workgroups: f64, seconds: f64) {
        let seconds_each = seconds / workgroups;
        if seconds_each < 0.95 * self.best_seconds_each {
            self.parts_without_gain = 0;
        } else if seconds > self.limit / 8.0 {
            self.parts_without_gain += 1;
        }
        let is_too_slow = workgroups == 1.0 && seconds > self.limit;
        self.slow_workgroups = if is_too_slow { self.slow_workgroups + 1 } else { 0 };
        self.best_seconds_each = self.best_seconds_each.min(seconds_each);
        self.done += workgroups as u64;
        self.total_seconds += seconds;
        self.last_seconds = seconds;

        // Rounding up lets a part of a few slow workgroups grow, which an idle GPU runs side by side.
        let growth = (AIM * self.limit / seconds).min(MOST_GROWTH);
        let count = workgroups * growth;
        self.next_count = if growth > 1.0 { count.ceil() } else { count.max(1.0) } as u64;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Gives the seconds of each part, on a GPU that runs so many workgroups at a time.
    fn parts(workgroups: u64, at_a_time: u64, seconds_each: f64) -> Vec<f64> {
        let mut pace = Pace::new(0.25);
        let mut parts = Vec::new();
        while pace.done < workgroups {
            let count = pace.next_count.min(workgroups - pace.done);
            parts.push(count.div_ceil(at_a_time) as f64 * seconds_each);
            pace.add(count as f64, parts[parts.len() - 1]);
        }
        parts
    }

    #[test]
    fn parts_end_in_time_and_are_few() {
        let longest = |parts: &[f64]| parts.iter().copied().fold(0.0, f64::max);
        assert_eq!(parts(1 << 20, 1000, 1e-6).len(), 6);
        let ten_seconds = parts(10_000_000, 1000, 1e-3);
        assert!(longest(&ten_seconds) <= 0.25 && ten_seconds.len() < 60);
        let slow_workgroups = parts(1000, 1000, 0.15);
        assert!(longest(&slow_workgroups) <= 0.25 && slow_workgroups.len() < 20);
    }
}
