//! Keeping a submission's worker off the terminal.

use vklab_results::{Params, Run};
use vklab_worker::Progress;

/// Sends a run's progress to the log. What a submission's worker prints is no part of a grade.
pub(crate) struct Quiet;

impl Progress for Quiet {
    fn status(&self, text: &str) {
        tracing::info!("{text}");
    }

    fn printed(&self, line: &str) {
        tracing::debug!("{}", vklab_report::printable(line));
    }

    fn case_starts(&self, _: &Run, _: &Params, _: usize) {}
}
