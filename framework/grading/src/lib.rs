//! From a submission to a score. `docs/grading.md` and `docs/rubrics.md` are the manual.
//!
//! A `key` has the cases with the solution's counts. `evidence` runs a submission on those cases, `score`
//! holds that against the rubric, and the [`Verdict`] becomes [`feedback`]. Only the model's runs bear on
//! a score.

#![forbid(unsafe_code)]

pub mod class;
mod disk;
mod evidence;
pub mod feedback;
pub mod golden;
pub mod gradescope;
pub mod handout;
mod hashes;
mod key;
mod losses;
mod markers;
mod on_vulkan;
mod ramp;
mod run;
mod score;
pub mod student;
mod verdict;
pub mod verify;

pub use verdict::{Adjustment, Scored, Standing, Status, Verdict};
use vklab_results::{Params, Run};
use vklab_worker::Observer;

/// What a submission's worker prints is no part of a grade.
struct Quiet;

impl Observer for Quiet {
    fn status(&self, text: &str) {
        tracing::info!("{text}");
    }

    fn printed(&self, line: &str) {
        tracing::debug!("{}", vklab_report::printable(line));
    }

    fn progress(&self, _: &Run, _: &Params, _: usize) {}
}
