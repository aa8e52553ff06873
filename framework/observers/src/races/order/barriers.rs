//! Control barriers, which carry releases among all who take part.
//!
//! Two rules go beyond the Vulkan memory model, because GLSL's own idioms rest on them:
//!
//! - A fence that both releases and acquires, followed by a control barrier, needs no second fence
//!   after it. That is `memoryBarrierBuffer(); barrier();`.
//! - A control barrier lets one invocation's atomic stand for all. Each can still fence for itself,
//!   before the barrier that precedes the atomic or after the one that follows it.

use std::ops::Range;

use vklab_interpreter::Mask;
use vklab_ir::{Fence, MemoryClass, Scope};

use super::Order;
use crate::races::clock::{Clock, Source, Time};
use crate::races::knowledge::{End, Knowledge, ROUTES, merge, split};

/// The lanes that meet at a barrier.
#[derive(Clone)]
struct Meeting {
    waves: Range<usize>,
    /// The same lanes of each wave take part.
    mask: Mask,
    /// The barrier's execution scope.
    scope: Scope,
}

impl Order {
    /// Some lanes of a wave have passed a subgroup barrier.
    pub fn wave_barrier(&mut self, wave: usize, mask: Mask, fence: Fence) {
        self.tick();
        self.meet(&Meeting { waves: wave..wave + 1, mask, scope: Scope::Wave }, fence);
        let mut entries = self.waves[wave].iter();
        self.knows_more |= entries.any(|entry| entry.known.iter().any(|known| !known.is_empty()));
    }

    pub fn workgroup_barrier(&mut self, fence: Fence) {
        self.tick();
        let is_whole = fence.acquire && fence.release && fence.scope == Scope::Workgroup;
        if is_whole && self.waves.is_empty() {
            for class in MemoryClass::ALL.into_iter().filter(|&class| fence.orders(class)) {
                self.floor[class as usize] = self.now;
            }
            return;
        }
        let waves = 0..self.grid.waves();
        self.meet(&Meeting { waves, mask: Mask::MAX, scope: Scope::Workgroup }, fence);
        MemoryClass::ALL.into_iter().for_each(|class| self.raise_floor(class));

        let entries = || self.waves.iter().flatten();
        self.knows_more = entries().flat_map(|entry| &entry.known).any(|known| !known.is_empty());
        if !self.knows_more && entries().flat_map(|entry| &entry.ends).all(End::is_unused) {
            self.waves.clear();
        }
    }

    fn meet(&mut self, meeting: &Meeting, fence: Fence) {
        self.track_lanes();
        for wave in meeting.waves.clone() {
            split(&mut self.waves[wave], meeting.mask).for_each(drop);
            if fence.release {
                self.release(wave, meeting.mask, fence);
            }
        }
        for (place, route) in ROUTES.iter().enumerate() {
            if self.members(meeting).all(|(_, entry)| entry.ends[place].is_unused()) {
                continue;
            }
            if route.scope > Scope::Wave {
                self.share(meeting, place);
                continue;
            }
            for wave in meeting.waves.clone() {
                self.share(&Meeting { waves: wave..wave + 1, ..*meeting }, place);
            }
        }
        for wave in meeting.waves.clone().filter(|_| fence.acquire) {
            self.acquire(wave, meeting.mask, fence);
        }
        self.waves[meeting.waves.clone()].iter_mut().for_each(merge);
    }

    /// Gives the entries of those who meet, each with its wave.
    fn members(&self, meeting: &Meeting) -> impl Iterator<Item = (usize, &Knowledge)> + Clone {
        let mask = meeting.mask;
        let all = meeting
            .waves
            .clone()
            .flat_map(|wave| self.waves[wave].iter().map(move |it| (wave, it)));
        all.filter(move |(_, entry)| entry.lanes & mask != 0)
    }

