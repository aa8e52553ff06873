//! All that has been observed of a submission, before the rubric is applied to it.

use indexmap::IndexMap;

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
}

/// For each case's name, the submission's time divided by the solution's.
pub type TimeRatios = IndexMap<String, f64>;

/// What came of timing a submission against the solution on a GPU.
pub enum GpuTiming {
    Timed(TimeRatios),
    /// It could not be timed for this reason.
    Failed(String),
}
