//! Which level of memory serves each sector. Both caches are first in, first out, so a sector needs
//! only the number of the fill that brought it in.

use std::cell::Cell;

use vklab_interpreter::{MemoryAccess, Observer, Wave};
use vklab_ir::{AccessKind, MemoryClass};

use super::Context;
use super::request::{Addresses, SectorCounts, bytes_asked};
use crate::Hardware;
use crate::demand::Traffic;

/// The numbers of a sector's fills into L1 and L2. The second is doubled, with 1 added once it is written.
pub type Fills = [u32; 2];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Level {
    L1,
    L2,
    Dram,
    Link,
}

#[derive(Clone, Copy)]
struct Queue {
    /// The number of the next fill.
    next: u32,
    /// Of the first fill since it was emptied.
    first: u32,
    sectors: u32,
}

impl Queue {
    fn holds(&self, fill: u32) -> bool {
        let age = self.next.wrapping_sub(fill).wrapping_sub(1) & u32::MAX >> 1;
        age < self.sectors.min(self.next.wrapping_sub(self.first))
    }

    fn fill(&mut self) -> u32 {
        self.next = self.next.wrapping_add(1);
        self.next.wrapping_sub(1)
    }
}

/// What the caches keep from one dispatch to the next, beside the fills of each buffer.
pub struct CacheState {
    l1: Queue,
    l2: Queue,
    sector: u32,
    traffic: Traffic,
}

impl CacheState {
    pub fn new(hardware: &Hardware) -> Self {
        let queue = |bytes: u64| Queue {
            next: 1,
            first: 1,
            sectors: (bytes / u64::from(hardware.sector)) as u32,
        };
        Self {
            l1: queue(hardware.l1),
            l2: queue(hardware.l2),
            sector: hardware.sector,
            traffic: Traffic::default(),
        }
    }

    pub fn empty(&mut self) {
        self.l2.first = self.l2.next;
    }

    /// Gives the farthest level that the request waits for.
    fn load(&mut self, fills: &mut [Fills], addresses: &Addresses, is_far: bool) -> Level {
        let (mut l1_misses, mut l2_misses) = (0, 0);
        addresses.for_each_sector(self.sector, |sector| {
            let Some([l1, l2]) = fills.get_mut(sector).filter(|fills| !self.l1.holds(fills[0]))
            else {
                return;
            };
            (*l1, l1_misses) = (self.l1.fill(), l1_misses + 1);
            if is_far || !self.l2.holds(*l2 >> 1) {
                l2_misses += 1;
                *l2 = if is_far { *l2 } else { self.l2.fill() << 1 };
            }
        });
        self.traffic.l2 += f64::from(l1_misses * self.sector);
        let beyond = if is_far { &mut self.traffic.link[0] } else { &mut self.traffic.dram };
        *beyond += f64::from(l2_misses * self.sector);
        match (l1_misses, l2_misses) {
            (0, _) => Level::L1,
            (_, 0) => Level::L2,
            _ if is_far => Level::Link,
            _ => Level::Dram,
        }
    }

    /// A store or an atomic goes through to L2 with `bytes`. A sector is written back once for each
    /// stay there.
    fn store(
        &mut self,
        fills: &mut [Fills],
        addresses: &Addresses,
        is_far: bool,
        bytes: u64,
    ) -> Level {
        if is_far {
            self.traffic.link[1] +=
                (addresses.sectors(self.sector) * u64::from(self.sector)) as f64;
            return Level::Link;
        }
        let mut dirtied = 0;
        addresses.for_each_sector(self.sector, |sector| {
            let Some([_, l2]) = fills.get_mut(sector) else { return };
            if !self.l2.holds(*l2 >> 1) {
                *l2 = self.l2.fill() << 1;
            }
            (dirtied, *l2) = (dirtied + (!*l2 & 1), *l2 | 1);
        });
        self.traffic.l2 += bytes as f64;
        self.traffic.dram += f64::from(dirtied * self.sector);
        Level::L2
    }
}

/// A region of memory, as the caches see it.
pub(super) struct CachedRegion<'a> {
    pub fills: &'a mut [Fills],
    /// Accesses to it cross the host link.
    pub is_far: bool,
}

/// Sends each request to a buffer through the caches, and sums the traffic at each level.
pub(super) struct Caches<'a> {
    context: Context<'a>,
    state: &'a mut CacheState,
    regions: Vec<CachedRegion<'a>>,
    /// It leaves here the level that served the last request, for whoever wants its latency.
    served_by: &'a Cell<Level>,
    sectors: SectorCounts,
}

impl<'a> Caches<'a> {
    pub fn new(
        context: Context<'a>,
        state: &'a mut CacheState,
        regions: Vec<CachedRegion<'a>>,
        served_by: &'a Cell<Level>,
    ) -> Self {
        let sectors = SectorCounts::new(context.program, state.sector);
        Self { context, state, regions, served_by, sectors }
    }

    pub fn finish(self) -> Traffic {
        std::mem::take(&mut self.state.traffic)
    }
}

impl Observer for Caches<'_> {
    /// Neighbouring workgroups run on different compute units, and so share no L1.
    fn workgroup_began(&mut self, _turn: u64) {
        self.state.l1.first = self.state.l1.next;
    }

    #[inline]
    fn access(&mut self, wave: &Wave, event: &MemoryAccess) {
        if self.context.class(event.access) != Some(MemoryClass::Buffer) {
            return;
        }
        let state = &mut *self.state;
        let CachedRegion { ref mut fills, is_far } = self.regions[event.view.region];
        for (place, &request) in event.access.requests.iter().enumerate() {
            let addresses = Addresses::of(event, request);
            let asked = bytes_asked(request, wave.active());
            let moved = self.sectors.get(event, place, &addresses) * u64::from(state.sector);
            // L1 hands each lane its own copy, unless the whole wave wants the same.
            state.traffic.l1 +=
                if event.lanes.is_uniform { moved } else { moved.max(asked) } as f64;
            self.served_by.set(match event.access.kind {
                AccessKind::Load => state.load(fills, &addresses, is_far),
                // The rest of a sector that is written in part is read first.
                AccessKind::Store => {
                    state.store(fills, &addresses, is_far, moved + moved.saturating_sub(asked))
                }
                // Lanes that meet in a sector take turns. A compiler merges those with one address.
                AccessKind::Atomic(_) => {
                    let turns = u64::from(addresses.mask.count_ones() * state.sector);
                    state.store(fills, &addresses, is_far, turns)
                }
            });
        }
    }
}
