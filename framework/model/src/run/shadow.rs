//! For each cell of memory, the accesses that a later one could race with: the last write, and two
//! reads and two atomics by different invocations.

use std::ops::RangeInclusive;

use super::order::{Order, Stamp};
use crate::program::Class;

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
                || self.atomics.get(cell).is_none_or(|pair| pair[0][0] < self.oldest(order)))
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

    /// An access that is ordered before this one need not be kept: what follows this follows it. Of
    /// more than two unordered ones, those of different waves are kept, since fewer barriers order them.
    #[inline]
    pub fn record(&mut self, cell: usize, kind: Kind, access: Stamp, order: &Order) {
        let [first, second] = match kind {
            Kind::Write => return self.writes[cell] = pack(access),
            Kind::Read => self.reads[cell].map(unpack),
            Kind::Atomic => self.atomics[cell].map(unpack),
        };
        let is_covered = |stamp| {
            self.is_settled(stamp, access.who, order)
                || (order.is_fine && order.before(stamp, access.who, self.class))
        };
        let same_wave = |a: u32, b: u32| (a ^ b) >> order.wave_shift == 0;
        let slot = if is_covered(first) {
            0
        } else if is_covered(second)
            || second.who < order.base
            || (same_wave(first.who, second.who) && !same_wave(first.who, access.who))
        {
            1
        } else {
            return;
        };
        (if kind == Kind::Read { &mut self.reads } else { &mut self.atomics })[cell][slot] =
            pack(access);
    }
}
