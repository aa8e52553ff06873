//! Sweeps, and the cases that they expand to.

use std::collections::HashSet;

use indexmap::IndexMap;
use vklab_files::unknown;
use vklab_files::yaml::{Value, scalar_text};
use vklab_results::{ParamValue, Params};

use crate::expression::Evaluator;
use crate::key_error::{AtKeys, KeyError, refuse};
use crate::param::{self, MAX_CASES, Param, ParamType, ValueError};
use crate::sizing::{SizeBounds, SizeRule, Sizing};
use crate::{Error, Lab, Result};

/// The default sweep on a GPU that has the memory for it.
pub const FULL: &str = "full";
/// The default sweep on the model.
pub const MODEL: &str = "model";
/// The default sweep on any other device.
pub const QUICK: &str = "quick";

/// The values of some parameters. Its cases are all their combinations, the last changing fastest.
pub type Axes = IndexMap<String, Vec<ParamValue>>;

/// One map of a sweep.
#[derive(Default)]
pub(crate) struct Part {
    /// A size that follows the device has its value `from` here.
    axes: Axes,
    size_rule: Option<SizeRule>,
}

/// The cases of a sweep that meet the lab's constraints.
#[derive(Default)]
pub struct Expansion {
    pub cases: Vec<Params>,
    /// How many combinations each constraint left out.
    pub dropped: IndexMap<String, usize>,
    /// Each case with a size that follows the device has one of these.
    pub sizings: Vec<Sizing>,
}

/// One case of an [`Expansion`], with how its size was chosen.
#[derive(Clone, Debug)]
pub struct SizedCase {
    pub params: Params,
    sizing: Option<Sizing>,
}

impl Expansion {
    /// Puts cases together that may come from several expansions.
    pub fn of_cases(cases: &[SizedCase]) -> Self {
        let mut expansion = Self::default();
        for SizedCase { params, mut sizing } in cases.iter().cloned() {
            if let Some(sizing) = &mut sizing {
                sizing.case = expansion.cases.len();
            }
            expansion.sizings.extend(sizing);
            expansion.cases.push(params);
        }
        expansion
    }

    pub(crate) fn into_cases(self) -> Vec<SizedCase> {
        let cases = self.cases.into_iter().map(|params| SizedCase { params, sizing: None });
        let mut cases = Vec::from_iter(cases);
        for sizing in self.sizings {
            let index = sizing.case;
            cases[index].sizing = Some(sizing);
        }
        cases
    }
}

/// Reads a sweep, which is one set of axes or a list of them.
pub(crate) fn read(
    sweep: &Value,
    params: &IndexMap<String, Param>,
    defaults: &Params,
) -> std::result::Result<Vec<Part>, KeyError> {
    // Cases are counted after each part, so that no manifest can fill the memory with ranges.
    let mut cases = 0;
    let mut read_part = |part| {
        let part = Part::read(part, params, defaults)?;
        cases = size(&part.axes).saturating_add(cases);
        if cases > MAX_CASES { refuse(&[], too_many(cases)) } else { Ok(part) }
    };
    let Some(parts) = sweep.as_sequence().filter(|parts| !parts.is_empty()) else {
        return Ok(vec![read_part(sweep)?]);
    };
    let parts = parts.iter().enumerate();
    parts
        .map(|(index, part)| read_part(part).map_err(|it| it.under(&[&index.to_string()])))
        .collect()
}

impl Part {
    fn read(
        part: &Value,
        params: &IndexMap<String, Param>,
        defaults: &Params,
    ) -> std::result::Result<Self, KeyError> {
        let Some(written) = part.as_mapping() else {
            return refuse(&[], "expected parameters with their values");
        };
        let mut axes = Axes::new();
        let mut size_rule = None;
        for (name, values) in written {
            let name = scalar_text(name).at(&[])?;
            if values.is_mapping() {
                let param = param::find(params, &name).at(&[&name])?;
                let rule = SizeRule::read(&name, param, values, defaults);
                let rule = rule.map_err(|error| error.under(&[&name]))?;
                axes.insert(name.clone(), vec![ParamValue::Int(rule.from)]);
                if size_rule.replace(rule).is_some() {
                    return refuse(&[&name], "only one parameter of a map can follow the cache");
                }
                continue;
            }
            let items = values.as_sequence().map_or(std::slice::from_ref(values), Vec::as_slice);
            let texts = items.iter().map(scalar_text).collect::<std::result::Result<Vec<_>, _>>();
            let values = axis(params, &name, &texts.at(&[&name])?).at(&[&name])?;
            axes.insert(name, values);
        }
        Ok(Self { axes, size_rule })
    }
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

