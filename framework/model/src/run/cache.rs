//! Which level of memory serves each sector. Both caches are first in, first out, so a sector needs
//! only the number of the fill that brought it in.

use super::request::Addresses;
use crate::Profile;
use crate::estimate::kernel::Traffic;

/// The numbers of a sector's fills into L1 and L2. The second is doubled, with 1 added once it is written.
pub(crate) type Fills = [u32; 2];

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

pub(crate) struct Caches {
    l1: Queue,
    l2: Queue,
    sector: u32,
    pub traffic: Traffic,
}

impl Caches {
    pub fn new(profile: &Profile) -> Self {
        let queue = |bytes: u64| Queue {
            next: 1,
            first: 1,
            sectors: (bytes / u64::from(profile.sector)) as u32,
        };
        Self {
            l1: queue(profile.l1),
            l2: queue(profile.l2),
            sector: profile.sector,
            traffic: Traffic::default(),
        }
    }

    pub fn empty(&mut self) {
        self.l2.first = self.l2.next;
    }

    /// Neighbouring workgroups run on different compute units, and so share no L1.
    pub(super) fn start_workgroup(&mut self) {
        self.l1.first = self.l1.next;
    }

    /// Gives the farthest level that the request waits for.
    pub(super) fn load(
        &mut self,
        fills: &mut [Fills],
        addresses: &Addresses,
        is_far: bool,
    ) -> Level {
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
    pub(super) fn store(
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
