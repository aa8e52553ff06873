//! For each cell of memory, the accesses that a later one could race with: the last write, and two
//! reads and two atomics by different invocations. Where two may not be enough, [`Crowds`] has the rest.

use std::ops::Range;

use vklab_interpreter::{Mask, Row, lanes};
use vklab_ir::{AccessId, Id, MemoryClass};

use super::crowd::Crowds;
use super::order::{Order, Stamp};

/// Plain words, so that the system provides zeroed pages only where they are used.
type Packed = [u32; 3];

fn unpack([who, time, site]: Packed) -> Stamp {
    Stamp { who, time, site: AccessId::new(site as usize) }
}

fn pack(Stamp { who, time, site }: Stamp) -> Packed {
    [who, time, site.index() as u32]
}

/// The most reads that wait to be stamped.
const MAX_DEFERRED: usize = 1024;

/// A read of one cell by each of some lanes.
#[derive(Clone, Copy)]
pub(super) struct Reads<Offsets> {
    /// Added to each offset.
    pub start: usize,
    pub offsets: Offsets,
    pub mask: Mask,
    /// Of lane 0.
    pub first: Stamp,
}

/// What one workgroup has written of its shared memory.
#[derive(Clone, Copy, Default)]
struct Filling {
    /// The workgroup's first invocation.
    base: u32,
    cells: usize,
    /// The time of the last write.
    until: u32,
}

pub(super) struct Shadow {
    pub class: MemoryClass,
    /// Some atomic's scope does not reach all who can access the memory, so two atomics can race.
    has_narrow_atomics: bool,
    shift: u32,
    cells: usize,
    writes: Vec<Packed>,
    /// These two are empty until they are needed.
    reads: Vec<[Packed; 2]>,
    atomics: Vec<[Packed; 2]>,
    crowds: Option<Crowds>,
    /// No cell from this one on has been written.
    fresh: usize,
    /// Harmless reads of shared memory that are not in `reads` yet, the oldest first. Mostly a barrier
    /// comes before the next write, and they never have to be.
    deferred: Vec<Reads<Row>>,
    filling: Filling,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Read,
    Write,
    Atomic,
}

impl Shadow {
    /// It needs crowds if something can order the accesses of some lanes of a wave and not the rest.
    pub fn new(
        class: MemoryClass,
        bytes: usize,
        granularity: u32,
        has_narrow_atomics: bool,
        needs_crowds: bool,
    ) -> Self {
        let cells = bytes.div_ceil(granularity as usize);
        Self {
            class,
            has_narrow_atomics,
            shift: granularity.ilog2(),
            cells,
            writes: vec![[0; 3]; cells],
            reads: Vec::new(),
            atomics: Vec::new(),
            crowds: needs_crowds.then(|| Crowds::new(cells)),
            fresh: 0,
            deferred: Vec::new(),
            filling: Filling::default(),
        }
    }

    #[inline]
    pub fn cells(&self, byte: usize, size: usize) -> Range<usize> {
        let last = byte.wrapping_add(size).wrapping_sub(1) >> self.shift;
        byte >> self.shift..last.wrapping_add(1)
    }

    /// Nothing that is still to come can race with the accesses to shared memory so far.
    pub fn settle(&mut self) {
        if let Some(crowds) = self.crowds.as_mut().filter(|_| self.class == MemoryClass::Shared) {
            crowds.clear();
        }
    }

    #[inline]
    pub fn crowd(&self, cell: usize) -> Option<&Crowds> {
        self.crowds.as_ref().filter(|crowds| crowds.has(cell))
    }

    /// Comes before the cells of an access are looked at.
    pub fn prepare(&mut self, kind: Kind, order: &Order) {
        self.stamp_deferred(order);
        self.make_table(kind);
    }

    fn make_table(&mut self, kind: Kind) {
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
        if self.class == MemoryClass::Shared { order.base } else { 1 }
    }

