//! All that has been observed of a submission, before the rubric is applied to it.

use indexmap::IndexMap;
use vklab_results::Inputs;

use crate::model_run::ModelRun;
use crate::verdict::CrossCheck;

/// The runs of one submission, or the reason why it has none. A score is worked out from this alone.
#[derive(Default)]
pub struct Evidence {
    /// The submission cannot run at all for this reason, which is its own fault.
    pub refusal: Option<String>,
    /// The refusal concerns the submission's parameters in a hidden case.
    pub is_refusal_hidden: bool,
    /// The submission could not be run here for this reason, which is not its fault.
    pub breakdown: Option<String>,
    pub runs: Vec<ModelRun>,
    pub cross_check: Option<CrossCheck>,
    /// This is present if a `measured` criterion asked for the submission to be timed.
    pub timing: Option<GpuTiming>,
    /// Only `check` makes this, if an output is wrong. It bears on the feedback, and not on the score.
    pub diagnosis: Option<Diagnosis>,
}

/// What is known of the first wrong element of one public run.
#[derive(Default)]
pub struct Diagnosis {
    /// This is the run's index in the evidence.
    pub run: usize,
    /// This says where the element came from, unless it was never written or the case is too large.
    pub text: Option<String>,
    /// The solution makes the element of these inputs.
    pub should_use: Option<Inputs>,
}

/// For each case's name, the submission's time divided by the solution's.
pub type TimeRatios = IndexMap<String, f64>;

/// What came of timing a submission against the solution on a GPU.
pub enum GpuTiming {
    Timed(TimeRatios),
    /// It could not be timed for this reason.
    Failed(String),
}
