//! Which earlier accesses are ordered before an invocation's next one.
//!
//! A clock advances at each barrier and fence, and every access is stamped with it. What an
//! invocation may rely on is then a set of times: up to when its whole workgroup's accesses are
//! ordered, up to when single invocations' are, and which releases it has acquired.

use std::collections::HashMap;

use vklab_interpreter::{Grid, Mask, lanes};
use vklab_ir::{AccessId, Class, Fence, MAX_LANES, Scope};

/// Further releases are merged into one that covers everyone. That bounds their memory, and can
/// hide a race but not invent one.
const MAX_RELEASES: usize = 1 << 18;

/// An access. The invocation 0 stands for none.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stamp {
    pub who: u32,
    pub time: u32,
    pub site: AccessId,
}

/// Arrays of two go by [`Class`].
#[derive(Clone, Copy, Default)]
struct Invocation {
    /// The time of its last memory barrier of any scope, and of at least the workgroup's.
    fenced_in_wave: [u32; 2],
    fenced: [u32; 2],
    /// Its accesses before this are ordered for the whole workgroup.
    shown: [u32; 2],
    /// The latest release that it has read from, and the latest that it has also acquired.
    seen: u32,
    acquired: [u32; 2],
}

#[derive(Clone, Default)]
struct WaveState {
    /// All its lanes' accesses before this are ordered for each other.
    floor: [u32; 2],
    /// The floor at a lane's last memory barrier, which passes it on.
    fenced_floor: [u32; 2],
    /// The same by observer and source, after a barrier of only some lanes. Mostly empty.
    pairs: [Vec<u32>; 2],
}

/// Whose accesses a release covers: each is named by its first invocation.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Source {
    Invocation(u32),
    Wave(u32),
    Workgroup(u32),
}

#[derive(Clone, Copy)]
struct Release {
    /// It covers accesses before this.
    until: u32,
    at: u32,
    to_device: bool,
}

pub(super) struct Order {
    pub now: u32,
    /// The number of this workgroup's first invocation.
    pub base: u32,
    /// All of the workgroup's accesses before this are ordered for all of it.
    pub floor: [u32; 2],
    /// More than the floor orders something in this workgroup.
    pub is_fine: bool,
    pub wave_shift: u32,
    /// Of the workgroup.
    invocations: Vec<Invocation>,
    waves: Vec<WaveState>,
    launched: usize,
    /// Someone in the workgroup has run a memory barrier of the device's scope.
    to_device: [bool; 2],
    /// What barriers have ordered is not yet in `releases`.
    unreleased: bool,
    releases: [HashMap<Source, Vec<Release>>; 2],
    /// How many there are.
    recorded: usize,
    merged: [Option<Release>; 2],
    /// The latest release that each atomic's location carries, by region and byte.
    carried: HashMap<(usize, usize), u32>,
}

impl Order {
    pub fn new(grid: &Grid) -> Self {
        Self {
            now: 1,
            base: 0,
            floor: [0; 2],
            is_fine: false,
            wave_shift: grid.width.ilog2(),
            invocations: vec![Invocation::default(); grid.lanes()],
            waves: vec![WaveState::default(); grid.waves()],
            launched: grid.invocations(),
            to_device: [false; 2],
            unreleased: false,
            releases: Default::default(),
            recorded: 0,
            merged: [None; 2],
            carried: HashMap::new(),
        }
    }

    pub fn start_workgroup(&mut self, first: u32) {
        if self.is_fine {
            self.invocations.fill(Invocation::default());
            self.waves.fill(WaveState::default());
        }
        self.base = first;
        (self.floor, self.is_fine, self.to_device, self.unreleased) =
            ([0; 2], false, [false; 2], false);
    }

    /// The number of a wave's first invocation.
    fn first(&self, wave: usize) -> u32 {
        self.base + ((wave as u32) << self.wave_shift)
    }

    fn tick(&mut self) -> u32 {
        self.now = self.now.saturating_add(1);
        self.now
    }

    fn state(&self, who: u32) -> &Invocation {
        &self.invocations[(who - self.base) as usize]
    }

