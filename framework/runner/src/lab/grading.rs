//! The manifest's `grading`: cases, and a rubric over them. See `docs/rubrics.md`.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;
use vklab_files::yaml::{Document, Value, scalar_text};
use vklab_files::{FileError, unknown};
use vklab_results::Params;

use super::schema::Single;
use super::{Param, Requirement};
use crate::number;

/// A tenth of a run's, so that an endless loop costs a class little.
const STEP_LIMIT: u64 = 5_000_000;

type Cases = IndexMap<String, IndexMap<String, Value>>;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Grading")]
pub(super) struct Declared {
    /// A shipped profile such as mi50, or a file beside the manifest.
    gpu: String,
    /// The model's budget for one workgroup.
    #[schemars(with = "Option<Single>")]
    step_limit: Option<Value>,
    /// By name, each with the parameters that it fixes.
    #[schemars(with = "IndexMap<String, IndexMap<String, Single>>")]
    cases: Cases,
    /// Cases that only grading runs.
    #[schemars(with = "IndexMap<String, IndexMap<String, Single>>")]
    #[serde(default)]
    hidden: Cases,
    /// In a hand-out: how many hidden cases the staff have.
    #[serde(default)]
    withheld: usize,
    rubric: Vec<DeclaredCriterion>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Criterion")]
struct DeclaredCriterion {
    name: String,
    points: f64,
    /// The default is all.
    cases: Option<Vec<String>>,
    /// Shown where points are lost.
    hint: Option<String>,
    /// A condition on `correct`, `clean`, counters and `golden.COUNTER` that must hold in each case.
    require: Option<String>,
    /// Lesser levels. The first that holds counts.
    #[serde(default)]
    partial: Vec<DeclaredLevel>,
    /// The points are the mean over the cases, not those of the worst.
    #[serde(default)]
    per_case: bool,
    /// On a real GPU, the time is at most so many times the solution's.
    measured: Option<f64>,
    /// A question that a TA judges.
    manual: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Level")]
struct DeclaredLevel {
    points: f64,
    require: String,
}

pub struct Grading {
    /// A shipped profile, or a file beside the manifest.
    pub gpu: String,
    pub step_limit: u64,
    /// The public ones first.
    pub cases: Vec<GradedCase>,
    /// Hidden cases that this copy of the lab does not have.
    pub withheld: usize,
    pub rubric: Vec<Criterion>,
}

pub struct GradedCase {
    pub name: String,
    pub is_hidden: bool,
    /// The parameters that it fixes.
    pub settings: Params,
}

pub struct Criterion {
    pub name: String,
    pub points: f64,
    /// `None` for all.
    pub cases: Option<Vec<String>>,
    pub hint: Option<String>,
    pub test: Test,
}

pub enum Test {
    /// On the model. The first level that holds gives its points; the first has all of them.
    Levels { levels: Vec<Level>, per_case: bool },
    /// On a GPU, the time is at most this many times the solution's.
    Measured(f64),
    /// A question that a TA judges.
    Manual(String),
}

pub struct Level {
    pub points: f64,
    pub require: Requirement,
}

impl Criterion {
    pub fn applies_to(&self, case: &String) -> bool {
        self.cases.as_ref().is_none_or(|names| names.contains(case))
    }
}

impl Grading {
    /// The criteria that need a GPU's clock.
    pub fn measured(&self) -> impl Iterator<Item = &Criterion> {
        self.rubric.iter().filter(|criterion| matches!(criterion.test, Test::Measured(_)))
    }

