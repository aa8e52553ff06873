//! Two results, case by case. These types are what `compare --json` prints.

mod notices;
mod pairing;
mod text;
mod verdict;

use std::collections::BTreeMap;

use serde::Serialize;
use vklab_results::{Case, Metric, MetricSource, Params, Run, Status};

pub use self::verdict::Verdict;
use crate::figure::metric_names;
use crate::{Named, Provenance};

#[derive(Serialize)]
pub struct Rules {
    /// The name of a time.
    pub metric: String,
    /// Times that differ by no more than this share of the smaller are the same.
    pub threshold: f64,
    /// `None` is the default for the kind of device.
    pub drift: Option<f64>,
    /// A case that cannot be judged fails the comparison.
    pub strict: bool,
}

#[derive(Serialize)]
pub struct Comparison<'a> {
    pub experiment: &'a str,
    pub a: &'a str,
    pub b: &'a str,
    #[serde(flatten)]
    pub rules: Rules,
    pub passed: bool,
    pub counts: BTreeMap<Verdict, usize>,
    pub notices: Vec<String>,
    pub cases: Vec<Compared<'a>>,
    #[serde(skip)]
    runs: [&'a Run; 2],
}

#[derive(Serialize)]
pub struct Compared<'a> {
    pub params: &'a Params,
    pub verdict: Verdict,
    /// B's time over A's.
    pub ratio: Option<f64>,
    /// The change, as a share of the smaller time, that noise alone could have made.
    pub noise: Option<f64>,
    pub a: Option<Side<'a>>,
    pub b: Option<Side<'a>>,
    pub counters: Vec<Changed<'a>>,
}

#[derive(Serialize)]
pub struct Side<'a> {
    pub devices: &'a [usize],
    pub status: Status,
    pub time: Option<&'a Metric>,
}

#[derive(Serialize)]
pub struct Changed<'a> {
    pub name: &'a str,
    pub a: &'a Metric,
    pub b: &'a Metric,
}

/// The error is a message for the user.
pub fn compare<'a>(a: Named<'a>, b: Named<'a>, rules: Rules) -> Result<Comparison<'a>, String> {
    let (pairs, runs) = (pairing::pair(a, b)?, [a.run, b.run]);
    check_metric(runs, &rules.metric)?;
    let cases = Vec::from_iter(pairs.into_iter().filter_map(|pair| compared(runs, pair, &rules)));
    let mut counts = BTreeMap::new();
    cases.iter().for_each(|case| *counts.entry(case.verdict).or_default() += 1);
    Ok(Comparison {
        experiment: &a.run.experiment,
        a: a.name,
        b: b.name,
        passed: !cases.iter().any(|case| case.fails(rules.strict)),
        notices: notices::all(runs, &cases),
        rules,
        counts,
        cases,
        runs,
    })
}

impl Compared<'_> {
    fn fails(&self, strict: bool) -> bool {
        // A case that neither machine can run is nothing left unjudged.
        let is_skipped =
            |side: &Option<Side>| side.as_ref().is_some_and(|it| it.status == Status::Skip);
        self.verdict.fails(strict) && !(is_skipped(&self.a) && is_skipped(&self.b))
    }
}

fn check_metric(runs: [&Run; 2], name: &str) -> Result<(), String> {
    let is_time = |name: &&String| {
        let mut cases = runs.iter().flat_map(|run| &run.cases);
        cases.any(|case| case.metrics.get(*name).is_some_and(|metric| metric.unit == "s"))
    };
    let mut times = Vec::from_iter(runs.into_iter().flat_map(metric_names).filter(is_time));
    times.sort();
    times.dedup();
    // Results with no time at all still have statuses and counters to compare.
    if name == "time" || times.iter().any(|time| *time == name) {
        return Ok(());
    }
    let known = Vec::from_iter(times.iter().map(|time| time.as_str())).join(", ");
    let known = if known.is_empty() { "none" } else { &known };
    Err(format!("--metric: neither result has a time called `{name}`; they have {known}"))
}

fn compared<'a>(
    runs: [&Run; 2],
    pair: [Option<&'a Case>; 2],
    rules: &Rules,
) -> Option<Compared<'a>> {
    let time = |case: &'a Case| case.metrics.get(&rules.metric);
    let side =
        |case: &'a Case| Side { devices: &case.devices, status: case.status, time: time(case) };
    let is_broken = |case: &Case| matches!(case.status, Status::Fail | Status::Error);
    // The time of wrong work says nothing about the right work's.
    let usable = |case: &'a Case| time(case).filter(|time| time.value > 0.0 && !is_broken(case));

    let (mut ratio, mut noise) = (None, None);
    let verdict = match pair {
        [first, Some(b)] if is_broken(b) && !first.is_some_and(is_broken) => Verdict::NewlyFailed,
        [_, None] => Verdict::OnlyInA,
        [None, _] => Verdict::OnlyInB,
        [Some(a), Some(b)] if is_broken(a) && b.status == Status::Pass => Verdict::Fixed,
        [Some(a), Some(b)] => match usable(a).zip(usable(b)) {
            None => Verdict::Untimed,
            Some((first, second)) => {
                let standings = [
                    Provenance::of(runs[0], a, first.source),
                    Provenance::of(runs[1], b, second.source),
                ];
                let verdict;
                (verdict, noise) = verdict::judge([first, second], standings, rules);
                ratio = Some(second.value / first.value);
                verdict
            }
        },
    };
    let [a, b] = pair;
    let counters = a.zip(b).map(|(a, b)| changed(a, b)).unwrap_or_default();
    let params = &a.or(b)?.params;
    Some(Compared { params, verdict, ratio, noise, a: a.map(side), b: b.map(side), counters })
}

/// Counts and compilers' figures that differ. Times, and what follows from them, always do.
fn changed<'a>(a: &'a Case, b: &'a Case) -> Vec<Changed<'a>> {
    let is_count = |metric: &Metric| match metric.source {
        MetricSource::Counted | MetricSource::Compiled => true,
        MetricSource::Estimated => matches!(metric.unit.as_str(), "" | "B"),
        MetricSource::Measured | MetricSource::Spec => false,
    };
    let both =
        a.metrics.iter().filter_map(|(name, a)| Some(Changed { name, a, b: b.metrics.get(name)? }));
    both.filter(|Changed { a, b, .. }| is_count(a) && is_count(b) && a.value != b.value).collect()
}
