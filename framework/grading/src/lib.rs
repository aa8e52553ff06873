//! From a submission to a score. `docs/grading.md` and `docs/rubrics.md` are the manual.
//!
//! A `key` has the cases with the solution's counts. `evidence` runs a submission on those cases, `score`
//! holds that against the rubric, and the [`Verdict`] becomes [`feedback`]. Only the model's runs bear on
//! a score.

#![forbid(unsafe_code)]

pub mod deductions;
pub mod disk;
pub mod feedback;
pub mod golden;
pub mod grader;
pub mod handout;
pub mod hashes;
pub mod key;
mod markers;
mod on_vulkan;
mod ramp;
mod run;
pub mod score;
pub mod student;
pub mod verdict;
pub mod verify;

use vklab_results::{Params, Run};
use vklab_worker::Progress;

pub use self::verdict::{Adjustment, CriterionScore, CriterionStatus, Status, Verdict};

/// What a submission's worker prints is no part of a grade.
struct Quiet;

impl Progress for Quiet {
    fn status(&self, text: &str) {
        tracing::info!("{text}");
    }

    fn printed(&self, line: &str) {
        tracing::debug!("{}", vklab_report::printable(line));
    }

    fn case_starts(&self, _: &Run, _: &Params, _: usize) {}
}
