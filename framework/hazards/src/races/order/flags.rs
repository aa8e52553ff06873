//! Atomics, which carry releases from the invocation that writes a location to those that read it.

use std::cell::Cell;
use std::collections::HashMap;

use vklab_interpreter::Invocation;
use vklab_ir::{Atomic, Fence, MemoryClass, Scope};

use super::HappensBefore;
use crate::races::clock::{Actor, Time, VectorClock};
use crate::races::lane_clocks::{ROUTES, Route, split};
use crate::races::stamp::Stamp;

/// Once a dispatch's flags have taken this much work, each is taken to carry all earlier accesses
/// that a release in their workgroup has followed. That bounds time and memory, and can hide a race
/// but not invent one.
const MAX_WORK: u64 = 1 << 23;
/// A flag's memory counts as this much work.
const WORK_OF_A_FLAG: u64 = 32;

/// One byte of one region of memory.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(in crate::races) struct Location {
    pub region: usize,
    pub byte: usize,
}

/// What a location carries on one route, for the readers in one instance of its scope.
struct Carried {
    /// The index into [`ROUTES`].
    route: usize,
    /// The first invocation of the wave or the workgroup, or 0 for the device.
    instance: Invocation,
    clock: VectorClock,
}

/// A location that carries releases.
struct Flag {
    number: u32,
    carried: Vec<Carried>,
}

/// The locations through which atomics have carried releases in this dispatch.
#[derive(Default)]
pub(super) struct Flags {
    by_location: HashMap<Location, Flag>,
    /// An atomic has brought a release to this workgroup.
    pub has_received_release: bool,
    /// The effort that flags have cost.
    work: u64,
    /// Some access was taken to be ordered by the approximation that holds past [`MAX_WORK`].
    has_approximated: Cell<bool>,
    /// For each [`MemoryClass`], this has the time of this workgroup's last release.
    last_releases: [Time; 2],
    /// For each workgroup, this has the time of its last release of buffers to the whole device.
    last_wide_releases: HashMap<Invocation, Time>,
}

impl Flags {
    pub fn start_workgroup(&mut self) {
        self.has_received_release = false;
        self.last_releases = [0; 2];
    }

    /// Counts the work of a fence or a barrier. Their clocks are small until a flag brings others.
    pub fn charge(&mut self, work: u64) {
        if self.has_received_release {
            self.work += work;
        }
    }
}

impl HappensBefore {
    /// Returns whether the flags are past their bound on work.
    fn is_approximate(&self) -> bool {
        self.flags.work > MAX_WORK
    }

    /// Returns whether that bound may have hidden a race.
    pub fn has_approximated(&self) -> bool {
        self.flags.has_approximated.get()
    }

    /// Notes that some invocation has just released.
    pub(super) fn note_release(&mut self, fence: Fence) {
        for class in MemoryClass::ALL.into_iter().filter(|&class| fence.orders(class)) {
            self.flags.last_releases[class as usize] = self.now;
        }
        if fence.scope == Scope::Device && fence.orders(MemoryClass::Buffer) {
            self.flags.last_wide_releases.insert(self.workgroup_start, self.now);
        }
    }

    /// Returns whether anyone in an access's workgroup has released since, widely enough to reach
    /// this one.
    pub(super) fn assume_released(&self, access: Stamp, class: MemoryClass) -> bool {
        let last = match access.invocation >= self.workgroup_start {
            true => Some(&self.flags.last_releases[class as usize]),
            false => self.flags.last_wide_releases.get(&self.workgroup_of(access.invocation)),
        };
        let is_released = last.is_some_and(|&last| access.time < last);
        self.flags.has_approximated.set(self.has_approximated() || is_released);
        is_released
    }

    fn instance(&self, route: Route, current: Invocation) -> Invocation {
        match route.scope {
            Scope::Wave => self.first_of_wave(self.wave_and_lane(current).0),
            Scope::Workgroup => self.workgroup_start,
            Scope::Device => 0,
        }
    }

