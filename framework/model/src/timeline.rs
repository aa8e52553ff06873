//! Which commands are ordered before which: the `missing-barrier` check.
//!
//! Commands run at once, as they are submitted. Each has a number on its queue, and a clock says up
//! to which number each queue's commands are known to have ended.

use std::cell::Cell;
use std::ops::Range;
use std::rc::Rc;

use vklab_device::{Elapsed, Finding, FindingKind};

/// By queue, over all devices that were opened together.
#[derive(Clone, Debug, Default)]
pub(crate) struct Clock(Vec<u64>);

impl Clock {
    fn has(&self, (queue, number): (usize, u64)) -> bool {
        self.0.get(queue).is_some_and(|&ended| ended >= number)
    }

    pub fn raise(&mut self, queue: usize, number: u64) {
        self.0.resize(self.0.len().max(queue + 1), 0);
        self.0[queue] = self.0[queue].max(number);
    }

    pub fn join(&mut self, other: &Self) {
        other.0.iter().enumerate().for_each(|(queue, &number)| self.raise(queue, number));
    }
}

/// When a submit ends in each of its device's schedules. It is set once all its commands have run.
pub(crate) type SubmitEnd = Rc<Cell<[Elapsed; 3]>>;

/// A command's or the host's use of a range.
#[derive(Clone)]
pub(crate) struct Use {
    /// Such as "a copy".
    pub by: String,
    /// The queue and the number; `None` for the host.
    pub command: Option<(usize, u64)>,
    pub bytes: Range<u64>,
    pub writes: bool,
    /// For a dispatch, or a command of a plan.
    pub place: Option<(String, Option<usize>)>,
    pub end: SubmitEnd,
}

impl Use {
    fn is_before(&self, clock: &Clock) -> bool {
        self.command.is_none_or(|command| clock.has(command))
    }

    fn overlap(&self, other: &Self) -> Range<u64> {
        self.bytes.start.max(other.bytes.start)..self.bytes.end.min(other.bytes.end)
    }
}

/// The commands on one buffer that a later use could conflict with.
#[derive(Default)]
pub(crate) struct History(Vec<Use>);

impl History {
    /// Gives the uses that a new one must come after and does not, the latest first. It comes after
    /// all that `known` has.
    pub fn conflicts(&self, new: &Use, known: &Clock) -> impl Iterator<Item = &Use> {
        self.0.iter().rev().filter(|old| {
            (old.writes || new.writes)
                && old.command != new.command
                && !old.overlap(new).is_empty()
                && !old.is_before(known)
        })
    }

    /// Adds a use. Whatever is submitted later comes after all that the `host` has waited for.
    pub fn add(&mut self, new: Use, known: &Clock, host: &Clock) {
        // What the new use covers cannot conflict with anything that the new one does not.
        let is_covered = |old: &Use| {
            new.command.is_some()
                && old.overlap(&new) == old.bytes
                && (new.writes || !old.writes)
                && old.is_before(known)
        };
        self.0.retain(|old| !old.is_before(host) && !is_covered(old));
        self.0.extend(new.command.is_some().then_some(new));
    }
}

pub(crate) fn describe(buffer: &str, old: &Use, new: &Use) -> Finding {
    let bytes = old.overlap(new);
    let verb = |it: &Use| if it.writes { "writes" } else { "reads" };
    let remedy = match (old.command, new.command) {
        (Some((its_queue, _)), Some((queue, _))) if queue == its_queue => {
            "put a barrier between them"
        }
        (_, Some(_)) => {
            "they are on different queues, so the later submit must wait for the earlier one's fence"
        }
        _ => "wait for the submit's fence first",
    };
    let message = format!(
        "{} {} bytes {} to {} of `{buffer}`, which {} before it {}, and nothing orders the two: {remedy}",
        new.by,
        verb(new),
        bytes.start,
        bytes.end - 1,
        old.by,
        verb(old)
    );
    let (file, line) = new.place.clone().or(old.place.clone()).unzip();
    let other_line = new
        .place
        .as_ref()
        .zip(old.place.as_ref())
        .filter(|(new, old)| new.0 == old.0)
        .and_then(|(_, old)| old.1);
    Finding {
        file,
        line: line.flatten(),
        other_line,
        ..Finding::error(FindingKind::MissingBarrier, message)
    }
}
