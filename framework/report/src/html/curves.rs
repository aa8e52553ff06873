//! Which cases a plot joins. A sweep is often a union of parts, each of which varies one thing, so a
//! curve holds only cases that agree in every parameter but the plot's x.

use std::collections::BTreeSet;

use vklab_results::{Case, Status};

use super::subject::Subject;
use super::{distinct, grouped};
use crate::figure;

/// Parameters by name, with their values as people read them.
pub(super) type Settings = Vec<(String, String)>;

pub(super) struct Curve<'a> {
    /// A place among the subjects.
    pub subject: usize,
    /// All parameters but x.
    pub settings: Settings,
    pub cases: Vec<&'a Case>,
}

impl Curve<'_> {
    pub fn get(&self, name: &str) -> Option<&str> {
        self.settings.iter().find(|(own, _)| own == name).map(|(_, value)| value.as_str())
    }

    /// Those of these parameters that it has, as in `n=64 tile=8`.
    pub fn label(&self, names: &[&str]) -> String {
        let pairs = names
            .iter()
            .filter_map(|name| Some(format!("{name}={}", self.get(name)?.replace(' ', ""))));
        Vec::from_iter(pairs).join(" ")
    }

    pub fn is_drawn(&self, metric: &str) -> bool {
        self.cases.iter().any(|case| is_shown(case, metric))
    }
}

/// The curves along a parameter. A lone case stays only where another subject has its curve.
pub(super) fn along<'a>(x: &str, subjects: &[Subject<'a>]) -> Vec<Curve<'a>> {
    let mut curves = Vec::new();
    for (subject, Subject { run, cases, .. }) in subjects.iter().enumerate() {
        let settings = |case: &&Case| {
            let others = case.params.iter().filter(|(name, _)| *name != x);
            Settings::from_iter(
                others.map(|(name, value)| (name.clone(), figure::param(run, name, value))),
            )
        };
        let cases = cases.iter().map(|(_, case)| *case).filter(|case| case.params.contains_key(x));
        let groups = grouped(cases, settings).into_iter();
        curves.extend(groups.map(|(settings, cases)| Curve { subject, settings, cases }));
    }
    let sweeps = |curves: &[Curve]| {
        let cases = curves.iter().flat_map(|curve| &curve.cases);
        distinct(cases.map(|case| case.params[x].to_string())).len() > 1
    };
    // Two results need not list their parameters in the same order.
    let alike = grouped(curves, |curve| BTreeSet::from_iter(curve.settings.clone()))
        .into_iter()
        .map(|(_, alike)| alike);
    let mut kept = Vec::from_iter(alike.filter(|alike| sweeps(alike)).flatten());
    kept.sort_by_key(|curve| curve.subject);
    kept
}

/// The parameters in which these curves differ.
pub(super) fn differing<'a>(curves: &[&'a Curve]) -> Vec<&'a str> {
    let names = curves.iter().flat_map(|curve| &curve.settings).map(|(name, _)| name.as_str());
    let mut names = distinct(names);
    names.retain(|name| curves.iter().any(|curve| curve.get(name) != curves[0].get(name)));
    names
}

/// The figures of wrong work would pass for those of the right work.
pub(super) fn is_shown(case: &Case, metric: &str) -> bool {
    case.status == Status::Pass && case.metrics.contains_key(metric)
}
