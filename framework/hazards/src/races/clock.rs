//! A vector clock: for each workgroup, wave or flag, the time before which its accesses are
//! ordered. The clock is said to *cover* those accesses.
//!
//! A counter that every workgroup releases to has an entry for each, and every workgroup takes a
//! copy. So a clock is an immutable Patricia trie: a copy is a pointer, and a join skips what both
//! share.

use std::rc::Rc;

use vklab_interpreter::{Invocation, Mask, lanes};
use vklab_ir::MAX_LANES;

/// The race detector's logical time, which starts at 1.
pub(super) type Time = u32;

/// Whose accesses an entry of a clock covers. A workgroup or a wave is named by its first
/// invocation.
#[derive(Clone, Copy)]
pub(super) enum Actor {
    Workgroup(Invocation),
    Wave(Invocation),
    /// The atomics on one location, by the number of its flag.
    Flag(u32),
}

impl Actor {
    fn key(self) -> u64 {
        match self {
            Self::Workgroup(first) => first.into(),
            Self::Wave(first) => 1 << 32 | u64::from(first),
            Self::Flag(number) => 2 << 32 | u64::from(number),
        }
    }
}

/// The time of one entry. That of a wave can differ from lane to lane.
#[derive(PartialEq, Eq)]
enum Times {
    All(Time),
    ByLane(Box<[Time; MAX_LANES]>),
}

impl Times {
    fn of(&self, lane: usize) -> Time {
        match self {
            Self::All(time) => *time,
            Self::ByLane(times) => times[lane],
        }
    }

    fn covers(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::All(own), Self::All(other)) => own >= other,
            _ => (0..MAX_LANES).all(|lane| self.of(lane) >= other.of(lane)),
        }
    }
}

#[derive(PartialEq, Eq)]
enum Node {
    Leaf {
        key: u64,
        times: Times,
    },
    /// Its keys agree above `bit`. Those of the first half have a zero there.
    Branch {
        prefix: u64,
        bit: u64,
        halves: [Rc<Node>; 2],
    },
}

impl Node {
    /// Returns the bits that its keys share, and the highest in which they differ.
    fn span(&self) -> (u64, u64) {
        match *self {
            Self::Leaf { key, .. } => (key, 0),
            Self::Branch { prefix, bit, .. } => (prefix, bit),
        }
    }
}

fn above(key: u64, bit: u64) -> u64 {
    key & !(bit | (bit - 1))
}

/// Returns `a` or `b` itself where that covers the other. It adds the nodes that it visits to
/// `work`.
fn join(a: &Rc<Node>, b: &Rc<Node>, work: &mut u64) -> Rc<Node> {
    if Rc::ptr_eq(a, b) {
        return a.clone();
    }
    *work += 1;
    let (a_prefix, a_bit) = a.span();
    let (b_prefix, b_bit) = b.span();
    if b_bit > a_bit {
        return join(b, a, work);
    }
    let node = match (&**a, &**b) {
        (Node::Leaf { key, times }, Node::Leaf { times: others, .. }) if a_prefix == b_prefix => {
            if times.covers(others) {
                return a.clone();
            } else if others.covers(times) {
                return b.clone();
            }
            let later = std::array::from_fn(|lane| times.of(lane).max(others.of(lane)));
            Node::Leaf { key: *key, times: Times::ByLane(Box::new(later)) }
        }
        (Node::Branch { halves, .. }, _) if above(b_prefix, a_bit) == a_prefix => {
            let is = |new: &[Rc<Node>; 2], old: &[Rc<Node>; 2]| {
                Rc::ptr_eq(&new[0], &old[0]) && Rc::ptr_eq(&new[1], &old[1])
            };
            let mut joined = halves.clone();
            if let Node::Branch { halves: others, .. } = &**b
                && a_bit == b_bit
            {
                joined = [0, 1].map(|half| join(&halves[half], &others[half], work));
                if is(&joined, others) {
                    return b.clone();
                }
            } else {
                let half = usize::from(b_prefix & a_bit != 0);
                joined[half] = join(&halves[half], b, work);
            }
            if is(&joined, halves) {
                return a.clone();
            }
            Node::Branch { prefix: a_prefix, bit: a_bit, halves: joined }
        }
        _ => {
            let bit = 1 << (a_prefix ^ b_prefix).ilog2();
            let halves = if a_prefix & bit == 0 { [a, b] } else { [b, a] }.map(Rc::clone);
            Node::Branch { prefix: above(a_prefix, bit), bit, halves }
        }
    };
    Rc::new(node)
}

