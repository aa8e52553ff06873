//! The reads and atomics for which a cell's two stamps had no room.
//!
//! Two stamps are enough while barriers order whole waves. A fence that only some lanes run can
//! order those two and leave out a third, so in such a program each cell also has a list of the rest.

use std::cell::Cell;

use vklab_interpreter::{Mask, lanes};

use super::order::{Order, Stamp};
use super::shadow::Kind;

/// These bound the memory and the time of one region. Past them a race can be missed, but not invented.
const MAX_ENTRIES: usize = 1 << 18;
const MAX_LOOKS: u64 = 1 << 22;

/// The accesses to a cell that some lanes of a wave made together.
struct Entry {
    cell: usize,
    kind: Kind,
    /// It is the stamp of the wave's first lane.
    first: Stamp,
    lanes: Mask,
    /// It is the place of the cell's entry before this one.
    next: Option<u32>,
}

pub(super) struct Crowds {
    /// This has the place of each cell's newest entry, plus one.
    newest: Vec<u32>,
    entries: Vec<Entry>,
    looks: Cell<u64>,
}

impl Crowds {
    pub fn new(cells: usize) -> Self {
        Self { newest: vec![0; cells], entries: Vec::new(), looks: Cell::new(0) }
    }

    pub fn clear(&mut self) {
        self.entries.drain(..).for_each(|entry| self.newest[entry.cell] = 0);
    }

    /// A write has been judged against a cell's accesses, and now stands for them.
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

    pub fn add(&mut self, cell: usize, kind: Kind, access: Stamp, order: &Order) {
        let lane = order.lane_of(access.who);
        let first = Stamp { who: access.who - lane, ..access };
        let next = self.newest[cell].checked_sub(1);
        let newest = next.map(|place| &mut self.entries[place as usize]);
        if let Some(entry) = newest.filter(|entry| entry.first == first) {
            entry.lanes |= 1 << lane;
        } else if self.entries.len() < MAX_ENTRIES {
            self.entries.push(Entry { cell, kind, first, lanes: 1 << lane, next });
            self.newest[cell] = self.entries.len() as u32;
        }
    }

    /// Gives the newest of a cell's accesses that `is_hazard` picks. It is not asked about those of
    /// a workgroup that `is_ordered` as a whole.
    pub fn find(
        &self,
        cell: usize,
        is_ordered: impl Fn(Stamp) -> bool,
        is_hazard: impl Fn(Kind, Stamp) -> bool,
    ) -> Option<(Kind, Stamp)> {
        let entry_at = |place: Option<u32>| place.map(|place| &self.entries[place as usize]);
        let newest = entry_at(self.newest[cell].checked_sub(1)).filter(|_| self.has(cell));
        std::iter::successors(newest, |entry| entry_at(entry.next)).find_map(|entry| {
            let mask = if is_ordered(entry.first) { 0 } else { entry.lanes };
            self.looks.set(self.looks.get() + 1 + u64::from(mask.count_ones()));
            let of_lane = |lane| Stamp { who: entry.first.who + lane as u32, ..entry.first };
            let stamp = lanes(mask).map(of_lane).find(|&stamp| is_hazard(entry.kind, stamp));
            stamp.map(|stamp| (entry.kind, stamp))
        })
    }
}
