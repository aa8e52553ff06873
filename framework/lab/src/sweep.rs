//! Sweeps, and the cases that they expand to.

use std::collections::HashSet;

use indexmap::IndexMap;
use vklab_files::yaml::{Document, Value, scalar_text};
use vklab_files::{FileError, unknown};
use vklab_results::{ParamValue, Params};

use super::{Evaluator, Lab, Param, ParamType};
use crate::{Error, Result};

// The sweeps that are the default: on a discrete GPU, on the model, and elsewhere.
pub const FULL: &str = "full";
pub const MODEL: &str = "model";
pub const QUICK: &str = "quick";

pub(super) const MAX_CASES: usize = 10_000;

/// The values of some parameters. Its cases are all their combinations, the last changing fastest.
pub type Axes = IndexMap<String, Vec<ParamValue>>;

pub struct Expansion {
    pub cases: Vec<Params>,
    /// How many combinations each constraint left out.
    pub dropped: IndexMap<String, usize>,
}

/// A sweep is one set of axes, or a list of them.
pub(super) fn read(
    document: &Document,
    sweep: &str,
    parts: &Value,
    params: &IndexMap<String, Param>,
) -> std::result::Result<Vec<Axes>, FileError> {
    let mut cases = 0;
    let mut part = |index: Option<usize>, part: &Value| {
        let mut keys = vec!["sweeps".to_owned(), sweep.to_owned()];
        keys.extend(index.map(|index| index.to_string()));
        let axes = part
            .as_mapping()
            .ok_or_else(|| document.error(&keys, "expected parameters with their values"))?;
        let axis = |(name, values): (&Value, &Value)| {
            let name = scalar_text(name).unwrap_or_default();
            let items = values.as_sequence().map_or(std::slice::from_ref(values), Vec::as_slice);
            let texts = items.iter().map(scalar_text).collect::<std::result::Result<Vec<_>, _>>();
            let values = texts.and_then(|texts| axis(params, &name, &texts));
            values
                .map(|values| (name.clone(), values))
                .map_err(|why| document.error(&[&keys[..], &[name]].concat(), &why))
        };
        // Counted as they are read, so that no manifest can fill the memory with ranges.
        let axes = axes.iter().map(axis).collect::<std::result::Result<Axes, _>>()?;
        cases = size(&axes).saturating_add(cases);
        match cases {
            ..=MAX_CASES => Ok(axes),
            _ => Err(document.error(&keys, &too_many(cases))),
        }
    };
    match parts.as_sequence().filter(|parts| !parts.is_empty()) {
        Some(parts) => {
            parts.iter().enumerate().map(|(index, axes)| part(Some(index), axes)).collect()
        }
        None => Ok(vec![part(None, parts)?]),
    }
}

fn size(axes: &Axes) -> usize {
    axes.values().map(Vec::len).fold(1, usize::saturating_mul)
}

fn too_many(cases: usize) -> String {
    format!("this sweep has {cases} cases; the limit is {MAX_CASES}")
}

fn axis<S: AsRef<str>>(
    params: &IndexMap<String, Param>,
    name: &str,
    texts: &[S],
) -> std::result::Result<Vec<ParamValue>, String> {
    let param = params.get(name).ok_or_else(|| unknown("parameter", name, params.keys()))?;
    let mut values = Vec::new();
    for text in texts {
        values.extend(param.values(text.as_ref())?);
        if values.len() > MAX_CASES {
            return Err(format!("more than {MAX_CASES} values, which is the limit"));
        }
    }
    if values.is_empty() { Err("expected at least one value".into()) } else { Ok(values) }
}

impl Lab {
    /// Reads the `NAME=V[,V...]` of each `--set`.
    pub fn settings(&self, settings: &[String]) -> Result<Axes> {
        let mut axes = Axes::new();
        let names_a_parameter = |text: &str| {
            text.split_once('=').is_some_and(|(name, _)| self.params.contains_key(name.trim()))
        };
        for setting in settings {
            let refuse = |why: String| Error::Usage(format!("--set {setting}: {why}"));
            let (name, values) =
                setting.split_once('=').ok_or_else(|| refuse("expected NAME=VALUE".into()))?;
            if values.split(',').skip(1).any(names_a_parameter) {
                return Err(refuse("give each parameter its own --set".into()));
            }
            let (name, texts) = (name.trim(), values.split(',').collect::<Vec<_>>());
            if axes.insert(name.into(), axis(&self.params, name, &texts).map_err(refuse)?).is_some()
            {
                return Err(refuse(format!(
                    "`{name}` is set twice; give all its values at once, with commas"
                )));
            }
        }
        Ok(axes)
    }

