//! For each cell of memory, the accesses that a later one could race with: the last write, and two
//! reads and two atomics by different invocations.

use std::ops::RangeInclusive;

use super::order::{Order, Stamp};
use crate::program::Class;
use crate::registers::{Mask, Row, lanes};

/// Plain words, so that the system provides zeroed pages only where they are used.
type Packed = [u32; 3];

fn unpack([who, time, site]: Packed) -> Stamp {
    Stamp { who, time, site }
}

fn pack(Stamp { who, time, site }: Stamp) -> Packed {
    [who, time, site]
}

pub(super) struct Shadow {
    pub class: Class,
    shift: u32,
    cells: usize,
    writes: Vec<Packed>,
    /// These two are empty until they are needed.
    reads: Vec<[Packed; 2]>,
    atomics: Vec<[Packed; 2]>,
    /// No cell from this one on has been written.
    fresh: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Read,
    Write,
    Atomic,
}

impl Shadow {
    pub fn new(class: Class, bytes: usize, grain: u32) -> Self {
        let cells = bytes.div_ceil(grain as usize);
        Self {
            class,
            shift: grain.ilog2(),
            cells,
            writes: vec![[0; 3]; cells],
            reads: Vec::new(),
            atomics: Vec::new(),
            fresh: 0,
        }
    }

    #[inline]
    pub fn cells(&self, byte: usize, size: usize) -> RangeInclusive<usize> {
        byte >> self.shift..=byte.wrapping_add(size).wrapping_sub(1) >> self.shift
    }

    pub fn prepare(&mut self, kind: Kind) {
        let table = match kind {
            Kind::Read => &mut self.reads,
            Kind::Atomic => &mut self.atomics,
            Kind::Write => return,
        };
        if table.is_empty() {
            *table = vec![[[0; 3]; 2]; self.cells];
        }
    }

    /// Stamps of lower invocations count as none: each workgroup has new shared memory.
    #[inline]
    fn oldest(&self, order: &Order) -> u32 {
        if self.class == Class::Shared { order.base } else { 1 }
    }

    /// Whether the access is plainly harmless. If not, [`earlier`](Self::earlier) tells more.
    #[inline]
    pub fn is_quiet(&self, cell: usize, kind: Kind, me: u32, order: &Order) -> bool {
        let ([who, time, _], floor) = (self.writes[cell], order.floor[self.class as usize]);
        let unwritten = who < self.oldest(order);
        let write_is_quiet = match self.class {
            Class::Shared if unwritten => kind == Kind::Write,
            Class::Shared => time < floor || who == me,
            // Even an ordered write matters in a buffer, which must then be coherent.
            Class::Buffer => unwritten || who == me,
        };
        let settled =
            |pair: &[Packed; 2]| pair.iter().all(|&read| self.is_settled(unpack(read), me, order));
        write_is_quiet
            && (kind == Kind::Read || self.reads.get(cell).is_none_or(settled))
            && (kind == Kind::Atomic
                || self.atomics.get(cell).is_none_or(|pair| match self.class {
                    Class::Shared => settled(pair),
                    Class::Buffer => pair[0][0] < self.oldest(order),
                }))
    }

    #[inline]
    fn is_settled(&self, stamp: Stamp, me: u32, order: &Order) -> bool {
        stamp.who == me
            || stamp.who < self.oldest(order)
            || (stamp.who >= order.base && stamp.time < order.floor[self.class as usize])
    }

    /// The cell's accesses of every kind, by anyone.
    pub fn earlier(
        &self,
        cell: usize,
        order: &Order,
    ) -> impl Iterator<Item = (Kind, Stamp)> + Clone + use<> {
        let pair = |table: &[[Packed; 2]], kind| {
            table.get(cell).copied().unwrap_or_default().map(|stamp| (kind, unpack(stamp)))
        };
        let all = [(Kind::Write, unpack(self.writes[cell]))]
            .into_iter()
            .chain(pair(&self.reads, Kind::Read))
            .chain(pair(&self.atomics, Kind::Atomic));
        let oldest = self.oldest(order);
        all.filter(move |(_, stamp)| stamp.who >= oldest)
    }

