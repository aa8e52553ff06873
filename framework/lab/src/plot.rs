//! Checking a manifest's plots against its parameters.

use std::collections::BTreeSet;

use indexmap::IndexMap;
use vklab_files::yaml::Document;
use vklab_files::{FileError, unknown};
use vklab_results::{Case, Plot};

use super::{Lab, Param, ParamType};

pub(super) fn check(
    document: &Document,
    index: usize,
    plot: &Plot,
    params: &IndexMap<String, Param>,
) -> Result<(), FileError> {
    let refuse = |key: &str, message: &str| {
        Err(document.error(&["plots", &index.to_string(), key], message))
    };
    if let Some(key) = plot.unknown.keys().next() {
        return refuse(key, &unknown("key", key, Plot::KEYS));
    }
    for (key, name) in [("x", Some(&plot.x)), ("series", plot.series.as_ref())] {
        if let Some(name) = name.filter(|name| !params.contains_key(*name)) {
            return refuse(key, &unknown("parameter", name, params.keys()));
        }
    }
    if plot.series.as_ref() == Some(&plot.x) {
        return refuse("series", &format!("`{}` is already the plot's x", plot.x));
    }
    if plot.x_scale.is_some() && matches!(params[&plot.x].kind, ParamType::Choice | ParamType::Bool)
    {
        return refuse("x_scale", &format!("`{}` is not a number, so it has no scale", plot.x));
    }
    Ok(())
}

impl Lab {
    /// Only a run tells which metrics a lab has, and one device may lack what another gives. So this
    /// names only those that are a slip away from a metric of these cases.
    pub fn misspelt_metrics(&self, cases: &[Case]) -> Vec<String> {
        let known = BTreeSet::from_iter(cases.iter().flat_map(|case| case.metrics.keys()));
        let named = self.manifest.plots.iter().map(|plot| &plot.y).chain(&self.manifest.columns);
        // It is a metric of its own, though a slip away from the counter `flops`.
        let named = named.filter(|name| *name != "gflops");
        let slip = |name: &String| {
            let is_near = |known: &&&String| strsim::damerau_levenshtein(known, name) == 1;
            let near = known.iter().find(is_near)?;
            Some(format!(
                "the manifest names the metric `{name}`, which no case has; did you mean `{near}`?"
            ))
        };
        BTreeSet::from_iter(named).difference(&known).copied().filter_map(slip).collect()
    }
}
