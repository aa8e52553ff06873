//! What limits a run's cases. Many cases share a bound, so one speaks for each.

use vklab_device::Bound;
use vklab_results::{Case, Run};

use crate::problems;

pub(crate) struct Limit<'a> {
    pub bound: Option<Bound>,
    /// Of the cases with this bound, the slowest by its estimate.
    pub case: &'a Case,
    pub count: usize,
}

/// What most of a case's estimated or predicted time waits for.
pub(crate) fn bound(case: &Case) -> Option<Bound> {
    let named = ["time", "predicted_time"].iter().find_map(|name| case.metrics.get(*name)?.bound);
    named.or(parts(case).first().map(|(bound, _)| *bound))
}

/// The largest first, even if a tool has sorted the result's keys by name.
pub(crate) fn parts(case: &Case) -> Vec<(Bound, f64)> {
    let mut parts = Vec::from_iter(case.bounds.iter().map(|(&bound, &seconds)| (bound, seconds)));
    parts.sort_by(|a, b| b.1.total_cmp(&a.1));
    parts
}

/// In order of first appearance.
pub(crate) fn distinct(run: &Run) -> Vec<Limit<'_>> {
    let time = |case: &Case| case.bounds.values().sum::<f64>();
    let limited = run.cases.iter().filter(|case| case.limit.is_some() || !case.bounds.is_empty());
    let limit = |(bound, cases): (_, Vec<_>)| {
        let count = cases.len();
        let case = cases.into_iter().reduce(|a, b| if time(b) > time(a) { b } else { a })?;
        Some(Limit { bound, case, count })
    };
    crate::grouped(limited, |case| bound(case)).into_iter().filter_map(limit).collect()
}

pub(crate) fn render(run: &Run) -> String {
    let line = |Limit { case, .. }| {
        let label = problems::cases(run, &[case]);
        let at = if label.is_empty() { "" } else { " at " };
        Some(format!("limit{at}{label}: {}\n", case.limit.as_ref()?))
    };
    distinct(run).into_iter().filter_map(line).collect()
}
