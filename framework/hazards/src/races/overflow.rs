//! The reads and atomics for which a cell's two stamps had no room.
//!
//! Two stamps are enough while barriers order whole waves. A fence that only some lanes run can
//! order those two and leave out a third, so in such a program each cell also has a list of the
//! rest.

use std::cell::Cell;

use vklab_interpreter::{Mask, lanes};

use super::order::HappensBefore;
use super::stamp::{Stamp, StampKind};

/// These bound the memory and the time that one region takes. Past them a race can be missed, but
/// not invented.
const MAX_ENTRIES: usize = 1 << 18;
const MAX_LOOKS: u64 = 1 << 22;

/// The accesses to a cell that some lanes of a wave made together.
struct Entry {
    cell: usize,
    kind: StampKind,
    /// The stamp that the wave's first lane would have.
    first: Stamp,
    lanes: Mask,
    /// The index of the cell's previous entry.
    next: Option<u32>,
}

/// For each cell of one region, a linked list of the reads and atomics beyond its two stamps.
pub(super) struct OverflowLists {
    /// The index of each cell's newest entry plus one, or 0 if the cell has none.
    newest: Vec<u32>,
    entries: Vec<Entry>,
    /// How much searching has been done, which `MAX_LOOKS` bounds.
    looks: Cell<u64>,
}

impl OverflowLists {
    pub fn new(cells: usize) -> Self {
        Self { newest: vec![0; cells], entries: Vec::new(), looks: Cell::new(0) }
    }

    pub fn clear(&mut self) {
        self.entries.drain(..).for_each(|entry| self.newest[entry.cell] = 0);
    }

    /// Drops a cell's list. A write has been checked against it, and now stands for those accesses.
    #[inline]
    pub fn forget(&mut self, cell: usize) {
        if self.has(cell) {
            self.newest[cell] = 0;
        }
    }

    #[inline]
    pub fn has(&self, cell: usize) -> bool {
        !self.entries.is_empty() && self.newest[cell] != 0 && self.looks.get() < MAX_LOOKS
    }

    pub fn add(&mut self, cell: usize, kind: StampKind, access: Stamp, order: &HappensBefore) {
        let lane = order.lane_of(access.invocation);
        let first = Stamp { invocation: access.invocation - lane, ..access };
        let next = self.newest[cell].checked_sub(1);
        let newest = next.map(|index| &mut self.entries[index as usize]);
        if let Some(entry) = newest.filter(|entry| entry.first == first) {
            entry.lanes |= 1 << lane;
        } else if self.entries.len() < MAX_ENTRIES {
            self.entries.push(Entry { cell, kind, first, lanes: 1 << lane, next });
            self.newest[cell] = self.entries.len() as u32;
        }
    }

    /// Returns the newest of a cell's accesses for which `is_hazard` holds. It skips an entry whose
    /// whole workgroup `is_ordered`.
    pub fn find(
        &self,
        cell: usize,
        is_ordered: impl Fn(Stamp) -> bool,
        is_hazard: impl Fn(StampKind, Stamp) -> bool,
    ) -> Option<(StampKind, Stamp)> {
        let entry_at = |index: Option<u32>| index.map(|index| &self.entries[index as usize]);
        let newest = entry_at(self.newest[cell].checked_sub(1)).filter(|_| self.has(cell));
        std::iter::successors(newest, |entry| entry_at(entry.next)).find_map(|entry| {
            let mask = if is_ordered(entry.first) { 0 } else { entry.lanes };
            self.looks.set(self.looks.get() + 1 + u64::from(mask.count_ones()));
            let of_lane =
                |lane| Stamp { invocation: entry.first.invocation + lane as u32, ..entry.first };
            let stamp = lanes(mask).map(of_lane).find(|&stamp| is_hazard(entry.kind, stamp));
            stamp.map(|stamp| (entry.kind, stamp))
        })
    }
}