    /// Records reads of one cell each, by the lanes from the invocation `first.who`. Gives the lanes
    /// whose reads are not plainly harmless, which it leaves alone. This is the model's hottest loop.
    pub fn read_quietly(
        &mut self,
        start: usize,
        size: usize,
        offsets: &Row,
        mask: Mask,
        first: Stamp,
        order: &Order,
    ) -> Mask {
        if size != 1 << self.shift || order.is_fine || !self.atomics.is_empty() {
            return mask;
        }
        let (oldest, floor, base) =
            (self.oldest(order), order.floor[self.class as usize], order.base);
        let (is_shared, shift, mut rest) = (self.class == Class::Shared, self.shift, 0);
        let (writes, reads) = (&self.writes[..], &mut self.reads[..]);
        for lane in lanes(mask) {
            let (cell, me) = (
                start.wrapping_add(offsets[lane] as usize) >> shift,
                first.who.wrapping_add(lane as u32),
            );
            let [who, time, _] = writes[cell];
            if who != me && !(if is_shared { who >= base && time < floor } else { who == 0 }) {
                rest |= 1 << lane;
                continue;
            }
            let is_covered = |read: Stamp| {
                (read.who == me) | (read.who < oldest) | ((read.who >= base) & (read.time < floor))
            };
            let pair = &mut reads[cell];
            if let Some(slot) = slot_for(me, [unpack(pair[0]), unpack(pair[1])], is_covered, order)
            {
                pair[slot] = [me, first.time, first.site];
            }
        }
        rest
    }

    /// Records writes of consecutive words by consecutive invocations, if nothing has touched any
    /// of them. Not reading the cells first spares the system a page fault for each page.
    pub fn write_fresh(&mut self, start: usize, count: usize, first: Stamp) -> bool {
        let is_fresh = self.shift == 2
            && start / 4 >= self.fresh
            && self.reads.is_empty()
            && self.atomics.is_empty();
        if is_fresh {
            self.fresh = start / 4 + count;
            let cells = self.writes[start / 4..][..count].iter_mut().zip(0..);
            cells.for_each(|(cell, lane)| {
                *cell = [first.who.wrapping_add(lane), first.time, first.site]
            });
        }
        is_fresh
    }

    #[inline]
    pub fn record(&mut self, cell: usize, kind: Kind, access: Stamp, order: &Order) {
        let [first, second] = match kind {
            Kind::Write => {
                self.fresh = self.fresh.max(cell.wrapping_add(1));
                return self.writes[cell] = pack(access);
            }
            Kind::Read => self.reads[cell].map(unpack),
            Kind::Atomic => self.atomics[cell].map(unpack),
        };
        let is_covered = |stamp| {
            self.is_settled(stamp, access.who, order)
                || (order.is_fine && order.before(stamp, access.who, self.class))
        };
        let Some(slot) = slot_for(access.who, [first, second], is_covered, order) else { return };
        (if kind == Kind::Read { &mut self.reads } else { &mut self.atomics })[cell][slot] =
            pack(access);
    }
}

/// Which of a cell's two stamps an access by `me` replaces, if any. One that is ordered before it need
/// not be kept: what follows this follows that. Of three unordered ones, those of different waves
/// are kept, since fewer barriers order them.
#[inline]
fn slot_for(
    me: u32,
    [first, second]: [Stamp; 2],
    is_covered: impl Fn(Stamp) -> bool,
    order: &Order,
) -> Option<usize> {
    let same_wave = |other: u32| (first.who ^ other).wrapping_shr(order.wave_shift) == 0;
    if is_covered(first) {
        return Some(0);
    }
    (is_covered(second) | (second.who < order.base) | (same_wave(second.who) & !same_wave(me)))
        .then_some(1)
}
