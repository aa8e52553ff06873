//! How a command hears of a run.

use vklab_results::{Params, Run};

/// Hears how a run is going.
pub trait Progress {
    /// Something that takes time has begun, such as a build or a wait for a GPU.
    fn status(&self, text: &str);
    /// A line that the worker, a plug-in or a driver printed.
    fn printed(&self, line: &str);
    /// The next case starts. `run` has all that have finished.
    fn case_starts(&self, run: &Run, next: &Params, total: usize);
}
