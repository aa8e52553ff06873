//! Which commands are ordered before which: the `missing-barrier` check.
//!
//! The model runs commands at once, as they are submitted. Each has a number on its queue, and a
//! vector clock says up to which number each queue's commands are known to have ended.

use std::cell::Cell;
use std::ops::Range;
use std::rc::Rc;

use vklab_device::{Elapsed, Finding, FindingKind};
use vklab_ir::SourceLine;

/// A command, by its queue and its number there.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct CommandId {
    /// The queue's index among those of all devices that were opened together.
    pub queue: usize,
    pub number: u64,
}

/// A vector clock with an entry for each queue: the number of its last command that is known to
/// have ended.
#[derive(Clone, Debug, Default)]
pub(crate) struct QueueClock(Vec<u64>);

impl QueueClock {
    fn has(&self, CommandId { queue, number }: CommandId) -> bool {
        self.0.get(queue).is_some_and(|&ended| ended >= number)
    }

    pub fn raise(&mut self, CommandId { queue, number }: CommandId) {
        self.0.resize(self.0.len().max(queue + 1), 0);
        self.0[queue] = self.0[queue].max(number);
    }

    pub fn join(&mut self, other: &Self) {
        other
            .0
            .iter()
            .enumerate()
            .for_each(|(queue, &number)| self.raise(CommandId { queue, number }));
    }
}

/// The end of a submit in each of its device's schedules. It is set once all its commands have run.
pub(crate) type SubmitEnd = Rc<Cell<[Elapsed; 3]>>;

/// One use of a range of a buffer, by a command or by the host.
#[derive(Clone)]
pub(crate) struct BufferUse {
    /// The words for the user, such as "a copy".
    pub by: String,
    /// The command, or `None` for the host.
    pub command: Option<CommandId>,
    pub bytes: Range<u64>,
    pub writes: bool,
    /// The source line, which a dispatch or a command of a plan has.
    pub line: Option<SourceLine>,
    pub end: SubmitEnd,
}

impl BufferUse {
    fn is_before(&self, clock: &QueueClock) -> bool {
        self.command.is_none_or(|command| clock.has(command))
    }

    fn overlap(&self, other: &Self) -> Range<u64> {
        self.bytes.start.max(other.bytes.start)..self.bytes.end.min(other.bytes.end)
    }
}

/// The commands on one buffer that a later use could conflict with.
#[derive(Default)]
pub(crate) struct History(Vec<BufferUse>);

impl History {
    /// Returns the uses that a new one must come after and does not, the latest first. It comes
    /// after all that `known` has.
    pub fn conflicts(
        &self,
        new: &BufferUse,
        known: &QueueClock,
    ) -> impl Iterator<Item = &BufferUse> {
        self.0.iter().rev().filter(|old| {
            (old.writes || new.writes)
                && old.command != new.command
                && !old.overlap(new).is_empty()
                && !old.is_before(known)
        })
    }

    /// Adds a use. Whatever is submitted later comes after all that the `host` has waited for.
    pub fn add(&mut self, new: BufferUse, known: &QueueClock, host: &QueueClock) {
        // What the new use covers cannot conflict with anything that the new one does not.
        let is_covered = |old: &BufferUse| {
            new.command.is_some()
                && old.overlap(&new) == old.bytes
                && (new.writes || !old.writes)
                && old.is_before(known)
        };
        self.0.retain(|old| !old.is_before(host) && !is_covered(old));
        // The host's own use has ended before anything later is submitted.
        if new.command.is_some() {
            self.0.push(new);
        }
    }
}

/// Makes the finding for two uses of a buffer that nothing orders.
pub(crate) fn describe(buffer: &str, old: &BufferUse, new: &BufferUse) -> Finding {
    let bytes = old.overlap(new);
    let verb = |it: &BufferUse| if it.writes { "writes" } else { "reads" };
    let remedy = match (old.command, new.command) {
        (Some(earlier), Some(later)) if earlier.queue == later.queue => {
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
    let line = new.line.as_ref().or(old.line.as_ref());
    let other_line = match (&new.line, &old.line) {
        (Some(new), Some(old)) if new.file == old.file => old.number,
        _ => None,
    };
    Finding {
        file: line.map(|line| line.file.clone()),
        line: line.and_then(|line| line.number),
        other_line,
        ..Finding::error(FindingKind::MissingBarrier, message)
    }
}
