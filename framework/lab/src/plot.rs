//! Checking a manifest's plots against its parameters.

use std::collections::BTreeSet;

use indexmap::IndexMap;
use vklab_results::{Case, Plot};

use crate::key_error::{AtKeys, KeyError, refuse};
use crate::param::{self, Param};
use crate::{Lab, UnknownName};

pub(crate) fn check(plot: &Plot, params: &IndexMap<String, Param>) -> Result<(), KeyError> {
    if let Some(key) = plot.unknown.keys().next() {
        return refuse(&[key], UnknownName::new("key", key, Plot::KEYS));
    }
    let x = param::find(params, &plot.x).at(&["x"])?;
    if let Some(series) = &plot.series {
        param::find(params, series).at(&["series"])?;
        if *series == plot.x {
            return refuse(&["series"], format!("`{series}` is already the plot's x"));
        }
    }
    if plot.x_scale.is_some() && !x.kind.is_number() {
        return refuse(&["x_scale"], format!("`{}` is not a number, so it has no scale", plot.x));
    }
    Ok(())
}

impl Lab {
    /// Gives a warning for each metric that the manifest seems to misspell.
    ///
    /// Only a run tells which metrics a lab has, and one device may lack what another gives. So a
    /// name counts as misspelt only if it is one edit away from a metric of these cases.
    pub fn misspelt_metrics(&self, cases: &[Case]) -> Vec<String> {
        let known = BTreeSet::from_iter(cases.iter().flat_map(|case| case.metrics.keys()));
        let named = self.manifest.plots.iter().map(|plot| &plot.y).chain(&self.manifest.columns);
        // `gflops` is a metric of its own, though it is one edit away from the counter `flops`.
        let named = named.filter(|name| *name != "gflops");
        let warning = |name: &String| {
            let is_near = |known: &&&String| strsim::damerau_levenshtein(known, name) == 1;
            let near = known.iter().find(is_near)?;
            Some(format!(
                "the manifest names the metric `{name}`, which no case has; did you mean `{near}`?"
            ))
        };
        BTreeSet::from_iter(named).difference(&known).copied().filter_map(warning).collect()
    }
}
