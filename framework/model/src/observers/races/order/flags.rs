//! Atomics, which carry releases from the invocation that writes a location to those that read it.

use std::collections::HashMap;

use vklab_interpreter::Invocation;
use vklab_ir::{Atomic, Class, Scope};

use super::{Order, Stamp};
use crate::observers::races::clock::{Clock, Source};
use crate::observers::races::knowledge::{ROUTES, Route, split};

/// Once a dispatch's clocks have taken this much work, every atomic is taken to carry all earlier
/// accesses. That bounds time and memory, and can hide a race but not invent one.
const MAX_WORK: u64 = 1 << 23;
/// A flag's memory counts as this much work.
const WORK_OF_A_FLAG: u64 = 32;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(in crate::observers::races) struct Location {
    pub region: usize,
    pub byte: usize,
}

/// What a location carries on one route, for the readers in one instance of its scope.
struct Carried {
    /// A place in [`ROUTES`].
    route: usize,
    /// The first invocation of the wave or the workgroup, or 0 for the device.
    instance: Invocation,
    clock: Clock,
}

/// A location that carries releases.
struct Flag {
    number: u32,
    carried: Vec<Carried>,
}

#[derive(Default)]
pub(super) struct Flags {
    by_location: HashMap<Location, Flag>,
    /// An atomic has brought a release to this workgroup.
    pub are_heard: bool,
}

impl Order {
    fn instance(&self, route: Route, me: Invocation) -> Invocation {
        match route.scope {
            Scope::Wave => self.first_of_wave(self.place_of(me).0),
            Scope::Workgroup => self.base,
            Scope::Device => 0,
        }
    }

    /// An atomic of `me` reads a location in this class of memory, and the shader uses the value.
    pub fn read_flag(&mut self, me: Invocation, location: Location, class: Class, atomic: &Atomic) {
        let reaches = |route: Route| route.flag == class && route.scope <= atomic.ordering.scope;
        let heard: Vec<(usize, Clock)> = if self.work > MAX_WORK {
            self.tick();
            let routes = (0..ROUTES.len()).filter(|&route| reaches(ROUTES[route]));
            routes.map(|route| (route, Clock::of_everyone(self.now))).collect()
        } else {
            let Some(flag) = self.flags.by_location.get(&location) else { return };
            let is_for_me = |it: &&Carried| {
                reaches(ROUTES[it.route]) && it.instance == self.instance(ROUTES[it.route], me)
            };
            flag.carried.iter().filter(is_for_me).map(|it| (it.route, it.clock.clone())).collect()
        };
        if heard.is_empty() {
            return;
        }
        self.track_lanes();
        self.flags.are_heard = true;
        let (wave, lane) = self.place_of(me);
        for entry in split(&mut self.waves[wave], 1 << lane) {
            for (route, clock) in &heard {
                entry.ends[*route].seen.join(clock, &mut self.work);
                let data = ROUTES[*route].data;
                if atomic.ordering.acquire && atomic.ordering.orders(data) {
                    entry.known[data as usize].join(clock, &mut self.work);
                    self.knows_more = true;
                }
            }
        }
    }

    /// An atomic of `me` has written a location in this class of memory.
    pub fn write_flag(
        &mut self,
        me: Invocation,
        location: Location,
        class: Class,
        atomic: &Atomic,
    ) {
        if atomic.is_store {
            self.overwrite(location);
        }
        if self.work > MAX_WORK || (self.waves.is_empty() && !atomic.ordering.release) {
            return;
        }
        self.track_lanes();
        self.tick();
        for (place, &route) in ROUTES.iter().enumerate() {
            if route.flag == class && route.scope <= atomic.ordering.scope {
                self.carry(me, location, place, atomic);
            }
        }
    }

    /// Adds what `me` releases on one route to what a location carries.
    fn carry(&mut self, me: Invocation, location: Location, place: usize, atomic: &Atomic) {
        let route = ROUTES[place];
        let entry = self.knowledge(me).expect("the lanes are tracked");
        let mut clock = entry.ends[place].released.clone();
        let mut fenced = entry.ends[place].fenced;
        let mut work = 0;
        if atomic.ordering.release && atomic.ordering.orders(route.data) {
            fenced = self.now;
            clock.join(&entry.known[route.data as usize], &mut work);
            if route.scope == Scope::Device {
                clock.join(&self.floor_of_buffers(), &mut work);
            }
        }
        let (wave, lane) = self.place_of(me);
        clock.join(&self.accesses_of(wave, 1 << lane, fenced), &mut work);
        if clock.is_empty() {
            return;
        }

        let instance = self.instance(route, me);
        let number = self.flags.by_location.len() as u32;
        let flag = self.flags.by_location.entry(location).or_insert_with(|| {
            work += WORK_OF_A_FLAG;
            Flag { number, carried: Vec::new() }
        });
        // Whoever reads this write comes after it, and after the earlier atomics on its location.
        if route.data == route.flag {
            clock.join(&Clock::of(Source::Flag(flag.number), self.now), &mut work);
        }
        flag.carried.retain(|it| it.instance == 0 || it.instance >= self.base);
        match flag.carried.iter_mut().find(|it| (it.route, it.instance) == (place, instance)) {
            Some(known) => known.clock.join(&clock, &mut work),
            None => flag.carried.push(Carried { route: place, instance, clock }),
        }
        self.work += work;
    }

    /// A store ends what a location carries. An atomic that reads and writes passes it on.
    #[inline]
    pub fn overwrite(&mut self, location: Location) {
        if !self.flags.by_location.is_empty()
            && let Some(flag) = self.flags.by_location.get_mut(&location)
        {
            flag.carried.clear();
        }
    }

    /// Says whether `me` has read a release from the location of an atomic, at or after that atomic.
    pub fn has_seen(
        &self,
        atomic: Stamp,
        location: Location,
        me: Invocation,
        class: Class,
    ) -> bool {
        // Past the bound on work, a clock covers every flag, whether or not that has a number.
        let number = self.flags.by_location.get(&location).map_or(u32::MAX, |flag| flag.number);
        let known = self.knowledge(me).map(|entry| &entry.known[class as usize]);
        self.seen(me, class)
            .chain(known)
            .any(|clock| atomic.time < clock.time(Source::Flag(number), 0))
    }
}
