//! For each cell of memory, the accesses that a later one could race with: the last write, and two
//! reads and two atomics by different invocations.

use std::ops::Range;

use vklab_interpreter::{Mask, Row, lanes};
use vklab_ir::{AccessId, Class, Id};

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
    pub class: Class,
    /// Some atomic's scope does not reach all who can access the memory, so two atomics can race.
    has_narrow_atomics: bool,
    shift: u32,
    cells: usize,
    writes: Vec<Packed>,
    /// These two are empty until they are needed.
    reads: Vec<[Packed; 2]>,
    atomics: Vec<[Packed; 2]>,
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
    pub fn new(class: Class, bytes: usize, grain: u32, has_narrow_atomics: bool) -> Self {
        let cells = bytes.div_ceil(grain as usize);
        Self {
            class,
            has_narrow_atomics,
            shift: grain.ilog2(),
            cells,
            writes: vec![[0; 3]; cells],
            reads: Vec::new(),
            atomics: Vec::new(),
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
            && ((kind == Kind::Atomic && !self.has_narrow_atomics)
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

    /// Records the reads that are plainly harmless, and gives the other lanes.
    pub fn read_quietly(&mut self, reads: Reads<&Row>, size: usize, order: &Order) -> Mask {
        if size != 1 << self.shift || order.knows_more || !self.atomics.is_empty() {
            return reads.mask;
        }
        let rest = self.suspects(reads, order);
        let quiet = Reads { mask: reads.mask & !rest, ..reads };
        if self.class == Class::Buffer {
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
        let (is_shared, floor) = (self.class == Class::Shared, order.floor[self.class as usize]);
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
        let (oldest, floor, base) =
            (self.oldest(order), order.floor[self.class as usize], order.base);
        for lane in lanes(mask) {
            let me = first.who.wrapping_add(lane as u32);
            let is_covered = |read: Stamp| {
                (read.who == me) | (read.who < oldest) | ((read.who >= base) & (read.time < floor))
            };
            let pair = &mut self.reads[start.wrapping_add(offsets[lane] as usize) >> self.shift];
            if let Some(slot) = slot_for(me, pair.map(unpack), is_covered, order) {
                pair[slot] = pack(Stamp { who: me, ..first });
            }
        }
    }

    /// Says whether nothing has touched a buffer's words from this byte on.
    #[inline]
    pub fn is_fresh(&self, start: usize) -> bool {
        self.class == Class::Buffer
            && self.shift == 2
            && start / 4 >= self.fresh
            && self.reads.is_empty()
            && self.atomics.is_empty()
    }

    /// Records writes of fresh, consecutive words by consecutive invocations. Not reading the cells
    /// first spares the system a page fault for each page.
    pub fn write_fresh(&mut self, start: usize, count: usize, first: Stamp) {
        self.fresh = start / 4 + count;
        for (cell, lane) in self.writes[start / 4..][..count].iter_mut().zip(0..) {
            *cell = pack(Stamp { who: first.who.wrapping_add(lane), ..first });
        }
    }

    #[inline]
    pub fn record(&mut self, cell: usize, kind: Kind, access: Stamp, order: &Order) {
        let [first, second] = match kind {
            Kind::Write => {
                self.fresh = self.fresh.max(cell.wrapping_add(1));
                let known = if self.filling.base == order.base { self.filling.cells } else { 0 };
                let cells = known + usize::from(self.writes[cell][0] < order.base);
                self.filling = Filling { base: order.base, cells, until: access.time };
                return self.writes[cell] = pack(access);
            }
            Kind::Read => self.reads[cell].map(unpack),
            Kind::Atomic => self.atomics[cell].map(unpack),
        };
        let is_covered = |stamp| {
            self.is_settled(stamp, access.who, order)
                || (order.knows_more && order.before(stamp, access.who, self.class))
        };
        let Some(slot) = slot_for(access.who, [first, second], is_covered, order) else { return };
        (if kind == Kind::Read { &mut self.reads } else { &mut self.atomics })[cell][slot] =
            pack(access);
    }
}

/// Whether nothing that is still to come can race with an access to shared memory.
fn is_behind_a_barrier(access: Stamp, order: &Order) -> bool {
    access.who < order.base || access.time < order.floor[Class::Shared as usize]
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
    let same_wave = |other: u32| order.share_a_wave(first.who, other);
    if is_covered(first) {
        return Some(0);
    }
    (is_covered(second) | (second.who < order.base) | (same_wave(second.who) & !same_wave(me)))
        .then_some(1)
}
