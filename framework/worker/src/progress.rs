//! How a command hears of a run.

use vklab_results::{Params, Run};

/// Hears how a run is going, so that a command can show that to its user.
pub trait Progress {
    /// Something that takes time has begun, such as a build or a wait for a GPU.
    fn status(&self, text: &str);
    /// The worker, a plug-in or a driver has printed this line.
    fn printed(&self, line: &str);
    /// The case with the parameters `next` starts. `run` has all that have finished, out of `total`.
    fn case_starts(&self, run: &Run, next: &Params, total: usize);
}
