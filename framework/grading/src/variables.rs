//! The values that a rubric's expressions can name.

use indexmap::IndexMap;
use vklab_lab::{CLEAN, CORRECT, GOLDEN};
use vklab_results::{Case, MetricSource, ParamValue, Params};

/// A run's counts, by name.
pub(crate) type Counts = IndexMap<String, f64>;

/// Gives the metrics that are the same on every machine, and so may be graded. A share keeps four
/// digits, as it does in a golden.
pub(crate) fn counts(case: &Case) -> Counts {
    let counted = case.metrics.iter().filter(|(_, metric)| metric.source == MetricSource::Counted);
    counted.map(|(name, metric)| (name.clone(), (metric.value * 1e4).round() / 1e4)).collect()
}

/// The two flags that a rubric can name.
#[derive(Clone, Copy)]
pub(crate) struct Flags {
    pub correct: bool,
    pub clean: bool,
}

/// Gives a case's parameters, its counts, the solution's `golden` counts, and the flags. A counter
/// that the run lacks has counted nothing.
pub(crate) fn of(golden: &Counts, case: &Case, flags: Flags) -> Params {
    let mut variables = vklab_lab::as_floats(&case.params);
    let own = counts(case);
    for (name, &value) in golden {
        variables.insert(name.clone(), ParamValue::Float(own.get(name).copied().unwrap_or(0.0)));
        variables.insert(format!("{GOLDEN}{name}"), ParamValue::Float(value));
    }
    variables.insert(CORRECT.into(), ParamValue::Bool(flags.correct));
    variables.insert(CLEAN.into(), ParamValue::Bool(flags.clean));
    variables
}