    /// Notes that an atomic of `current` reads a location in this class of memory, and that the
    /// shader tests the value.
    pub fn read_flag(
        &mut self,
        current: Invocation,
        location: Location,
        class: MemoryClass,
        ordering: Fence,
    ) {
        let reaches = |route: Route| route.flag == class && route.scope <= ordering.scope;
        let received: Vec<(usize, VectorClock)> = if self.is_approximate() {
            self.tick();
            let routes = (0..ROUTES.len()).filter(|&route| reaches(ROUTES[route]));
            routes.map(|route| (route, VectorClock::of_everyone(self.now))).collect()
        } else {
            let Some(flag) = self.flags.by_location.get(&location) else { return };
            let is_for_me = |it: &&Carried| {
                reaches(ROUTES[it.route]) && it.instance == self.instance(ROUTES[it.route], current)
            };
            flag.carried.iter().filter(is_for_me).map(|it| (it.route, it.clock.clone())).collect()
        };
        if received.is_empty() {
            return;
        }
        self.track_lanes();
        self.flags.has_received_release = true;
        let (wave, lane) = self.wave_and_lane(current);
        for entry in split(&mut self.waves[wave], 1 << lane) {
            for (route, clock) in &received {
                entry.ends[*route].seen.join(clock, &mut self.flags.work);
                let data = ROUTES[*route].data;
                if ordering.acquire && ordering.orders(data) {
                    entry.known[data as usize].join(clock, &mut self.flags.work);
                    self.has_finer_order = true;
                }
            }
        }
    }

    /// Notes that an atomic of `current` has written a location in this class of memory.
    pub fn write_flag(
        &mut self,
        current: Invocation,
        location: Location,
        class: MemoryClass,
        atomic: &Atomic,
    ) {
        if atomic.is_store {
            self.overwrite(location);
        }
        if self.waves.is_empty() && !atomic.ordering.release {
            return;
        }
        self.tick();
        if atomic.ordering.release {
            self.note_release(atomic.ordering);
        }
        if self.is_approximate() {
            return;
        }
        self.track_lanes();
        for (route_index, &route) in ROUTES.iter().enumerate() {
            if route.flag == class && route.scope <= atomic.ordering.scope {
                self.carry(current, location, route_index, atomic);
            }
        }
    }

    /// Adds what `current` releases on one route to what a location carries.
    fn carry(
        &mut self,
        current: Invocation,
        location: Location,
        route_index: usize,
        atomic: &Atomic,
    ) {
        let route = ROUTES[route_index];
        let entry = self.lane_clocks(current).expect("the lanes are tracked");
        let mut clock = entry.ends[route_index].released.clone();
        let mut fenced = entry.ends[route_index].fenced;
        let mut work = 0;
        if atomic.ordering.release && atomic.ordering.orders(route.data) {
            fenced = self.now;
            clock.join(&entry.known[route.data as usize], &mut work);
            if route.scope == Scope::Device {
                clock.join(&self.epoch_of_buffers(), &mut work);
            }
        }
        let (wave, lane) = self.wave_and_lane(current);
        clock.join(&self.accesses_of(wave, 1 << lane, fenced), &mut work);
        if clock.is_empty() {
            return;
        }

        let instance = self.instance(route, current);
        let number = self.flags.by_location.len() as u32;
        let flag = self.flags.by_location.entry(location).or_insert_with(|| {
            work += WORK_OF_A_FLAG;
            Flag { number, carried: Vec::new() }
        });
        // Whoever reads this write comes after it, and after the earlier atomics on its location.
        if route.data == route.flag {
            clock.join(&VectorClock::of(Actor::Flag(flag.number), self.now), &mut work);
        }
        flag.carried.retain(|it| it.instance == 0 || it.instance >= self.workgroup_start);
        match flag.carried.iter_mut().find(|it| (it.route, it.instance) == (route_index, instance))
        {
            Some(known) => known.clock.join(&clock, &mut work),
            None => flag.carried.push(Carried { route: route_index, instance, clock }),
        }
        self.flags.work += work;
    }

    /// Notes a store, which ends what a location carries. An atomic that reads and writes passes it
    /// on instead.
    #[inline]
    pub fn overwrite(&mut self, location: Location) {
        if !self.flags.by_location.is_empty()
            && let Some(flag) = self.flags.by_location.get_mut(&location)
        {
            flag.carried.clear();
        }
    }

    /// Returns whether `current` has read a release from the location of an atomic, at or after
    /// that atomic.
    pub fn has_seen(
        &self,
        atomic: Stamp,
        location: Location,
        current: Invocation,
        class: MemoryClass,
    ) -> bool {
        let number = self.flags.by_location.get(&location).map_or(u32::MAX, |flag| flag.number);
        let known = self.lane_clocks(current).map(|entry| &entry.known[class as usize]);
        self.seen(current, class)
            .chain(known)
            .any(|clock| atomic.time < clock.time(Actor::Flag(number), 0).max(clock.everyone))
    }
}
