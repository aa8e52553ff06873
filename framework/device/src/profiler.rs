//! What a device that counts offers beside running the work, and what it has seen.

use crate::{Counts, Estimate, Finding, KernelId, KernelStats, ListId};

/// The part of a device that counts events, finds hazards and estimates time.
pub trait Profiler {
    /// Says whether what follows is measured work. Only that is counted.
    fn set_counting(&mut self, counting: bool);
    /// Names the file that a list was made from, and the line of each of its commands.
    fn label(&mut self, list: ListId, file: &str, lines: Vec<usize>);
    /// Replaces the device's estimate of a kernel's registers with a compiler's figures.
    fn set_stats(&mut self, kernel: KernelId, stats: KernelStats);
    /// Takes the estimate of all work since the last call. The device must be idle. Its clock then
    /// starts again, with empty caches.
    fn take_estimate(&mut self) -> Estimate;
    /// Takes the counts and findings since the device was last cleared.
    fn take_observations(&mut self) -> Observations;
}

/// All that a [`Profiler`] has counted and found in one case.
pub struct Observations {
    pub counts: Counts,
    pub lines: Vec<LineCounts>,
    /// They come from all work, whether or not it was counted.
    pub findings: Vec<Finding>,
    /// This is the file and line of the first thing that depends on the wave size.
    pub subgroup_use: Option<(String, Option<usize>)>,
    /// This is the file and line of the atomic whose order most likely matters.
    pub order_use: Option<(String, Option<usize>)>,
    /// The case as a whole ran out of steps, though none of its workgroups did.
    pub is_too_large: bool,
}

/// The counts of one line of a shader or a plan.
pub struct LineCounts {
    pub file: String,
    pub line: usize,
    pub counts: Counts,
    /// They say in words what makes the line costly.
    pub remarks: Vec<String>,
}
