//! The time of copies, fills and barriers, and of the CPU's own reads and writes.

use vklab_device::{Bound, Bytes, Elapsed, Placement};

use super::CommandTime;
use crate::Profile;

/// Bytes a second that one CPU thread reads or writes. A `memcpy` does both, at half of that.
const CPU_RATE: f64 = 20e9;
/// How many times slower the CPU reads what it cannot cache: in host memory, and over the link.
/// Public reports range from 10 to 87.
const UNCACHED: f64 = 30.0;
const UNCACHED_VRAM: f64 = 87.0;
/// The time for the GPU to drain and fill again at a barrier.
const BARRIER_SECONDS: f64 = 2e-6;

/// Where the source or the destination of a copy lies, seen from the device that copies.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Side {
    Local,
    AcrossLink,
}

impl Side {
    pub fn new(is_across_link: bool) -> Self {
        if is_across_link { Self::AcrossLink } else { Self::Local }
    }
}

impl Profile {
    /// Returns the time of a copy, or of a fill, which has no source.
    pub(crate) fn copy(&self, size: u64, from: Option<Side>, to: Side) -> CommandTime {
        let sides = [from, Some(to)];
        let link = sides.map(|side| {
            if side == Some(Side::AcrossLink) { size as f64 / self.link_rate() } else { 0.0 }
        });
        let dram =
            sides.iter().filter(|&&side| side == Some(Side::Local)).count() as f64 * size as f64;
        let (bound, seconds, rate) = match (link[0].max(link[1]), dram / self.dram_rate()) {
            (link, dram) if link > dram => (Bound::Link, link, self.link_rate()),
            (_, dram) => (Bound::Dram, dram, self.dram_rate()),
        };
        let what = if from.is_some() { "copy" } else { "fill" };
        let reason = format!("a {what} of {} runs at {:.1} GB/s", Bytes(size), rate / 1e9);
        CommandTime { link, ..CommandTime::of(bound, seconds, reason) }
    }

    pub(crate) fn barrier(&self) -> CommandTime {
        let reason = format!("each barrier idles the GPU for {} µs", BARRIER_SECONDS * 1e6);
        CommandTime::of(Bound::Launch, BARRIER_SECONDS, reason)
    }

    pub(crate) fn cpu_access(&self, size: u64, placement: Placement, writes: bool) -> CommandTime {
        let is_across_link =
            !self.integrated && matches!(placement, Placement::Device | Placement::Bar);
        let (bound, rate) = match (placement, writes) {
            (Placement::Bar, true) if is_across_link && self.link_rate() < CPU_RATE => {
                (Bound::Link, self.link_rate())
            }
            (Placement::Bar, false) if is_across_link => (Bound::Link, CPU_RATE / UNCACHED_VRAM),
            (Placement::Bar | Placement::Host, false) => (Bound::Host, CPU_RATE / UNCACHED),
            _ => (Bound::Host, CPU_RATE),
        };
        let verb = if writes { "writes" } else { "reads" };
        let reason = format!(
            "the CPU {verb} {} of `{placement}` memory at {:.1} GB/s",
            Bytes(size),
            rate / 1e9
        );
        let mut time = CommandTime::of(bound, size as f64 / rate, reason);
        // What cannot be mapped goes through a staging buffer.
        if placement == Placement::Device {
            let copy = self.copy(size, Some(Side::new(is_across_link)), Side::Local);
            time.elapsed =
                time.elapsed + copy.elapsed + Elapsed::of(Bound::Launch, self.launch * 1e-6);
            time.reasons.extend(copy.reasons);
        }
        time
    }
}