    /// Whether an access is ordered before the next one of `me`.
    pub fn before(&self, access: Stamp, me: u32, class: Class) -> bool {
        self.in_workgroup(access, me, class)
            || (self.is_fine
                && self.is_released(access, class, self.state(me).acquired[class as usize]))
    }

    fn in_workgroup(&self, Stamp { who, time, .. }: Stamp, me: u32, class: Class) -> bool {
        let class = class as usize;
        if who < self.base {
            return false;
        }
        let (source, observer) = ((who - self.base) as usize, (me - self.base) as usize);
        let wave = &self.waves[observer >> self.wave_shift];
        let lane = |index: usize| index & ((1 << self.wave_shift) - 1);
        let in_wave = || {
            wave.floor[class].max(
                wave.pairs[class]
                    .get(lane(observer) * MAX_LANES + lane(source))
                    .copied()
                    .unwrap_or_default(),
            )
        };
        who == me
            || time < self.floor[class].max(self.invocations[source].shown[class])
            || ((source ^ observer) >> self.wave_shift == 0 && time < in_wave())
    }

    /// Whether a release at or before `horizon` covers the access. Which atomic carried it is not
    /// kept, so waiting on the wrong flag can go unnoticed.
    fn is_released(&self, Stamp { who, time, .. }: Stamp, class: Class, horizon: u32) -> bool {
        let sources = [
            Source::Invocation(who),
            Source::Wave(who >> self.wave_shift << self.wave_shift),
            Source::Workgroup(who - who % self.invocations.len() as u32),
        ];
        let covers = |releases: &[Release]| {
            let later = &releases[releases.partition_point(|release| release.until <= time)..];
            later
                .iter()
                .take_while(|release| release.at <= horizon)
                .any(|release| release.to_device || who >= self.base)
        };
        let mut lists =
            sources.iter().filter_map(|source| self.releases[class as usize].get(source));
        horizon > time
            && (covers(self.merged[class as usize].as_slice()) || lists.any(|list| covers(list)))
    }

    /// Whether `me` has read from an atomic that a release carries, at or after this one.
    pub fn has_seen(&self, atomic: Stamp, me: u32) -> bool {
        atomic.time <= self.state(me).seen
    }

    /// Whether a memory barrier in `me` is all that is missing.
    pub fn lacks_only_acquire(&self, access: Stamp, me: u32, class: Class) -> bool {
        self.is_released(access, class, self.state(me).seen)
    }

    pub fn fence(&mut self, wave: usize, mask: Mask, fence: Fence) {
        let (now, first) = (self.tick(), wave << self.wave_shift);
        self.is_fine = true;
        for class in (0..2).filter(|&class| fence.classes[class]) {
            let wide = fence.release && fence.scope >= Scope::Workgroup;
            for lane in lanes(mask) {
                let state = &mut self.invocations[first + lane];
                if fence.acquire {
                    state.acquired[class] = state.seen;
                }
                if fence.release {
                    state.fenced_in_wave[class] = now;
                }
                if wide {
                    state.fenced[class] = now;
                }
            }
            if wide {
                self.waves[wave].fenced_floor[class] = self.waves[wave].floor[class];
                self.to_device[class] |= fence.scope == Scope::Device;
            }
        }
    }

    /// `whole` if every lane of the wave takes part.
    pub fn wave_barrier(&mut self, wave: usize, mask: Mask, whole: bool, fence: Fence) {
        let first = wave << self.wave_shift;
        self.share_acquisitions(lanes(mask).map(|lane| first + lane));
        self.fence(wave, mask, fence);
        for class in 0..2 {
            let (state, invocations) = (&mut self.waves[wave], &self.invocations[first..]);
            if whole {
                let least = lanes(mask)
                    .map(|lane| invocations[lane].fenced_in_wave[class])
                    .min()
                    .unwrap_or_default();
                state.floor[class] = state.floor[class].max(least);
                if lanes(mask).all(|lane| invocations[lane].fenced_in_wave[class] == least) {
                    continue;
                }
            }
            // Each lane learns all that any of them knew.
            let (pairs, mut known) = (&mut state.pairs[class], [0; MAX_LANES]);
            pairs.resize(MAX_LANES * MAX_LANES, 0);
            for lane in lanes(mask) {
                known
                    .iter_mut()
                    .zip(&pairs[lane * MAX_LANES..])
                    .for_each(|(known, &time)| *known = time.max(*known));
                known[lane] = known[lane].max(invocations[lane].fenced_in_wave[class]);
            }
            lanes(mask)
                .for_each(|lane| pairs[lane * MAX_LANES..][..MAX_LANES].copy_from_slice(&known));
        }
    }

