//! From counts and a profile to seconds. `docs/estimates.md` has the formulas.
//!
//! `registers` guesses a kernel's registers, `kernel` prices one dispatch, `transfer` prices copies
//! and the CPU's accesses, and `schedule` lays those on the queues and the link.

pub(crate) mod kernel;
pub(crate) mod registers;
pub(crate) mod schedule;
pub(crate) mod transfer;

use vklab_device::{Bound, Elapsed};

use crate::Profile;

/// The share of a link's rate that packet headers leave to data.
const LINK_EFFICIENCY: f64 = 0.8;

/// What one command takes.
#[derive(Default)]
pub(crate) struct Price {
    pub elapsed: Elapsed,
    /// The seconds for which it holds the link: towards the device, and away from it.
    pub link: [f64; 2],
    /// Why it waits for its bounds.
    pub reasons: Vec<(Bound, String)>,
}

impl Price {
    pub fn of(bound: Bound, seconds: f64, reason: String) -> Self {
        Self {
            elapsed: Elapsed::of(bound, seconds),
            link: [0.0; 2],
            reasons: vec![(bound, reason)],
        }
    }

    /// The same command, as if each byte across the link took a second and nothing else took time.
    pub fn in_bytes(&self, bytes: u64) -> Self {
        let link = self.link.map(|seconds| if seconds > 0.0 { bytes as f64 } else { 0.0 });
        Self { elapsed: Elapsed::of(Bound::Link, bytes as f64), link, reasons: Vec::new() }
    }
}

/// Times that overlap, but not perfectly: the root of the sum of their squares. A far larger one hides
/// the others, and two equal ones take 1.4 times as long as either.
fn overlapped(times: &[(Bound, f64)]) -> Elapsed {
    let whole = times.iter().map(|(_, seconds)| seconds * seconds).sum::<f64>().sqrt();
    let shares = times.iter().filter(|(_, seconds)| *seconds > 0.0);
    shares.fold(Elapsed::default(), |all, &(bound, seconds)| {
        all + Elapsed::of(bound, seconds * seconds / whole)
    })
}

impl Profile {
    /// Bytes a second that work can reach.
    fn dram_rate(&self) -> f64 {
        self.bandwidth * self.efficiency * 1e9
    }

    fn link_rate(&self) -> f64 {
        self.link * LINK_EFFICIENCY * 1e9
    }
}