    /// Gives each member what any of them has on one route.
    fn share(&mut self, meeting: &Meeting, place: usize) {
        let route = ROUTES[place];
        let is_carried = route.data == route.flag && route.scope <= meeting.scope;
        let mut work = 0;
        let released = self.released(meeting, place, |end| Some(end.fenced), &mut work);
        let is_full = |end: &End| end.fenced > 0 && end.fully_fenced == end.fenced;
        let fully_fenced = |end: &End| (end.fully_fenced > 0).then_some(end.fully_fenced);
        let settled = match self.members(meeting).all(|(_, entry)| is_full(&entry.ends[place])) {
            _ if !is_carried => Clock::default(),
            true => released.clone(),
            false => self.released(meeting, place, fully_fenced, &mut work),
        };
        let mut seen = if is_carried { released.clone() } else { Clock::default() };
        self.members(meeting).for_each(|(_, entry)| seen.join(&entry.ends[place].seen, &mut work));

        let entries = self.waves[meeting.waves.clone()].iter_mut().flatten();
        for entry in entries.filter(|entry| entry.lanes & meeting.mask != 0) {
            entry.known[route.data as usize].join(&settled, &mut work);
            entry.ends[place] =
                End { released: released.clone(), seen: seen.clone(), ..End::default() };
        }
        self.flags.charge(work);
    }

    /// Gives what the members have released on a route. `fenced` gives the time of the fence that
    /// counts for each, or nothing if its releases do not count at all.
    fn released(
        &self,
        meeting: &Meeting,
        place: usize,
        fenced: impl Fn(&End) -> Option<Time>,
        work: &mut u64,
    ) -> Clock {
        let class = ROUTES[place].data as usize;
        let members =
            self.members(meeting).map(|(wave, entry)| (wave, entry.lanes, &entry.ends[place]));
        // A fence after a wave's last access covers all that it has done. Anyone's covers the floor.
        let is_complete = |wave: usize, end: &End| {
            let last = self.last_accesses[wave][class];
            let before = end.released.time(Source::Workgroup(self.base), 0);
            last == 0
                || last < self.floor[class]
                || fenced(end).is_some_and(|time| last < time.max(before))
        };
        let is_everything = meeting.scope == Scope::Workgroup
            && meeting.waves.len() == self.waves.len()
            && members.clone().any(|(_, _, end)| fenced(end) > Some(0))
            && members.clone().all(|(wave, _, end)| is_complete(wave, end));
        let mut all =
            Clock::of(Source::Workgroup(self.base), if is_everything { self.now } else { 0 });
        for (wave, lanes, end) in members {
            let Some(time) = fenced(end) else { continue };
            all.join(&end.released, work);
            if !is_everything {
                all.join(&self.accesses_of(wave, lanes, time), work);
            }
        }
        all
    }

    /// Makes a clock that covers what some lanes of a wave did before a time.
    pub(super) fn accesses_of(&self, wave: usize, lanes: Mask, time: Time) -> Clock {
        match lanes == self.grid.launched(wave) {
            true => Clock::of(Source::Wave(self.first_of_wave(wave)), time),
            false => Clock::of_lanes(self.first_of_wave(wave), lanes, time),
        }
    }

    /// Moves what the whole workgroup knows into the floor.
    fn raise_floor(&mut self, class: MemoryClass) {
        let known =
            |entry: &Knowledge| entry.known[class as usize].time(Source::Workgroup(self.base), 0);
        let least = self.waves.iter().flatten().map(known).min().expect("a workgroup has a wave");
        self.floor[class as usize] = self.floor[class as usize].max(least);
        if least < self.now || self.flags.are_heard {
            return;
        }
        // The clocks hold only this workgroup's accesses, and the floor now covers them all.
        for entry in self.waves.iter_mut().flatten() {
            entry.known[class as usize] = Clock::default();
            for (route, end) in ROUTES.iter().zip(&mut entry.ends) {
                if route.data == class && route.scope < Scope::Device {
                    *end = End::default();
                }
            }
        }
    }
}