    /// It orders the classes that it names, and others as far as each invocation has fenced them.
    pub fn workgroup_barrier(&mut self, fence: Fence) {
        let now = self.tick();
        for class in (0..2).filter(|&class| fence.classes[class] && fence.scope >= Scope::Workgroup)
        {
            self.floor[class] = now;
            self.to_device[class] |= fence.scope == Scope::Device;
        }
        self.unreleased = true;
        if !self.is_fine {
            return;
        }
        self.share_acquisitions(0..self.launched);
        for class in 0..2 {
            let mut least = u32::MAX;
            for (index, state) in self.invocations[..self.launched].iter_mut().enumerate() {
                state.shown[class] = state.fenced[class]
                    .max(self.waves[index >> self.wave_shift].fenced_floor[class]);
                least = least.min(state.shown[class]);
                if fence.classes[class] {
                    state.acquired[class] = state.seen;
                }
            }
            self.floor[class] = self.floor[class].max(least);
        }
    }

    fn share_acquisitions(&mut self, members: impl Iterator<Item = usize> + Clone) {
        let join = |all: Invocation, index: usize| {
            let state = &self.invocations[index];
            Invocation {
                seen: all.seen.max(state.seen),
                acquired: [0, 1].map(|class| all.acquired[class].max(state.acquired[class])),
                ..all
            }
        };
        let Invocation { seen, acquired, .. } = members.clone().fold(Invocation::default(), join);
        members.for_each(|index| {
            self.invocations[index] = Invocation { seen, acquired, ..self.invocations[index] }
        });
    }

    /// An atomic of `me` reads what its location carries, and may release what `me` has fenced.
    pub fn atomic(&mut self, me: u32, location: (usize, usize), reads: bool, writes: bool) {
        let index = (me - self.base) as usize;
        if let Some(&carried) = self.carried.get(&location).filter(|_| reads) {
            self.invocations[index].seen = self.invocations[index].seen.max(carried);
            self.is_fine = true;
        }
        let state = self.invocations[index];
        let passes_on = self.floor[Class::Buffer as usize] > 0 || self.to_device.contains(&true);
        if !writes || (state.fenced == [0; 2] && !passes_on) {
            return;
        }
        let (at, wave) = (self.tick(), index >> self.wave_shift);
        for class in 0..2 {
            if self.recorded >= MAX_RELEASES {
                let merged =
                    self.merged[class].get_or_insert(Release { until: at, at, to_device: false });
                (merged.until, merged.to_device) = (at, merged.to_device || self.to_device[class]);
                continue;
            }
            let (to_device, first, releases) =
                (self.to_device[class], self.first(wave), &mut self.releases[class]);
            let mut release = |source, until| {
                if until > 0 {
                    let list: &mut Vec<Release> = releases.entry(source).or_default();
                    if list
                        .last()
                        .is_none_or(|last| (last.until, last.to_device) < (until, to_device))
                    {
                        list.push(Release { until, at, to_device });
                        self.recorded += 1;
                    }
                }
            };
            release(Source::Workgroup(self.base), self.floor[class]);
            release(Source::Wave(first), self.waves[wave].fenced_floor[class]);
            release(Source::Invocation(me), state.fenced[class]);
            let others = self.invocations.iter().zip(self.base..).take(if self.unreleased {
                self.launched
            } else {
                0
            });
            others
                .filter(|(other, _)| other.shown[class] > self.floor[class])
                .for_each(|(other, who)| release(Source::Invocation(who), other.shown[class]));
        }
        self.unreleased = false;
        self.carried.insert(location, at);
    }
}