    /// Gives the cases of a sweep as it is written, but that `fixed` replaces its own values.
    pub fn expand(&self, sweep: Option<&str>, fixed: &Axes) -> Result<Expansion> {
        self.expand_within(sweep, fixed, None)
    }

    /// Gives the cases of a sweep, with the sizes that suit devices of these bounds.
    pub fn expand_within(
        &self,
        sweep: Option<&str>,
        fixed: &Axes,
        bounds: Option<SizeBounds>,
    ) -> Result<Expansion> {
        let defaults_only = vec![Part::default()];
        let parts = sweep.map_or(Ok(&defaults_only), |name| {
            self.sweeps
                .get(name)
                .ok_or_else(|| Error::Usage(unknown("sweep", name, self.sweeps.keys())))
        })?;
        let parts = Vec::from_iter(self.parts_for(parts, fixed).into_iter().map(|part| {
            let axes: Axes = part.axes.clone().into_iter().chain(fixed.clone()).collect();
            (axes, part.size_rule.as_ref().filter(|rule| !fixed.contains_key(&rule.name)))
        }));
        let combinations = parts.iter().map(|(axes, _)| size(axes)).fold(0, usize::saturating_add);
        if combinations > MAX_CASES {
            return Err(Error::Usage(too_many(combinations)));
        }

        let mut expansion = Expansion::default();
        let mut seen = HashSet::new();
        let evaluator = Evaluator::default();
        let all = parts.iter().flat_map(|(axes, rule)| {
            (0..size(axes)).map(move |index| (self.combination(axes, index), *rule))
        });
        for (mut case, rule) in all {
            let broken = self.broken_constraint(&evaluator, &case)?;
            let mut sizing = None;
            if let (None, Some(rule), Some(bounds)) = (broken, rule, bounds) {
                let is_allowed = |case: &Params| {
                    Ok(self.params[&rule.name].admit(&case[&rule.name]).is_ok()
                        && self.broken_constraint(&evaluator, case)?.is_none())
                };
                let index = expansion.cases.len();
                sizing = Some(rule.apply(&evaluator, bounds, index, &mut case, is_allowed)?);
            }
            if !seen.insert(format!("{case:?}")) {
                continue;
            }
            match broken {
                Some(constraint) => *expansion.dropped.entry(constraint.into()).or_default() += 1,
                None => {
                    expansion.cases.push(case);
                    expansion.sizings.extend(sizing);
                }
            }
        }
        match expansion.dropped.first().filter(|_| expansion.cases.is_empty()) {
            Some((constraint, _)) => Err(Error::Usage(format!(
                "no case is left: these values break the lab's constraint `{constraint}`"
            ))),
            None => Ok(expansion),
        }
    }

    /// Gives the text of the first constraint that a case breaks.
    fn broken_constraint(&self, evaluator: &Evaluator, case: &Params) -> Result<Option<&str>> {
        for constraint in &self.constraints {
            let holds = evaluator.holds(constraint, case);
            if !holds.map_err(|error| Error::Usage(error.to_string()))? {
                return Ok(Some(&constraint.text));
            }
        }
        Ok(None)
    }

    /// Picks the parts of a sweep that are meant for the `fixed` values.
    ///
    /// Parts often differ in a parameter of type `choice`, such as the kernel, and each has the
    /// sizes that suit its choice. If some parts have a choice that is fixed, the others are left
    /// out.
    fn parts_for<'p>(&self, parts: &'p [Part], fixed: &Axes) -> Vec<&'p Part> {
        let mut parts = Vec::from_iter(parts);
        let choices = self.params.iter().filter(|(_, param)| param.kind == ParamType::Choice);
        for (name, param) in choices {
            let Some(wanted) = fixed.get(name) else { continue };
            let has_one = |part: &&Part| {
                let own =
                    part.axes.get(name).map_or(std::slice::from_ref(&param.default), Vec::as_slice);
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