    pub(super) fn read(
        document: &Document,
        declared: &Declared,
        params: &IndexMap<String, Param>,
    ) -> Result<Self, FileError> {
        let error = |keys: &[&str], why: &str| document.error(&[&["grading"], keys].concat(), why);
        let mut cases: Vec<GradedCase> = Vec::new();
        for (key, named) in [("cases", &declared.cases), ("hidden", &declared.hidden)] {
            for (name, given) in named {
                if cases.iter().any(|case| case.name == *name) {
                    return Err(error(&[key, name], "a public case has this name too"));
                }
                let setting = |(param, value): (&String, &Value)| {
                    let known =
                        params.get(param).ok_or_else(|| unknown("parameter", param, params.keys()));
                    let value = known.and_then(|known| known.value(&scalar_text(value)?));
                    Ok((param.clone(), value.map_err(|why| error(&[key, name, param], &why))?))
                };
                let settings = given.iter().map(setting).collect::<Result<_, FileError>>()?;
                cases.push(GradedCase { name: name.clone(), is_hidden: key == "hidden", settings });
            }
        }
        if declared.cases.is_empty() || declared.rubric.is_empty() {
            return Err(error(&[], "grading needs at least one public case and one criterion"));
        }
        let mut rubric: Vec<Criterion> = Vec::new();
        for (index, criterion) in declared.rubric.iter().enumerate() {
            let error =
                |(key, why): (&str, String)| error(&["rubric", &index.to_string(), key], &why);
            let columns = ["student", "id", "score", "max_score", "status", ""];
            if rubric
                .iter()
                .map(|known| known.name.as_str())
                .chain(columns)
                .any(|known| known == criterion.name)
            {
                return Err(error((
                    "name",
                    "each criterion needs a name of its own, for its column of grades.csv".into(),
                )));
            }
            rubric.push(criterion.read(&cases, declared.withheld > 0).map_err(error)?);
        }
        let step_limit = declared
            .step_limit
            .as_ref()
            .map_or(Ok(STEP_LIMIT), |value| number::whole(&scalar_text(value)?));
        let step_limit = step_limit.map_err(|why| error(&["step_limit"], &why))?;
        Ok(Self {
            gpu: declared.gpu.clone(),
            step_limit,
            cases,
            withheld: declared.withheld,
            rubric,
        })
    }
}

impl DeclaredCriterion {
    /// An error comes with the key that it is about.
    fn read(
        &self,
        cases: &[GradedCase],
        has_withheld: bool,
    ) -> Result<Criterion, (&'static str, String)> {
        if !(self.points > 0.0 && self.points <= 1e6) {
            return Err(("points", "expected a number above 0".into()));
        }
        let names = || cases.iter().map(|case| &case.name);
        if let Some(name) =
            self.cases.iter().flatten().find(|name| !names().any(|known| known == *name))
        {
            return Err(("cases", unknown("case", name, names())));
        }
        if self.cases.as_ref().is_some_and(Vec::is_empty) && !has_withheld {
            return Err(("cases", "name at least one case, or leave the key out for all".into()));
        }
        let test = match (&self.require, self.measured, &self.manual) {
            (Some(require), None, None) => {
                Test::Levels { levels: self.levels(require)?, per_case: self.per_case }
            }
            _ if self.per_case || !self.partial.is_empty() => {
                return Err(("name", "`partial` and `per_case` go with `require` alone".into()));
            }
            (None, Some(factor), None) if factor > 0.0 => Test::Measured(factor),
            (None, Some(_), None) => {
                return Err((
                    "measured",
                    "expected a factor on the solution's time, such as 1.5".into(),
                ));
            }
            (None, None, Some(question)) => Test::Manual(question.clone()),
            _ => {
                return Err((
                    "name",
                    "a criterion has one of `require`, `measured` and `manual`".into(),
                ));
            }
        };
        let Self { name, points, cases, hint, .. } = self;
        Ok(Criterion {
            name: name.clone(),
            points: *points,
            cases: cases.clone(),
            hint: hint.clone(),
            test,
        })
    }

    fn levels(&self, require: &str) -> Result<Vec<Level>, (&'static str, String)> {
        let full = Requirement::compile(require).map_err(|why| ("require", why))?;
        let mut levels = vec![Level { points: self.points, require: full }];
        for &DeclaredLevel { points, ref require } in &self.partial {
            if !(points > 0.0 && levels.iter().all(|above| points < above.points)) {
                return Err((
                    "partial",
                    "each level has fewer points than the one before it, and more than 0".into(),
                ));
            }
            levels.push(Level {
                points,
                require: Requirement::compile(require).map_err(|why| ("partial", why))?,
            });
        }
        Ok(levels)
    }
}