/// A vector clock, which stands for a set of earlier accesses.
#[derive(Clone, Default, PartialEq, Eq)]
pub(super) struct VectorClock {
    root: Option<Rc<Node>>,
    /// The clock also covers whatever anyone has released before this time.
    pub everyone: Time,
}

impl VectorClock {
    /// Makes a clock that covers what one actor did before a time.
    pub fn of(actor: Actor, time: Time) -> Self {
        Self::leaf(actor, (time > 0).then_some(Times::All(time)))
    }

    /// Makes a clock that covers what some lanes of a wave did before a time.
    pub fn of_lanes(wave: Invocation, mask: Mask, time: Time) -> Self {
        let by_lane = || {
            let mut times = Box::new([0; MAX_LANES]);
            lanes(mask).for_each(|lane| times[lane] = time);
            Times::ByLane(times)
        };
        Self::leaf(Actor::Wave(wave), (time > 0).then(by_lane))
    }

    pub fn of_everyone(time: Time) -> Self {
        Self { root: None, everyone: time }
    }

    fn leaf(actor: Actor, times: Option<Times>) -> Self {
        Self {
            root: times.map(|times| Rc::new(Node::Leaf { key: actor.key(), times })),
            everyone: 0,
        }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.root.is_none() && self.everyone == 0
    }

    /// Returns the time before which an actor's accesses are covered. Only a wave has lanes.
    pub fn time(&self, actor: Actor, lane: usize) -> Time {
        let wanted = actor.key();
        let mut node = self.root.as_deref();
        while let Some(Node::Branch { bit, halves, .. }) = node {
            node = Some(&halves[usize::from(wanted & bit != 0)]);
        }
        match node {
            Some(Node::Leaf { key, times }) if *key == wanted => times.of(lane),
            _ => 0,
        }
    }

    /// Makes this clock cover what `other` covers too, and adds the effort to `work`.
    #[inline]
    pub fn join(&mut self, other: &Self, work: &mut u64) {
        self.everyone = self.everyone.max(other.everyone);
        if let Some(theirs) = &other.root {
            self.root = Some(
                self.root.as_ref().map_or_else(|| theirs.clone(), |own| join(own, theirs, work)),
            );
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_join_has_the_later_time_of_every_source() {
        const WAVES: u32 = 40;
        let mut seed = 1u64;
        let mut below = |end: u32| {
            seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            (seed >> 33) as u32 % end
        };
        // Each clock stands beside a plain table of two lanes for each wave.
        let mut clocks = vec![(VectorClock::default(), [[0; 2]; WAVES as usize]); 6];
        for time in 1..2000 {
            let wave = below(WAVES);
            let mask = 1 + below(3);
            let mut table = [[0; 2]; WAVES as usize];
            lanes(mask.into()).for_each(|lane| table[wave as usize][lane] = time);
            let (other, other_table) = match below(3) {
                0 => clocks[below(6) as usize].clone(),
                _ if mask == 3 => (VectorClock::of(Actor::Wave(64 * wave), time), table),
                _ => (VectorClock::of_lanes(64 * wave, mask.into(), time), table),
            };
            let (clock, table) = &mut clocks[below(6) as usize];
            clock.join(&other, &mut 0);
            for (wave, lane) in (0..WAVES as usize).flat_map(|wave| [(wave, 0), (wave, 1)]) {
                table[wave][lane] = table[wave][lane].max(other_table[wave][lane]);
                assert_eq!(clock.time(Actor::Wave(64 * wave as u32), lane), table[wave][lane]);
                assert_eq!(clock.time(Actor::Workgroup(64 * wave as u32), lane), 0);
            }
        }
    }

    #[test]
    fn joining_an_older_copy_visits_only_the_difference() {
        let mut clock = VectorClock::default();
        (1..=4096)
            .for_each(|group| clock.join(&VectorClock::of(Actor::Workgroup(group), group), &mut 0));
        let mut older = clock.clone();
        clock.join(&VectorClock::of(Actor::Workgroup(77), 5000), &mut 0);
        let mut work = 0;
        older.join(&clock, &mut work);
        assert_eq!(older.time(Actor::Workgroup(77), 0), 5000);
        assert!(work <= 14, "{work}");
    }
}
