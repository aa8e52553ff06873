//! What an invocation may rely on, what it has released, and what it has yet to acquire.

use vklab_interpreter::Mask;
use vklab_ir::{Fence, MemoryClass, Scope};

use super::clock::{Clock, Time};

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

/// One invocation's end of a route.
#[derive(Clone, Default, PartialEq, Eq)]
pub(super) struct End {
    /// The time of its last release fence, which covers its own accesses before that. A control
    /// barrier moves those into `released`, and leaves 0 here.
    pub fenced: Time,
    /// The same, of the last one that also acquired, as GLSL's `memoryBarrier` functions do.
    pub fully_fenced: Time,
    /// The accesses of others that it releases too.
    pub released: Clock,
    /// What has reached it, and will be known once it acquires.
    pub seen: Clock,
}

impl End {
    pub fn is_unused(&self) -> bool {
        self.fenced == 0 && self.released.is_empty() && self.seen.is_empty()
    }
}

/// Lanes of one wave that have run the same fences and atomics, and so know the same.
#[derive(Clone, Default)]
pub(super) struct Knowledge {
    pub lanes: Mask,
    /// For each [`MemoryClass`], this has what happens before their next access, beside the floor.
    pub known: [Clock; 2],
    /// There is one for each of [`ROUTES`].
    pub ends: [End; ROUTES.len()],
}

impl Knowledge {
    pub fn acquire(&mut self, fence: Fence, work: &mut u64) {
        for (route, end) in ROUTES.iter().zip(&self.ends).filter(|(it, _)| it.is_served_by(fence)) {
            self.known[route.data as usize].join(&end.seen, work);
        }
    }

    /// `floor` covers what the whole workgroup knows of its accesses to buffers.
    pub fn release(&mut self, fence: Fence, now: Time, floor: &Clock, work: &mut u64) {
        let ends = ROUTES.iter().zip(&mut self.ends);
        for (route, end) in ends.filter(|(route, _)| route.is_served_by(fence)) {
            end.fenced = now;
            if fence.acquire {
                end.fully_fenced = now;
            }
            end.released.join(&self.known[route.data as usize], work);
            if route.scope == Scope::Device {
                end.released.join(floor, work);
            }
        }
    }
}

/// Gives the entries that hold exactly the lanes of `mask`. It splits those that hold others too.
pub(super) fn split(wave: &mut Vec<Knowledge>, mask: Mask) -> impl Iterator<Item = &mut Knowledge> {
    for place in 0..wave.len() {
        let lanes = wave[place].lanes;
        if lanes & mask != 0 && lanes & !mask != 0 {
            wave[place].lanes &= mask;
            wave.push(Knowledge { lanes: lanes & !mask, ..wave[place].clone() });
        }
    }
    wave.iter_mut().filter(move |entry| entry.lanes & mask != 0)
}

/// Makes one entry of those that have come to know the same.
pub(super) fn merge(wave: &mut Vec<Knowledge>) {
    wave.dedup_by(|entry, kept| {
        let is_same = entry.known == kept.known && entry.ends == kept.ends;
        if is_same {
            kept.lanes |= entry.lanes;
        }
        is_same
    });
}