    /// Whether the access is plainly harmless. If not, [`earlier`](Self::earlier) tells more.
    #[inline]
    pub fn is_quiet(&self, cell: usize, kind: Kind, me: u32, order: &Order) -> bool {
        let ([who, time, _], floor) = (self.writes[cell], order.floor[self.class as usize]);
        let unwritten = who < self.oldest(order);
        let write_is_quiet = match self.class {
            MemoryClass::Shared if unwritten => kind == Kind::Write,
            MemoryClass::Shared => time < floor || who == me,
            // Even an ordered write matters in a buffer, which must then be coherent.
            MemoryClass::Buffer => unwritten || who == me,
        };
        let settled = |pair: &[Packed; 2]| {
            pair.iter()
                .all(|&read| is_settled(unpack(read), me, self.oldest(order), self.class, order))
        };
        write_is_quiet
            && (kind == Kind::Read || self.reads.get(cell).is_none_or(settled))
            && ((kind == Kind::Atomic && !self.has_narrow_atomics)
                || self.atomics.get(cell).is_none_or(|pair| match self.class {
                    MemoryClass::Shared => settled(pair),
                    MemoryClass::Buffer => pair[0][0] < self.oldest(order),
                }))
            && !(self.can_meet_a_crowd(kind) && self.crowd(cell).is_some())
    }

