//! Subgroup operations, in which the lanes of a wave exchange values.

use crate::Value;
use crate::arithmetic::Combine;

/// An operation across the active lanes of a wave.
pub struct Subgroup {
    pub kind: SubgroupKind,
    pub sources: Vec<Value>,
    pub results: Vec<Value>,
}

impl Subgroup {
    /// Gives the operand that picks a lane.
    pub fn index(&self) -> Option<Value> {
        match self.kind {
            SubgroupKind::Shuffle(_, index) => Some(index),
            SubgroupKind::BallotBit(index) => index,
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub enum SubgroupKind {
    Elect,
    AllEqual,
    Ballot,
    /// With no index, each lane takes its own bit.
    BallotBit(Option<Value>),
    BallotCount(Lanes),
    BallotFirst,
    BallotLast,
    BroadcastFirst,
    Shuffle(Shuffle, Value),
    Reduce(Combine, Lanes),
}

/// How a lane finds the lane to read from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shuffle {
    Lane,
    Xor,
    Up,
    Down,
    InQuad,
}

impl Shuffle {
    /// Gives the lane that `lane` reads from. It may lie outside the wave.
    pub fn source(self, lane: usize, index: u64) -> u64 {
        let own = lane as u64;
        match self {
            Self::Lane => index,
            Self::Xor => own ^ index,
            Self::Up => own.wrapping_sub(index),
            Self::Down => own.saturating_add(index),
            Self::InQuad => (own & !3).saturating_add(index),
        }
    }
}

/// The lanes that count for a lane's result.
#[derive(Clone, Copy, Debug)]
pub enum Lanes {
    Wave,
    Cluster(u32),
    Inclusive,
    Exclusive,
}

impl Lanes {
    /// Gives a bit for each of them.
    pub fn of(self, lane: usize) -> u64 {
        match self {
            Self::Wave => u64::MAX,
            Self::Cluster(size) if size >= u64::BITS => u64::MAX,
            Self::Cluster(size) => (u64::MAX >> (64 - size)) << (lane - lane % size as usize),
            Self::Inclusive => u64::MAX >> (63 - lane),
            Self::Exclusive => (1 << lane) - 1,
        }
    }
}
