//! Which lanes and bits of a wave's values and cells are undefined, and why.

use std::cell::Cell;

use vklab_interpreter::{Mask, lanes};
use vklab_ir::{LineId, MAX_LANES, SlotId, Table, Value};

use super::taint::Taint;

/// Taints, each with the lanes that have it. No lane has two.
pub(super) type Taints = Vec<(Mask, Taint)>;

/// The undefined bits of the lanes that have any. Those above a scalar's own mean nothing.
#[derive(Clone)]
pub(super) enum UndefinedBits {
    Same(u64),
    ByLane(Box<[u64; MAX_LANES]>),
}

impl UndefinedBits {
    pub const ALL: Self = Self::Same(u64::MAX);

    /// Takes the bits of each of some lanes, of which there must be one at least.
    pub fn of(mask: Mask, bits: &[u64; MAX_LANES]) -> Self {
        let first = bits[mask.trailing_zeros() as usize];
        match lanes(mask).all(|lane| bits[lane] == first) {
            true => Self::Same(first),
            false => Self::ByLane(Box::new(*bits)),
        }
    }

    #[inline]
    pub fn get(&self, lane: usize) -> u64 {
        match self {
            Self::Same(bits) => *bits,
            Self::ByLane(bits) => bits[lane],
        }
    }
}

/// Which bits of a slot are undefined, and why.
struct Details {
    bits: UndefinedBits,
    /// These may still list lanes that have become defined.
    taints: Taints,
}

/// The undefined lanes and bits of every slot of one wave.
pub(super) struct WaveShadow<'a> {
    /// The undefined lanes of each slot.
    lanes: &'a Table<SlotId, Cell<Mask>>,
    details: Table<SlotId, Details>,
    /// How many slots have an undefined lane.
    undefined: usize,
    /// An empty vector, which is kept to save an allocation.
    spare: Taints,
}

impl<'a> WaveShadow<'a> {
    pub fn new(lanes: &'a Table<SlotId, Cell<Mask>>) -> Self {
        Self {
            lanes,
            details: lanes.map(|_| Details { bits: UndefinedBits::ALL, taints: Vec::new() }),
            undefined: 0,
            spare: Vec::new(),
        }
    }

    #[inline]
    pub fn is_clean(&self) -> bool {
        self.undefined == 0
    }

    pub fn clear(&mut self) {
        if !self.is_clean() {
            self.lanes.entries().iter().for_each(|lanes| lanes.set(0));
            self.undefined = 0;
        }
    }

    /// Returns the lanes in which a slot is undefined.
    #[inline]
    pub fn lanes(&self, slot: SlotId) -> Mask {
        self.lanes[slot].get()
    }

    /// Returns the lanes in which any of the values is undefined.
    #[inline]
    pub fn lanes_of(&self, values: &[Value]) -> Mask {
        values.iter().fold(0, |all, value| all | self.lanes(value.slot))
    }

    pub fn bits(&self, slot: SlotId) -> &UndefinedBits {
        &self.details[slot].bits
    }

    /// Returns a value's undefined bits in one lane.
    #[inline]
    pub fn bits_in(&self, value: Value, lane: usize) -> u64 {
        let is_undefined = self.lanes(value.slot) >> lane & 1 == 1;
        if is_undefined { self.bits(value.slot).get(lane) & value.scalar.mask() } else { 0 }
    }

    /// Returns a slot's taints in some lanes.
    #[inline]
    pub fn taints(&self, slot: SlotId, mask: Mask) -> impl Iterator<Item = (Mask, &Taint)> {
        let mask = mask & self.lanes(slot);
        let all = self.details[slot].taints.iter().map(move |(lanes, taint)| (lanes & mask, taint));
        all.filter(|(lanes, _)| *lanes != 0)
    }

    /// Returns the taint for another lane, or for memory, that takes one lane's value.
    pub fn taken_from(&self, slot: SlotId, lane: usize) -> Option<Taint> {
        self.taints(slot, 1 << lane).next().map(|(_, taint)| taint.taken_from(lane))
    }

    /// Makes a slot defined in some lanes.
    #[inline]
    pub fn define(&mut self, slot: SlotId, mask: Mask) {
        let lanes = &self.lanes[slot];
        if lanes.get() != 0 {
            lanes.set(lanes.get() & !mask);
            self.undefined -= usize::from(lanes.get() == 0);
        }
    }

    /// Sets the taints and the undefined bits of some lanes of a slot. Lanes that get no taint
    /// become defined.
    pub fn set(
        &mut self,
        slot: SlotId,
        mask: Mask,
        bits: UndefinedBits,
        new: impl IntoIterator<Item = (Mask, Taint)>,
    ) {
        self.define(slot, mask);
        let kept = self.lanes(slot);
        let details = &mut self.details[slot];
        details.taints.retain_mut(|(lanes, _)| {
            *lanes &= kept;
            *lanes != 0
        });
        let mut added = 0;
        for (lanes, taint) in new {
            added |= lanes;
            // Lanes with one taint mostly come together, or alternate with one other.
            match details.taints.iter_mut().rev().take(2).find(|(_, known)| *known == taint) {
                Some((known, _)) => *known |= lanes,
                None => details.taints.push((lanes, taint)),
            }
        }
        if added == 0 {
            return;
        }
        match (&details.bits, bits) {
            (_, bits) if kept == 0 => details.bits = bits,
            (UndefinedBits::Same(old), UndefinedBits::Same(new)) if *old == new => {}
            (old, new) => {
                let of_lane =
                    |lane: usize| if added >> lane & 1 == 1 { &new } else { old }.get(lane);
                details.bits = UndefinedBits::ByLane(Box::new(std::array::from_fn(of_lane)));
            }
        }
        self.lanes[slot].set(kept | added);
        self.undefined += usize::from(kept == 0);
    }

    /// Makes some lanes of a slot wholly undefined, for one cause.
    pub fn taint(&mut self, slot: SlotId, mask: Mask, taint: Taint) {
        if mask != 0 {
            self.set(slot, mask, UndefinedBits::ALL, [(mask, taint)]);
        }
    }

    /// Writes the lanes `mask` of a slot on a line. Each of `sources` is a slot with the lanes in
    /// which it passes on its taint. A lane takes the first that still needs a finding.
    pub fn inherit(
        &mut self,
        slot: SlotId,
        mask: Mask,
        bits: UndefinedBits,
        sources: &[(SlotId, Mask)],
        line: LineId,
    ) {
        let mut new = std::mem::take(&mut self.spare);
        let mut left = mask;
        for takes_reported in [false, true] {
            for &(source, lanes) in sources.iter().filter(|(_, lanes)| *lanes != 0) {
                for (lanes, taint) in self.taints(source, lanes & left) {
                    if taint.is_reported() == takes_reported {
                        new.push((lanes, taint.seen_on(line)));
                        left &= !lanes;
                    }
                }
            }
            if sources.iter().all(|&(source, lanes)| self.lanes(source) & lanes & left == 0) {
                break;
            }
        }
        self.set(slot, mask, bits, new.drain(..));
        self.spare = new;
    }

    /// Follows a copy in some lanes, by an instruction on this line.
    #[inline]
    pub fn copy(&mut self, to: SlotId, from: SlotId, mask: Mask, line: LineId) {
        if self.lanes(from) & mask == 0 {
            self.define(to, mask)
        } else {
            self.inherit(to, mask, self.bits(from).clone(), &[(from, mask)], line)
        }
    }
}