    /// Says whether an access could race with any of the region's reads or atomics.
    #[inline]
    pub fn can_meet_a_crowd(&self, kind: Kind) -> bool {
        match kind {
            Kind::Write => true,
            Kind::Read => !self.atomics.is_empty(),
            Kind::Atomic => !self.reads.is_empty() || self.has_narrow_atomics,
        }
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

    /// Records the reads that are plainly harmless, and gives the other lanes.
    pub fn read_quietly(&mut self, reads: Reads<&Row>, size: usize, order: &Order) -> Mask {
        if size != 1 << self.shift || order.knows_more || !self.atomics.is_empty() {
            return reads.mask;
        }
        let rest = self.suspects(reads, order);
        let quiet = Reads { mask: reads.mask & !rest, ..reads };
        if self.class == MemoryClass::Buffer {
            self.stamp(quiet, order);
            return rest;
        }
        let is_stale = |last: &Reads<Row>| is_behind_a_barrier(last.first, order);
        if self.deferred.len() == MAX_DEFERRED || self.deferred.last().is_some_and(is_stale) {
            self.stamp_deferred(order);
        }
        let Reads { start, offsets, mask, first } = quiet;
        self.deferred.push(Reads { start, offsets: *offsets, mask, first });
        rest
    }

    /// The lanes whose cell's last write may be a hazard for them, or is missing.
    #[inline]
    fn suspects(&self, Reads { start, offsets, mask, first }: Reads<&Row>, order: &Order) -> Mask {
        let (is_shared, floor) =
            (self.class == MemoryClass::Shared, order.floor[self.class as usize]);
        let Filling { base, cells, until } = self.filling;
        let is_unwritten = !is_shared && self.fresh == 0;
        if is_unwritten || is_shared && base == order.base && cells == self.cells && until < floor {
            return 0;
        }
        lanes(mask).fold(0, |all, lane| {
            let [who, time, _] =
                self.writes[start.wrapping_add(offsets[lane] as usize) >> self.shift];
            let is_old = if is_shared { (who >= order.base) & (time < floor) } else { who == 0 };
            all | Mask::from(!is_old & (who != first.who.wrapping_add(lane as u32))) << lane
        })
    }

    fn stamp_deferred(&mut self, order: &Order) {
        let mut deferred = std::mem::take(&mut self.deferred);
        for &Reads { start, ref offsets, mask, first } in &deferred {
            if !is_behind_a_barrier(first, order) {
                self.stamp(Reads { start, offsets, mask, first }, order);
            }
        }
        deferred.clear();
        self.deferred = deferred;
    }

    fn stamp(&mut self, Reads { start, offsets, mask, first }: Reads<&Row>, order: &Order) {
        self.make_table(Kind::Read);
        let oldest = self.oldest(order);
        for lane in lanes(mask) {
            let me = first.who.wrapping_add(lane as u32);
            let is_covered = |read| is_settled(read, me, oldest, self.class, order);
            let cell = start.wrapping_add(offsets[lane] as usize) >> self.shift;
            let left_over =
                keep(&mut self.reads[cell], Stamp { who: me, ..first }, is_covered, order);
            if let (Some(crowds), Some(read)) = (&mut self.crowds, left_over) {
                crowds.add(cell, Kind::Read, read, order);
            }
        }
    }

    /// Says whether nothing has touched so many of a buffer's words from this byte on.
    #[inline]
    pub fn is_fresh(&self, start: usize, count: usize) -> bool {
        let is_unwritten = |&[who, ..]: &Packed| who == 0;
        self.class == MemoryClass::Buffer
            && self.shift == 2
            && self.reads.is_empty()
            && self.atomics.is_empty()
            && (start / 4 >= self.fresh
                || self.writes[start / 4..][..count].iter().all(is_unwritten))
    }

    /// Records writes of fresh, consecutive words by consecutive invocations. Not reading the cells
    /// first spares the system a page fault for each page.
    pub fn write_fresh(&mut self, start: usize, count: usize, first: Stamp) {
        self.fresh = self.fresh.max(start / 4 + count);
        for (cell, lane) in self.writes[start / 4..][..count].iter_mut().zip(0..) {
            *cell = pack(Stamp { who: first.who.wrapping_add(lane), ..first });
        }
    }

    #[inline]
    pub fn record(&mut self, cell: usize, kind: Kind, access: Stamp, order: &Order) {
        let oldest = self.oldest(order);
        let pair = match kind {
            Kind::Write => {
                self.crowds.iter_mut().for_each(|crowds| crowds.forget(cell));
                self.fresh = self.fresh.max(cell.wrapping_add(1));
                let known = if self.filling.base == order.base { self.filling.cells } else { 0 };
                let cells = known + usize::from(self.writes[cell][0] < order.base);
                self.filling = Filling { base: order.base, cells, until: access.time };
                return self.writes[cell] = pack(access);
            }
            Kind::Read => &mut self.reads[cell],
            Kind::Atomic => &mut self.atomics[cell],
        };
        let is_covered = |stamp| {
            is_settled(stamp, access.who, oldest, self.class, order)
                || (order.knows_more && order.before(stamp, access.who, self.class))
        };
        let left_over = keep(pair, access, is_covered, order);
        if let (Some(crowds), Some(left_over)) = (&mut self.crowds, left_over) {
            crowds.add(cell, kind, left_over, order);
        }
    }
}

/// Whether nothing that is still to come can race with an access to shared memory.
fn is_behind_a_barrier(access: Stamp, order: &Order) -> bool {
    access.who < order.base || access.time < order.floor[MemoryClass::Shared as usize]
}

/// Says whether a stamp is plainly no hazard for `me`. Those below `oldest` count as none.
#[inline]
fn is_settled(stamp: Stamp, me: u32, oldest: u32, class: MemoryClass, order: &Order) -> bool {
    (stamp.who == me)
        | (stamp.who < oldest)
        | ((stamp.who >= order.base) & (stamp.time < order.floor[class as usize]))
}

/// Puts an access among a cell's two stamps, and gives the one of the three that has no room, if it
/// still matters. One that is ordered before the access does not: what follows this follows that.
/// Of three unordered ones, those of different waves stay, since fewer barriers order them.
#[inline]
fn keep(
    pair: &mut [Packed; 2],
    access: Stamp,
    is_covered: impl Fn(Stamp) -> bool,
    order: &Order,
) -> Option<Stamp> {
    let [first, second] = pair.map(unpack);
    let same_wave = |other: u32| order.share_a_wave(first.who, other);
    if is_covered(first) {
        pair[0] = pack(access);
        None
    } else if is_covered(second) {
        pair[1] = pack(access);
        None
    } else if (second.who < order.base) | (same_wave(second.who) & !same_wave(access.who)) {
        pair[1] = pack(access);
        Some(second)
    } else {
        Some(access)
    }
}
