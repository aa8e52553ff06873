//! Where an undefined value came from.
//!
//! One execution of an instruction makes one [`Cause`] for all its lanes, so that following a value
//! costs the same however many lanes are undefined.

use std::cell::Cell;
use std::rc::Rc;

use vklab_interpreter::{Invocation, Mask};
use vklab_ir::arithmetic::Violation;
use vklab_ir::{LineId, MAX_LANES, SlotId};

use super::subgroup::LaneFault;

pub(super) enum Cause {
    /// Nothing has set this cell. All cells of a variable share the line of its first unset read.
    Unset {
        cell: SlotId,
        first_read: Rc<Cell<LineId>>,
    },
    /// The module says that the value is undefined.
    Declared,
    /// An operation on constants lies outside its domain.
    Constant(Violation),
    /// The violation has the types, and each lane has its own operands' bits.
    Operation(Violation, PerLane<[u64; 3]>),
    Subgroup(PerLane<LaneFault>),
    /// It follows from a use that already has its finding.
    Reported,
}

/// Something of each of some lanes of one wave.
pub(super) struct PerLane<T> {
    /// The wave's first invocation.
    pub first: Invocation,
    pub lanes: Mask,
    /// There is one for each of `lanes`, in order.
    pub items: Vec<T>,
}

impl<T: Copy> PerLane<T> {
    pub fn get(&self, lane: usize) -> (Invocation, T) {
        let rank = (self.lanes & ((1 << lane) - 1)).count_ones();
        (self.first + lane as Invocation, self.items[rank as usize])
    }
}

/// Which lane of its cause a lane's value began in.
#[derive(Clone, Copy, PartialEq)]
enum Source {
    /// It is so many lanes further up, modulo 64.
    Ahead(u8),
    Lane(u8),
}

#[derive(Clone)]
pub(super) struct Taint {
    pub cause: Rc<Cause>,
    source: Source,
    /// Where it began. A variable or a constant has no line until an instruction reads it.
    pub line: LineId,
    /// The line of a branch through which it has come, if it has.
    pub branch: Option<LineId>,
}

impl PartialEq for Taint {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.cause, &other.cause)
            && (self.source, self.line, self.branch) == (other.source, other.line, other.branch)
    }
}

impl Taint {
    pub fn new(cause: Cause, line: LineId) -> Self {
        Self { cause: Rc::new(cause), source: Source::Ahead(0), line, branch: None }
    }

    pub fn reported() -> Self {
        Self::new(Cause::Reported, LineId::NONE)
    }

    pub fn is_reported(&self) -> bool {
        matches!(*self.cause, Cause::Reported)
    }

    /// Gives the taint after an instruction on this line has read it.
    #[inline]
    pub fn seen_on(&self, line: LineId) -> Self {
        let line = match &*self.cause {
            _ if self.line != LineId::NONE => self.line,
            Cause::Unset { first_read, .. } if first_read.get() != LineId::NONE => first_read.get(),
            Cause::Unset { first_read, .. } => {
                first_read.set(line);
                line
            }
            _ => line,
        };
        Self { line, ..self.clone() }
    }

    /// Gives the lane of the cause in which the value of `lane` began.
    pub fn source_of(&self, lane: usize) -> usize {
        match self.source {
            Source::Ahead(distance) => (lane + usize::from(distance)) % MAX_LANES,
            Source::Lane(source) => source.into(),
        }
    }

    /// Gives the taint of lanes that have each taken the value from so many lanes further up.
    pub fn shifted(&self, distance: u8) -> Self {
        match self.source {
            Source::Ahead(own) => {
                Self { source: Source::Ahead(own.wrapping_add(distance)), ..self.clone() }
            }
            Source::Lane(_) => self.clone(),
        }
    }

    /// Gives the taint of any lane, or of memory, that has taken the value of `lane`.
    pub fn taken_from(&self, lane: usize) -> Self {
        Self { source: Source::Lane(self.source_of(lane) as u8), ..self.clone() }
    }

    /// Of several that meet in one result, this picks the first that still needs a finding.
    pub fn blame(taints: impl Iterator<Item = Self>) -> Option<Self> {
        taints.min_by_key(Self::is_reported)
    }
}
