//! Sweeps, and the cases that they expand to.

use std::collections::HashSet;

use indexmap::IndexMap;
use vklab_files::unknown;
use vklab_files::yaml::{Value, scalar_text};
use vklab_results::{ParamValue, Params};

use crate::expression::Evaluator;
use crate::key_error::{AtKeys, KeyError, refuse};
use crate::param::{self, MAX_CASES, Param, ParamType, ValueError};
use crate::{Error, Lab, Result};

/// The default sweep on a discrete GPU.
pub const FULL: &str = "full";
/// The default sweep on the model.
pub const MODEL: &str = "model";
/// The default sweep on any other device.
pub const QUICK: &str = "quick";

/// The values of some parameters. Its cases are all their combinations, the last changing fastest.
pub type Axes = IndexMap<String, Vec<ParamValue>>;

/// The cases of a sweep that meet the lab's constraints.
pub struct Expansion {
    pub cases: Vec<Params>,
    /// How many combinations each constraint left out.
    pub dropped: IndexMap<String, usize>,
}

/// Reads a sweep, which is one set of axes or a list of them.
pub(crate) fn read(
    sweep: &Value,
    params: &IndexMap<String, Param>,
) -> std::result::Result<Vec<Axes>, KeyError> {
    // Cases are counted after each part, so that no manifest can fill the memory with ranges.
    let mut cases = 0;
    let mut read_part = |part| {
        let axes = read_axes(part, params)?;
        cases = size(&axes).saturating_add(cases);
        if cases > MAX_CASES { refuse(&[], too_many(cases)) } else { Ok(axes) }
    };
    let Some(parts) = sweep.as_sequence().filter(|parts| !parts.is_empty()) else {
        return Ok(vec![read_part(sweep)?]);
    };
    let parts = parts.iter().enumerate();
    parts
        .map(|(index, part)| read_part(part).map_err(|it| it.under(&[&index.to_string()])))
        .collect()
}

fn read_axes(
    part: &Value,
    params: &IndexMap<String, Param>,
) -> std::result::Result<Axes, KeyError> {
    let Some(written) = part.as_mapping() else {
        return refuse(&[], "expected parameters with their values");
    };
    let mut axes = Axes::new();
    for (name, values) in written {
        let name = scalar_text(name).at(&[])?;
        let items = values.as_sequence().map_or(std::slice::from_ref(values), Vec::as_slice);
        let texts = items.iter().map(scalar_text).collect::<std::result::Result<Vec<_>, _>>();
        let values = axis(params, &name, &texts.at(&[&name])?).at(&[&name])?;
        axes.insert(name, values);
    }
    Ok(axes)
}

fn axis(
    params: &IndexMap<String, Param>,
    name: &str,
    texts: &[impl AsRef<str>],
) -> std::result::Result<Vec<ParamValue>, ValueError> {
    param::find(params, name)?.values(texts)
}

/// Gives the number of combinations.
fn size(axes: &Axes) -> usize {
    axes.values().map(Vec::len).fold(1, usize::saturating_mul)
}

fn too_many(cases: usize) -> String {
    format!("this sweep has {cases} cases; the limit is {MAX_CASES}")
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
            let name = name.trim();
            let values = axis(&self.params, name, &Vec::from_iter(values.split(',')))
                .map_err(|error| refuse(error.to_string()))?;
            if axes.insert(name.into(), values).is_some() {
                return Err(refuse(format!(
                    "`{name}` is set twice; give all its values at once, with commas"
                )));
            }
        }
        Ok(axes)
    }

    /// Names the sweep to run: the `usual` one for the device, else `quick`, else the first. A lab
    /// may have none.
    pub fn default_sweep(&self, usual: &'static str) -> Option<&str> {
        [usual, QUICK]
            .into_iter()
            .chain(self.sweeps.keys().map(String::as_str))
            .find(|name| self.sweeps.contains_key(*name))
    }

    /// Gives the cases of a sweep, in which `fixed` replaces the sweep's own values.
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
        let mut seen = HashSet::new();
        let evaluator = Evaluator::default();
        let all = parts
            .iter()
            .flat_map(|axes| (0..size(axes)).map(move |index| self.combination(axes, index)));
        'cases: for case in all.filter(|case| seen.insert(format!("{case:?}"))) {
            for constraint in &self.constraints {
                let holds = evaluator.holds(constraint, &case);
                if !holds.map_err(|error| Error::Usage(error.to_string()))? {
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

    /// Picks the parts of a sweep that are meant for the `fixed` values.
    ///
    /// Parts often differ in a parameter of type `choice`, such as the kernel, and each has the
    /// sizes that suit its choice. If some parts have a choice that is fixed, the others are left
    /// out.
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

    /// Gives all parameters of one case. A value that the case has `fixed` wins over a student's
    /// `tuned` one.
    pub fn case(&self, tuned: &Axes, fixed: &Params) -> Result<Params> {
        let fixed = fixed.iter().map(|(name, value)| (name.clone(), vec![value.clone()]));
        Ok(self
            .expand(None, &tuned.clone().into_iter().chain(fixed).collect())?
            .cases
            .swap_remove(0))
    }

    fn combination(&self, axes: &Axes, mut index: usize) -> Params {
        let mut case = self.defaults();
        for (name, values) in axes.iter().rev() {
            case.insert(name.clone(), values[index % values.len()].clone());
            index /= values.len();
        }
        case
    }
}
