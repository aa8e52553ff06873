//! The vector clocks of an invocation: what is ordered before its next access, what it has
//! released, and what it has yet to acquire.

use vklab_interpreter::Mask;
use vklab_ir::{Fence, MemoryClass, Scope};

use super::clock::{Time, VectorClock};

/// One way in which an ordering can travel. A fence serves the routes that its scope reaches, if
/// its semantics name both classes of memory.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Route {
    /// The accesses that it orders are to this class.
    pub data: MemoryClass,
    /// The atomic that carries it is in this class. A control barrier carries the routes in which
    /// both classes are the same.
    pub flag: MemoryClass,
    pub scope: Scope,
}

/// LDS does not reach beyond its workgroup, so only one route has the device's scope.
pub(super) const ROUTES: [Route; 9] = {
    use MemoryClass::{Buffer, Shared};
    use Scope::{Device, Wave, Workgroup};
    const fn route(data: MemoryClass, flag: MemoryClass, scope: Scope) -> Route {
        Route { data, flag, scope }
    }
    [
        route(Shared, Shared, Wave),
        route(Shared, Shared, Workgroup),
        route(Shared, Buffer, Wave),
        route(Shared, Buffer, Workgroup),
        route(Buffer, Shared, Wave),
        route(Buffer, Shared, Workgroup),
        route(Buffer, Buffer, Wave),
        route(Buffer, Buffer, Workgroup),
        route(Buffer, Buffer, Device),
    ]
};

impl Route {
    pub fn is_served_by(self, fence: Fence) -> bool {
        fence.orders(self.data) && fence.orders(self.flag) && fence.scope >= self.scope
    }
}

/// One invocation's state on one route.
#[derive(Clone, Default, PartialEq, Eq)]
pub(super) struct RouteEnd {
    /// The time of the invocation's last release fence, which covers its own accesses before that.
    /// A control barrier moves those into `released`, and leaves 0 here.
    pub fenced: Time,
    /// The time of its last release fence that also acquired, as GLSL's `memoryBarrier` functions
    /// do.
    pub fully_fenced: Time,
    /// The accesses of other invocations that this one passes on with its releases.
    pub released: VectorClock,
    /// The releases that have reached the invocation. They order its accesses once it acquires.
    pub seen: VectorClock,
}

impl RouteEnd {
    pub fn is_unused(&self) -> bool {
        self.fenced == 0 && self.released.is_empty() && self.seen.is_empty()
    }
}

/// The clocks of those lanes of one wave that have run the same fences and atomics.
#[derive(Clone, Default)]
pub(super) struct LaneClocks {
    pub lanes: Mask,
    /// For each [`MemoryClass`], this has what happens before the lanes' next access, beyond the
    /// barrier epoch.
    pub known: [VectorClock; 2],
    /// There is one end for each of [`ROUTES`].
    pub ends: [RouteEnd; ROUTES.len()],
}

impl LaneClocks {
    pub fn acquire(&mut self, fence: Fence, work: &mut u64) {
        for (route, end) in ROUTES.iter().zip(&self.ends).filter(|(it, _)| it.is_served_by(fence)) {
            self.known[route.data as usize].join(&end.seen, work);
        }
    }

    /// Runs a release fence. `barrier_epoch` covers the accesses to buffers that barriers have
    /// ordered for the whole workgroup.
    pub fn release(
        &mut self,
        fence: Fence,
        now: Time,
        barrier_epoch: &VectorClock,
        work: &mut u64,
    ) {
        let ends = ROUTES.iter().zip(&mut self.ends);
        for (route, end) in ends.filter(|(route, _)| route.is_served_by(fence)) {
            end.fenced = now;
            if fence.acquire {
                end.fully_fenced = now;
            }
            end.released.join(&self.known[route.data as usize], work);
            if route.scope == Scope::Device {
                end.released.join(barrier_epoch, work);
            }
        }
    }
}

/// Returns the entries that hold exactly the lanes of `mask`. It splits those that hold others too.
pub(super) fn split(
    wave: &mut Vec<LaneClocks>,
    mask: Mask,
) -> impl Iterator<Item = &mut LaneClocks> {
    for index in 0..wave.len() {
        let lanes = wave[index].lanes;
        if lanes & mask != 0 && lanes & !mask != 0 {
            wave[index].lanes &= mask;
            wave.push(LaneClocks { lanes: lanes & !mask, ..wave[index].clone() });
        }
    }
    wave.iter_mut().filter(move |entry| entry.lanes & mask != 0)
}

/// Merges neighbouring entries whose clocks have become equal.
pub(super) fn merge(wave: &mut Vec<LaneClocks>) {
    wave.dedup_by(|entry, kept| {
        let is_same = entry.known == kept.known && entry.ends == kept.ends;
        if is_same {
            kept.lanes |= entry.lanes;
        }
        is_same
    });
}
