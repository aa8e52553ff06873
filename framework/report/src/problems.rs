//! Why cases failed or did not run. What several cases share is said once.

use std::hash::Hash;

use vklab_results::{Case, Run, Status};

use crate::figure::{case_label, devices_label, varying};
use crate::findings::finding;
use crate::text::indent;

const MAX_SHOWN: usize = 20;

/// Each problem with its label, its message and the cases that have it.
pub(crate) fn all(run: &Run) -> Vec<(String, String, Vec<&Case>)> {
    let problems = gather(run, |case| {
        let label = |label: &str, text: &str| (label.to_owned(), text.to_owned());
        let findings = case
            .findings
            .iter()
            .map(|found| label(if found.is_error() { "FAIL" } else { "warning" }, &finding(found)));
        let checks =
            case.checks.iter().filter_map(|check| Some(label("FAIL", check.message.as_ref()?)));
        let reason = case.reason.iter().map(|reason| {
            label(if case.status == Status::Skip { "skip" } else { "ERROR" }, reason)
        });
        findings.chain(checks).chain(reason).collect()
    });
    problems.into_iter().map(|((label, message), cases)| (label, message, cases)).collect()
}

pub(crate) fn render(run: &Run) -> String {
    let (problems, mut text) = (all(run), String::new());
    for (label, message, affected) in problems.iter().take(MAX_SHOWN) {
        text += format!("{label} {}", cases(run, affected)).trim_end();
        text += &format!("\n{}", indent(message, "  "));
    }
    if problems.len() > MAX_SHOWN {
        text += &format!("and {} more, which --json has\n", problems.len() - MAX_SHOWN);
    }
    text
}

/// Each distinct key with the cases that have it, in order of first appearance.
pub(crate) fn gather<K: Clone + Eq + Hash>(
    run: &Run,
    keys: impl Fn(&Case) -> Vec<K>,
) -> Vec<(K, Vec<&Case>)> {
    let all = run.cases.iter().flat_map(|case| keys(case).into_iter().map(move |key| (key, case)));
    let groups = crate::grouped(all, |(key, _)| key.clone()).into_iter();
    groups.map(|(key, own)| (key, own.into_iter().map(|(_, case)| case).collect())).collect()
}

/// Names cases by what they share, and what tells them from the run's others.
pub(crate) fn cases(run: &Run, cases: &[&Case]) -> String {
    let (varying, mut shared) = (varying(run), cases[0].params.clone());
    shared.retain(|name, value| {
        varying.contains(&name) && cases.iter().all(|case| case.params.get(name) == Some(value))
    });
    let on_same = |all: &mut dyn Iterator<Item = &Case>| {
        all.map(|case| &case.devices).all(|devices| *devices == cases[0].devices)
    };
    let device = (on_same(&mut cases.iter().copied()) && !on_same(&mut run.cases.iter()))
        .then(|| format!("on device {}", devices_label(run, &cases[0].devices)));
    let count = (cases.len() > 1)
        .then(|| format!("{} cases{}", cases.len(), if shared.is_empty() { "" } else { " with" }));
    let parts = [count, Some(case_label(run, &shared)), device];
    Vec::from_iter(parts.into_iter().flatten().filter(|part| !part.is_empty())).join(" ")
}
