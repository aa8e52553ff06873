//! Which earlier accesses happen before an invocation's next one, by the Vulkan memory model.
//!
//! An ordering needs three things: a release by the first invocation after its access, something
//! that carries it to the second, and an acquire there. The carrier is a control barrier
//! ([`barriers`]) or an atomic ([`flags`]). The scopes of both ends must reach the other invocation.

mod barriers;
mod flags;

use vklab_interpreter::{Grid, Invocation, Mask};
use vklab_ir::{AccessId, Fence, MemoryClass, Scope};

use self::flags::Flags;
pub(super) use self::flags::Location;
use super::clock::{Clock, Source, Time};
use super::knowledge::{Knowledge, ROUTES, split};

/// One invocation's access.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Stamp {
    pub who: Invocation,
    pub time: Time,
    pub site: AccessId,
}

pub(super) struct Order {
    pub now: Time,
    /// The first invocation of this workgroup.
    pub base: Invocation,
    /// For each [`MemoryClass`], all of the workgroup's accesses before this time are ordered for all of it.
    pub floor: [Time; 2],
    /// Some invocation knows more than the floor.
    pub knows_more: bool,
    grid: Grid,
    /// What the lanes of each wave know. It is empty while barriers have only raised the floor.
    waves: Vec<Vec<Knowledge>>,
    /// The time of each wave's last access to each class.
    last_accesses: Vec<[Time; 2]>,
    flags: Flags,
}

impl Order {
    pub fn new(grid: Grid) -> Self {
        Self {
            now: 1,
            base: 0,
            floor: [0; 2],
            knows_more: false,
            grid,
            waves: Vec::new(),
            last_accesses: vec![[0; 2]; grid.waves()],
            flags: Flags::default(),
        }
    }

    pub fn start_workgroup(&mut self, first: Invocation) {
        self.base = first;
        self.floor = [0; 2];
        self.knows_more = false;
        self.waves.clear();
        self.last_accesses.fill([0; 2]);
        self.flags.start_workgroup();
    }

    #[inline]
    pub fn note_access(&mut self, wave: usize, class: MemoryClass) {
        self.last_accesses[wave][class as usize] = self.now;
    }

    /// Gives the narrowest scope that holds an earlier invocation and one of this workgroup.
    #[inline]
    pub fn distance(&self, earlier: Invocation, me: Invocation) -> Scope {
        if earlier < self.base {
            Scope::Device
        } else if self.share_a_wave(earlier, me) {
            Scope::Wave
        } else {
            Scope::Workgroup
        }
    }

    #[inline]
    pub fn share_a_wave(&self, a: Invocation, b: Invocation) -> bool {
        ((a ^ b) as usize) < self.grid.width
    }

    /// Says whether an access happens before the next one of `me`.
    pub fn before(&self, access: Stamp, me: Invocation, class: MemoryClass) -> bool {
        access.who == me
            || (access.who >= self.base && access.time < self.floor[class as usize])
            || self
                .knowledge(me)
                .is_some_and(|it| self.covers(&it.known[class as usize], access, class))
    }

    /// Says whether all that an access's workgroup did up to it happens before the next access of `me`.
    pub fn workgroup_before(&self, access: Stamp, me: Invocation, class: MemoryClass) -> bool {
        let source = Source::Workgroup(self.workgroup_of(access.who));
        let known = self.knowledge(me).map_or(0, |it| it.known[class as usize].time(source, 0));
        access.time < known || (access.who >= self.base && access.time < self.floor[class as usize])
    }

    #[inline]
    pub fn lane_of(&self, who: Invocation) -> u32 {
        who & (self.grid.width as u32 - 1)
    }

    fn workgroup_of(&self, who: Invocation) -> Invocation {
        who - who % self.grid.lanes() as u32
    }

    /// Says whether a release of an access has reached `me`, which only has to acquire it.
    pub fn lacks_only_acquire(&self, access: Stamp, me: Invocation, class: MemoryClass) -> bool {
        self.seen(me, class).any(|seen| self.covers(seen, access, class))
    }

    /// Some lanes of a wave have run a memory barrier.
    pub fn fence(&mut self, wave: usize, mask: Mask, fence: Fence) {
        self.tick();
        if fence.acquire {
            self.acquire(wave, mask, fence);
        }
        if fence.release {
            self.release(wave, mask, fence);
        }
    }

    fn acquire(&mut self, wave: usize, mask: Mask, fence: Fence) {
        self.track_lanes();
        let mut work = 0;
        for entry in split(&mut self.waves[wave], mask) {
            entry.acquire(fence, &mut work);
            self.knows_more |= entry.known.iter().any(|known| !known.is_empty());
        }
        self.flags.charge(work);
    }

    fn release(&mut self, wave: usize, mask: Mask, fence: Fence) {
        self.track_lanes();
        let floor = self.floor_of_buffers();
        let mut work = 0;
        for entry in split(&mut self.waves[wave], mask) {
            entry.release(fence, self.now, &floor, &mut work);
        }
        self.flags.charge(work);
        self.note_release(fence);
    }

    fn floor_of_buffers(&self) -> Clock {
        Clock::of(Source::Workgroup(self.base), self.floor[MemoryClass::Buffer as usize])
    }

    fn tick(&mut self) {
        self.now = self.now.saturating_add(1);
    }

    /// From here on, each wave of this workgroup has its knowledge.
    fn track_lanes(&mut self) {
        if self.waves.is_empty() {
            let all =
                |wave| vec![Knowledge { lanes: self.grid.launched(wave), ..Knowledge::default() }];
            self.waves = (0..self.grid.waves()).map(all).collect();
        }
    }

    /// Gives the wave and the lane of an invocation of this workgroup.
    fn place_of(&self, me: Invocation) -> (usize, usize) {
        let index = (me - self.base) as usize;
        (index >> self.grid.width.ilog2(), index & (self.grid.width - 1))
    }

    fn first_of_wave(&self, wave: usize) -> Invocation {
        self.base + (wave * self.grid.width) as Invocation
    }

    fn knowledge(&self, me: Invocation) -> Option<&Knowledge> {
        let (wave, lane) = self.place_of(me);
        self.waves.get(wave)?.iter().find(|entry| entry.lanes >> lane & 1 == 1)
    }

    /// Gives what has reached `me` of the accesses to a class, by each route.
    fn seen(&self, me: Invocation, class: MemoryClass) -> impl Iterator<Item = &Clock> {
        let ends = self.knowledge(me).into_iter().flat_map(|entry| ROUTES.iter().zip(&entry.ends));
        ends.filter(move |(route, _)| route.data == class).map(|(_, end)| &end.seen)
    }

    fn covers(&self, clock: &Clock, access: Stamp, class: MemoryClass) -> bool {
        if clock.is_empty() {
            return false;
        }
        let Stamp { who, time, .. } = access;
        let lane = self.lane_of(who);
        time < clock.time(Source::Workgroup(self.workgroup_of(who)), 0)
            || time < clock.time(Source::Wave(who - lane), lane as usize)
            || (time < clock.everyone && self.guess_released(access, class))
    }
}
