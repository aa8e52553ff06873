//! Adding an access to the counters and to the caches' traffic.

use vklab_device::Counter;

use super::access::Targets;
use super::request::Addresses;
use super::{Machine, Space};
use crate::program::{AccessKind, Home};
use crate::registers::Mask;

impl Machine<'_> {
    /// `active` also has the lanes that are out of bounds.
    pub(super) fn count(&mut self, site: u32, variable: usize, targets: &Targets, active: Mask) {
        use Counter::*;
        let access = &self.program.accesses[site as usize];
        let has_its_shape = !targets.is_uniform && targets.mask == active;
        let mut shape = self.shapes[site as usize].as_mut().filter(|_| has_its_shape);
        let (view, counts) = (&self.views[variable], &mut self.lines[access.line as usize]);
        let by_kind = |counters: [Counter; 3]| match access.kind {
            AccessKind::Load => counters[0],
            AccessKind::Store => counters[1],
            AccessKind::Atomic { .. } => counters[2],
        };
        for (place, request) in access.requests.iter().enumerate() {
            let (skipped, bytes) = (
                request.bytes.trailing_zeros(),
                u64::from(request.bytes.count_ones() * active.count_ones()),
            );
            let addresses = Addresses {
                offsets: targets.offsets,
                // One lane stands for all that share its address.
                mask: if targets.is_uniform {
                    targets.mask & targets.mask.wrapping_neg()
                } else {
                    targets.mask
                },
                start: view.base as u64 + u64::from(request.offset + skipped),
                span: (request.bytes.ilog2() + 1 - skipped).into(),
                stride: targets.stride,
            };
            let home = self.program.variables[variable].home;
            if let Home::Shared { .. } = home {
                let work_out =
                    || addresses.bank_conflicts(self.profile, access.kind == AccessKind::Load);
                let (extra, worst) =
                    match shape.as_mut().and_then(|shape| shape.bank_conflicts.get_mut(place)) {
                        Some(kept) => *kept.get_or_insert_with(work_out),
                        None => work_out(),
                    };
                counts[by_kind([SharedLoadRequests, SharedStoreRequests, SharedAtomicRequests])] +=
                    1;
                match access.kind {
                    AccessKind::Load => counts[SharedLoadBytes] += bytes,
                    AccessKind::Store => counts[SharedStoreBytes] += bytes,
                    AccessKind::Atomic { .. } => {}
                }
                counts[SharedBankConflicts] += extra;
                counts.raise(WorstBankConflict, worst);
                let lane_bytes =
                    addresses.span.next_multiple_of(4) * u64::from(active.count_ones());
                self.lds_passes += extra + lane_bytes.div_ceil(4 * u64::from(self.profile.banks));
                continue;
            }
            let sectors = addresses.sectors(self.profile.sector);
            let (moved, Space { fills, is_far, .. }) =
                (sectors * u64::from(self.profile.sector), &mut self.spaces[view.space]);
            counts[GlobalBytes] += bytes;
            counts[LinkBytes] += if *is_far { moved } else { 0 };
            // L1 hands each lane its own copy, unless the whole wave wants the same.
            self.caches.traffic.l1 +=
                if targets.is_uniform { moved } else { moved.max(bytes) } as f64;
            self.trace.level = match access.kind {
                AccessKind::Load => self.caches.load(fills, &addresses, *is_far),
                // The rest of a sector that is written in part is read first.
                AccessKind::Store => self.caches.store(
                    fills,
                    &addresses,
                    *is_far,
                    moved + moved.saturating_sub(bytes),
                ),
                // Lanes that meet in a sector take turns. A compiler merges those with one address.
                AccessKind::Atomic { .. } => {
                    let turns = u64::from(addresses.mask.count_ones() * self.profile.sector);
                    self.caches.store(fills, &addresses, *is_far, turns)
                }
            };
            if let Home::Storage(_) = home {
                counts[by_kind([GlobalLoadRequests, GlobalStoreRequests, GlobalAtomicRequests])] +=
                    1;
                counts[by_kind([GlobalLoadBytes, GlobalStoreBytes, GlobalAtomicBytes])] += bytes;
                if !matches!(access.kind, AccessKind::Atomic { .. }) {
                    counts[by_kind([GlobalLoadSectors, GlobalStoreSectors, GlobalStoreSectors])] +=
                        sectors;
                }
            }
        }
    }
}
