//! The parameters and the metrics that a run's cases have.

use vklab_results::{Params, Run};

use crate::groups::distinct;

/// All cases of a run have the same parameters, so the first case tells their names.
pub(crate) fn param_names(run: &Run) -> Vec<&String> {
    run.cases.iter().take(1).flat_map(|case| case.params.keys()).collect()
}

/// Gives the names of the parameters that differ between cases.
pub(crate) fn varying(run: &Run) -> Vec<&String> {
    let first = run.cases.iter().take(1).flat_map(|case| &case.params);
    first
        .filter(|(name, value)| run.cases.iter().any(|case| case.params.get(*name) != Some(value)))
        .map(|(name, _)| name)
        .collect()
}

/// Gives the parameters that have the same value in every case.
pub(crate) fn fixed_params(run: &Run) -> Params {
    let Some(first) = run.cases.first() else { return Params::new() };
    let varying = varying(run);
    let mut fixed = first.params.clone();
    fixed.retain(|name, _| !varying.contains(&name));
    fixed
}

/// Gives the name of every metric that some case has, in the order of first appearance.
pub(crate) fn metric_names(run: &Run) -> Vec<&String> {
    distinct(run.cases.iter().flat_map(|case| case.metrics.keys()))
}
