//! Checking a manifest's plots against its parameters.

use indexmap::IndexMap;
use vklab_files::yaml::Document;
use vklab_files::{FileError, unknown};
use vklab_results::Plot;

use super::{Param, ParamType};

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
