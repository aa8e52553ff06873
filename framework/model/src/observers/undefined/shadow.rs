//! Which lanes of a wave's values and cells are undefined, and why.

use vklab_interpreter::{Invocation, Mask, lanes};
use vklab_ir::arithmetic::Violation;
use vklab_ir::{LineId, MAX_LANES, Program, SlotId, Table, Value};

use super::subgroup::LaneFault;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Cause {
    /// Nothing has set this cell.
    Unset(SlotId),
    /// The module says that the value is undefined.
    Declared,
    /// An operation on constants has no invocation.
    Operation(Violation, Option<Invocation>),
    Subgroup(LaneFault, Invocation),
    /// It follows from a use that already has its finding.
    Reported,
}

/// What is undefined in one scalar.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Taint {
    /// A one for each undefined bit. Those above the scalar's own mean nothing.
    pub bits: u64,
    pub cause: Cause,
    /// Where it began. A variable or a constant has no line until an instruction reads it.
    pub line: LineId,
}

impl Taint {
    pub const REPORTED: Self = Self::whole(Cause::Reported, LineId::NONE);

    pub const fn whole(cause: Cause, line: LineId) -> Self {
        Self { bits: u64::MAX, cause, line }
    }

    /// Gives the taint after an instruction on this line has read it.
    pub fn seen_on(self, line: LineId) -> Self {
        Self { line: if self.line == LineId::NONE { line } else { self.line }, ..self }
    }

    pub fn with_bits(self, bits: u64) -> Self {
        Self { bits, ..self }
    }

    /// Of several that meet in one result, this picks the first that still needs a finding.
    pub fn blame(taints: impl Iterator<Item = Self>) -> Option<Self> {
        taints.min_by_key(|taint| taint.cause == Cause::Reported)
    }
}

/// Taints, each with the lanes that have it. No lane has two.
pub(super) type Taints = Vec<(Mask, Taint)>;

pub(super) struct WaveShadow {
    /// The undefined lanes of each slot.
    lanes: Table<SlotId, Mask>,
    /// These may still list lanes that have become defined.
    taints: Table<SlotId, Taints>,
    /// How many slots have an undefined lane.
    undefined: usize,
}

impl WaveShadow {
    pub fn new(program: &Program) -> Self {
        Self {
            lanes: program.slots.map(|_| 0),
            taints: program.slots.map(|_| Vec::new()),
            undefined: 0,
        }
    }

    #[inline]
    pub fn is_clean(&self) -> bool {
        self.undefined == 0
    }

    pub fn clear(&mut self) {
        if !self.is_clean() {
            self.lanes.entries_mut().fill(0);
            self.undefined = 0;
        }
    }

    /// Gives the lanes in which a slot is undefined.
    #[inline]
    pub fn lanes(&self, slot: SlotId) -> Mask {
        self.lanes[slot]
    }

    /// Gives the lanes in which any of the values is undefined.
    #[inline]
    pub fn lanes_of(&self, values: &[Value]) -> Mask {
        values.iter().fold(0, |all, value| all | self.lanes[value.slot])
    }

    /// Gives a slot's taints in some lanes.
    pub fn taints(&self, slot: SlotId, mask: Mask) -> Taints {
        let mask = mask & self.lanes[slot];
        let within = self.taints[slot].iter().filter(|(lanes, _)| lanes & mask != 0);
        within.map(|&(lanes, taint)| (lanes & mask, taint)).collect()
    }

    pub fn get(&self, slot: SlotId, lane: usize) -> Option<Taint> {
        let mask = self.lanes[slot] & 1 << lane;
        let taints = if mask == 0 { &[][..] } else { &self.taints[slot] };
        taints.iter().find(|(lanes, _)| lanes & mask != 0).map(|&(_, taint)| taint)
    }

    pub fn by_lane(&self, slot: SlotId) -> [Option<&Taint>; MAX_LANES] {
        let mut all = [None; MAX_LANES];
        for (mask, taint) in self.taints[slot].iter().filter(|_| self.lanes[slot] != 0) {
            lanes(mask & self.lanes[slot]).for_each(|lane| all[lane] = Some(taint));
        }
        all
    }

    /// Makes a slot defined in some lanes.
    #[inline]
    pub fn define(&mut self, slot: SlotId, mask: Mask) {
        let lanes = &mut self.lanes[slot];
        if *lanes != 0 {
            *lanes &= !mask;
            self.undefined -= usize::from(*lanes == 0);
        }
    }

    /// Gives some lanes of a slot new taints. Those of them that get none become defined.
    pub fn set(&mut self, slot: SlotId, mask: Mask, new: impl IntoIterator<Item = (Mask, Taint)>) {
        self.define(slot, mask);
        let kept = self.lanes[slot];
        let taints = &mut self.taints[slot];
        taints.retain_mut(|(lanes, _)| {
            *lanes &= kept;
            *lanes != 0
        });
        for (lanes, taint) in new {
            self.lanes[slot] |= lanes;
            match taints.last_mut().filter(|(_, last)| *last == taint) {
                Some((last, _)) => *last |= lanes,
                None => taints.push((lanes, taint)),
            }
        }
        self.undefined += usize::from(kept == 0 && self.lanes[slot] != 0);
    }

    /// Follows a copy in some lanes, by an instruction on this line.
    #[inline]
    pub fn copy(&mut self, to: SlotId, from: SlotId, mask: Mask, line: LineId) {
        if self.lanes[from] & mask == 0 {
            self.define(to, mask)
        } else {
            self.copy_taints(to, from, mask, line)
        }
    }

    #[inline(never)]
    fn copy_taints(&mut self, to: SlotId, from: SlotId, mask: Mask, line: LineId) {
        let taints = self.taints(from, mask).into_iter();
        self.set(to, mask, taints.map(|(lanes, taint)| (lanes, taint.seen_on(line))));
    }
}
