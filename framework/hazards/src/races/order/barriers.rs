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

use super::HappensBefore;
use crate::races::clock::{Actor, Time, VectorClock};
use crate::races::lane_clocks::{LaneClocks, ROUTES, RouteEnd, merge, split};

/// The lanes that take part in a control barrier.
#[derive(Clone)]
struct Participants {
    waves: Range<usize>,
    /// The same lanes of each wave take part.
    mask: Mask,
    /// The barrier's execution scope.
    scope: Scope,
}

impl HappensBefore {
    /// Notes that some lanes of a wave have passed a subgroup barrier.
    pub fn wave_barrier(&mut self, wave: usize, mask: Mask, fence: Fence) {
        self.tick();
        self.synchronize(&Participants { waves: wave..wave + 1, mask, scope: Scope::Wave }, fence);
        let mut entries = self.waves[wave].iter();
        self.has_finer_order |=
            entries.any(|entry| entry.known.iter().any(|known| !known.is_empty()));
    }

    pub fn workgroup_barrier(&mut self, fence: Fence) {
        self.tick();
        let is_whole = fence.acquire && fence.release && fence.scope == Scope::Workgroup;
        if is_whole && self.waves.is_empty() {
            for class in MemoryClass::ALL.into_iter().filter(|&class| fence.orders(class)) {
                self.barrier_epoch[class as usize] = self.now;
            }
            return;
        }
        let waves = 0..self.grid.waves();
        self.synchronize(&Participants { waves, mask: Mask::MAX, scope: Scope::Workgroup }, fence);
        MemoryClass::ALL.into_iter().for_each(|class| self.advance_barrier_epoch(class));

        let entries = || self.waves.iter().flatten();
        self.has_finer_order =
            entries().flat_map(|entry| &entry.known).any(|known| !known.is_empty());
        if !self.has_finer_order && entries().flat_map(|entry| &entry.ends).all(RouteEnd::is_unused)
        {
            self.waves.clear();
        }
    }

    /// Lets the participants release, share what they have released, and acquire.
    fn synchronize(&mut self, participants: &Participants, fence: Fence) {
        self.track_lanes();
        for wave in participants.waves.clone() {
            split(&mut self.waves[wave], participants.mask).for_each(drop);
            if fence.release {
                self.release(wave, participants.mask, fence);
            }
        }
        for (route_index, route) in ROUTES.iter().enumerate() {
            if self.members(participants).all(|(_, entry)| entry.ends[route_index].is_unused()) {
                continue;
            }
            if route.scope > Scope::Wave {
                self.share(participants, route_index);
                continue;
            }
            for wave in participants.waves.clone() {
                self.share(&Participants { waves: wave..wave + 1, ..*participants }, route_index);
            }
        }
        if fence.acquire {
            for wave in participants.waves.clone() {
                self.acquire(wave, participants.mask, fence);
            }
        }
        self.waves[participants.waves.clone()].iter_mut().for_each(merge);
    }

    /// Returns the participants' clocks, each with its wave.
    fn members(
        &self,
        participants: &Participants,
    ) -> impl Iterator<Item = (usize, &LaneClocks)> + Clone {
        let mask = participants.mask;
        let all = participants
            .waves
            .clone()
            .flat_map(|wave| self.waves[wave].iter().map(move |it| (wave, it)));
        all.filter(move |(_, entry)| entry.lanes & mask != 0)
    }

    /// Passes to each participant what any of them has on one route.
    fn share(&mut self, participants: &Participants, route_index: usize) {
        let route = ROUTES[route_index];
        let is_carried = route.data == route.flag && route.scope <= participants.scope;
        let mut work = 0;
        let released = self.released(participants, route_index, |end| Some(end.fenced), &mut work);
        let is_full = |end: &RouteEnd| end.fenced > 0 && end.fully_fenced == end.fenced;
        let fully_fenced = |end: &RouteEnd| (end.fully_fenced > 0).then_some(end.fully_fenced);
        let settled =
            match self.members(participants).all(|(_, entry)| is_full(&entry.ends[route_index])) {
                _ if !is_carried => VectorClock::default(),
                true => released.clone(),
                false => self.released(participants, route_index, fully_fenced, &mut work),
            };
        let mut seen = if is_carried { released.clone() } else { VectorClock::default() };
        self.members(participants)
            .for_each(|(_, entry)| seen.join(&entry.ends[route_index].seen, &mut work));

        let entries = self.waves[participants.waves.clone()].iter_mut().flatten();
        for entry in entries.filter(|entry| entry.lanes & participants.mask != 0) {
            entry.known[route.data as usize].join(&settled, &mut work);
            entry.ends[route_index] =
                RouteEnd { released: released.clone(), seen: seen.clone(), ..RouteEnd::default() };
        }
        self.flags.charge(work);
    }

    /// Returns what the participants have released on a route. `fenced` returns the time of the
    /// fence that counts for each, or `None` if its releases do not count at all.
    fn released(
        &self,
        participants: &Participants,
        route_index: usize,
        fenced: impl Fn(&RouteEnd) -> Option<Time>,
        work: &mut u64,
    ) -> VectorClock {
        let class = ROUTES[route_index].data as usize;
        let members = self
            .members(participants)
            .map(|(wave, entry)| (wave, entry.lanes, &entry.ends[route_index]));
        // A fence after a wave's last access covers all that the wave has done. Anyone's fence
        // covers what lies before the barrier epoch.
        let is_complete = |wave: usize, end: &RouteEnd| {
            let last = self.last_accesses[wave][class];
            let before = end.released.time(Actor::Workgroup(self.workgroup_start), 0);
            last == 0
                || last < self.barrier_epoch[class]
                || fenced(end).is_some_and(|time| last < time.max(before))
        };
        let is_everything = participants.scope == Scope::Workgroup
            && participants.waves.len() == self.waves.len()
            && members.clone().any(|(_, _, end)| fenced(end) > Some(0))
            && members.clone().all(|(wave, _, end)| is_complete(wave, end));
        let mut all = VectorClock::of(
            Actor::Workgroup(self.workgroup_start),
            if is_everything { self.now } else { 0 },
        );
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
    pub(super) fn accesses_of(&self, wave: usize, lanes: Mask, time: Time) -> VectorClock {
        match lanes == self.grid.launched(wave) {
            true => VectorClock::of(Actor::Wave(self.first_of_wave(wave)), time),
            false => VectorClock::of_lanes(self.first_of_wave(wave), lanes, time),
        }
    }

    /// Advances the barrier epoch to what the clocks of all invocations cover.
    fn advance_barrier_epoch(&mut self, class: MemoryClass) {
        let known = |entry: &LaneClocks| {
            entry.known[class as usize].time(Actor::Workgroup(self.workgroup_start), 0)
        };
        let least = self.waves.iter().flatten().map(known).min().expect("a workgroup has a wave");
        self.barrier_epoch[class as usize] = self.barrier_epoch[class as usize].max(least);
        if least < self.now || self.flags.has_received_release {
            return;
        }
        // The clocks hold only this workgroup's accesses, and the barrier epoch now covers them
        // all.
        for entry in self.waves.iter_mut().flatten() {
            entry.known[class as usize] = VectorClock::default();
            for (route, end) in ROUTES.iter().zip(&mut entry.ends) {
                if route.data == class && route.scope < Scope::Device {
                    *end = RouteEnd::default();
                }
            }
        }
    }
}