    /// The one that is usual on the device, else `quick`, else the first. A lab may have none.
    pub fn default_sweep(&self, usual: &'static str) -> Option<&str> {
        [usual, QUICK]
            .into_iter()
            .chain(self.sweeps.keys().map(String::as_str))
            .find(|name| self.sweeps.contains_key(*name))
    }

    /// The cases of a sweep, in which `fixed` replaces the sweep's own values.
    pub fn expand(&self, sweep: Option<&str>, fixed: &Axes) -> Result<Expansion> {
        let defaults_only = vec![Axes::new()];
        let parts = sweep.map_or(Ok(&defaults_only), |name| {
            self.sweeps
                .get(name)
                .ok_or_else(|| Error::Usage(unknown("sweep", name, self.sweeps.keys())))
        })?;
        let parts: Vec<Axes> = self
            .parts_for(parts, fixed)
            .into_iter()
            .map(|axes| axes.clone().into_iter().chain(fixed.clone()).collect())
            .collect();
        let combinations = parts.iter().map(size).fold(0, usize::saturating_add);
        if combinations > MAX_CASES {
            return Err(Error::Usage(too_many(combinations)));
        }

        let mut expansion = Expansion { cases: Vec::new(), dropped: IndexMap::new() };
        let (mut seen, evaluator) = (HashSet::new(), Evaluator::default());
        let all = parts
            .iter()
            .flat_map(|axes| (0..size(axes)).map(move |index| self.combination(axes, index)));
        'cases: for case in all.filter(|case| seen.insert(format!("{case:?}"))) {
            for constraint in &self.constraints {
                if !evaluator.holds(constraint, &case).map_err(Error::Usage)? {
                    *expansion.dropped.entry(constraint.text.clone()).or_default() += 1;
                    continue 'cases;
                }
            }
            expansion.cases.push(case);
        }
        match expansion.dropped.first().filter(|_| expansion.cases.is_empty()) {
            Some((constraint, _)) => Err(Error::Usage(format!(
                "no case is left: these values break the lab's constraint `{constraint}`"
            ))),
            None => Ok(expansion),
        }
    }

    /// A choice tells a sweep's parts apart. Where some have one that is `fixed`, the others' values are
    /// meant for something else.
    fn parts_for<'p>(&self, parts: &'p [Axes], fixed: &Axes) -> Vec<&'p Axes> {
        let mut parts = Vec::from_iter(parts);
        let choices = self.params.iter().filter(|(_, param)| param.kind == ParamType::Choice);
        for (name, param) in choices {
            let Some(wanted) = fixed.get(name) else { continue };
            let has_one = |part: &&Axes| {
                let own =
                    part.get(name).map_or(std::slice::from_ref(&param.default), Vec::as_slice);
                own.iter().any(|value| wanted.contains(value))
            };
            if parts.iter().any(has_one) {
                parts.retain(has_one);
            }
        }
        parts
    }

    /// All parameters of one case. Those that it fixes come before a student's `tuned` ones.
    pub fn case(&self, tuned: &Axes, fixed: &Params) -> Result<Params> {
        let fixed = fixed.iter().map(|(name, value)| (name.clone(), vec![value.clone()]));
        Ok(self
            .expand(None, &tuned.clone().into_iter().chain(fixed).collect())?
            .cases
            .swap_remove(0))
    }

    fn combination(&self, axes: &Axes, mut index: usize) -> Params {
        let mut case: Params =
            self.params.iter().map(|(name, param)| (name.clone(), param.default.clone())).collect();
        for (name, values) in axes.iter().rev() {
            case.insert(name.clone(), values[index % values.len()].clone());
            index /= values.len();
        }
        case
    }
}
