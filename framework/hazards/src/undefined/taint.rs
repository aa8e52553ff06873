//! Where an undefined value came from.
//!
//! One execution of an instruction makes one [`Cause`] for all its lanes, so that following a value
//! costs the same however many lanes are undefined.

use std::cell::Cell;
use std::rc::Rc;

use vklab_interpreter::{Invocation, Mask};
use vklab_ir::arithmetic::Violation;
use vklab_ir::{LineId, MAX_LANES, SlotId};

/// Why a value is undefined.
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
    /// An operation lies outside its domain. The violation has the types, and each lane has the
    /// bits of its own operands.
    Operation(Violation, PerLane<[u64; 3]>),
    Subgroup(PerLane<LaneFault>),
    /// The value follows from a use that already has its finding.
    Reported,
}

/// Why a subgroup operation gives one lane an undefined result.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum LaneFault {
    /// The lane reads from one that does not run the operation.
    Inactive {
        lane: u8,
        source: u8,
    },
    /// The lane reads from one beyond the workgroup's last invocation.
    Unused {
        lane: u8,
        source: u8,
    },
    /// The lane reads from one that no wave of this size has.
    Absent {
        lane: u8,
        source: i64,
    },
    OutsideQuad {
        index: u64,
    },
    /// An operand must be the same in all active lanes, and is not.
    NotUniform,
    /// A ballot's bit was asked for that belongs to no lane.
    AbsentBit {
        index: u64,
    },
    EmptyBallot,
    /// A minimum or a maximum is taken of nothing but NaNs.
    AllNan,
    LargeCluster {
        size: u32,
    },
}

/// One item for each of some lanes of one wave.
pub(super) struct PerLane<T> {
    /// The wave's first invocation.
    pub first: Invocation,
    pub lanes: Mask,
    /// There is one item for each of `lanes`, in order.
    pub items: Vec<T>,
}

impl<T: Copy> PerLane<T> {
    pub fn get(&self, lane: usize) -> (Invocation, T) {
        let rank = (self.lanes & ((1 << lane) - 1)).count_ones();
        (self.first + lane as Invocation, self.items[rank as usize])
    }
}

/// The lane of the cause in which a lane's value began. Shuffles move a value away from it.
#[derive(Clone, Copy, PartialEq)]
enum OriginLane {
    /// The value began so many lanes further up, modulo 64.
    Ahead(u8),
    Lane(u8),
}

/// The history of an undefined value: its cause, and the way that it has come.
#[derive(Clone)]
pub(super) struct Taint {
    pub cause: Rc<Cause>,
    origin_lane: OriginLane,
    /// The line on which the value began. A variable or a constant has none until an instruction
    /// reads it.
    pub line: LineId,
    /// The line of a select-like branch through which the value has come, if there is one.
    pub branch: Option<LineId>,
}

impl PartialEq for Taint {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.cause, &other.cause)
            && (self.origin_lane, self.line, self.branch)
                == (other.origin_lane, other.line, other.branch)
    }
}

impl Taint {
    pub fn new(cause: Cause, line: LineId) -> Self {
        Self { cause: Rc::new(cause), origin_lane: OriginLane::Ahead(0), line, branch: None }
    }

    pub fn reported() -> Self {
        Self::new(Cause::Reported, LineId::NONE)
    }

    pub fn is_reported(&self) -> bool {
        matches!(*self.cause, Cause::Reported)
    }

    /// Returns the taint after an instruction on this line has read it.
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

    /// Returns the lane of the cause in which the value of `lane` began.
    pub fn origin_of(&self, lane: usize) -> usize {
        match self.origin_lane {
            OriginLane::Ahead(distance) => (lane + usize::from(distance)) % MAX_LANES,
            OriginLane::Lane(origin_lane) => origin_lane.into(),
        }
    }

    /// Returns the invocation whose operation made the value of `lane` undefined, if one did.
    pub fn maker(&self, lane: usize) -> Option<Invocation> {
        match &*self.cause {
            Cause::Operation(_, lanes) => Some(lanes.get(self.origin_of(lane)).0),
            Cause::Subgroup(faults) => Some(faults.get(self.origin_of(lane)).0),
            _ => None,
        }
    }

    /// Returns the taint of lanes that have each taken the value from so many lanes further up.
    pub fn shifted(&self, distance: u8) -> Self {
        match self.origin_lane {
            OriginLane::Ahead(own) => {
                Self { origin_lane: OriginLane::Ahead(own.wrapping_add(distance)), ..self.clone() }
            }
            OriginLane::Lane(_) => self.clone(),
        }
    }

    /// Returns the taint of any lane, or of memory, that has taken the value of `lane`.
    pub fn taken_from(&self, lane: usize) -> Self {
        Self { origin_lane: OriginLane::Lane(self.origin_of(lane) as u8), ..self.clone() }
    }

    /// Picks the taint for a result in which several meet: the first that still needs a finding.
    pub fn first_unreported(taints: impl Iterator<Item = Self>) -> Option<Self> {
        taints.min_by_key(Self::is_reported)
    }
}
