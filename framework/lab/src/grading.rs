//! The manifest's `grading`: cases, and a rubric over them. See `docs/rubrics.md`.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;
use vklab_files::yaml::{Document, Value, scalar_text};
use vklab_files::{FileError, unknown};
use vklab_results::Params;

use super::criterion::CriterionEntry;
use super::schema::Single;
use super::{Criterion, Param, Test};
use crate::number;

/// A tenth of a run's, so that an endless loop costs a class little.
const STEP_LIMIT: u64 = 5_000_000;

type Cases = IndexMap<String, IndexMap<String, Value>>;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Grading")]
pub(super) struct GradingSection {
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
    #[serde(default)]
    credit: Credit,
    rubric: Vec<CriterionEntry>,
}

/// The share of its points for efficiency that a submission keeps in spite of a slip.
#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct Credit {
    /// This applies where an output is wrong. The default is 0.
    pub wrong: f64,
    /// This applies where there is a hazard. The default is 1.
    pub hazard: f64,
}

impl Default for Credit {
    fn default() -> Self {
        Self { wrong: 0.0, hazard: 1.0 }
    }
}

pub struct Grading {
    /// A shipped profile, or a file beside the manifest.
    pub gpu: String,
    pub step_limit: u64,
    /// The public ones first.
    pub cases: Vec<GradedCase>,
    /// Hidden cases that this copy of the lab does not have.
    pub withheld: usize,
    pub credit: Credit,
    pub rubric: Vec<Criterion>,
}

pub struct GradedCase {
    pub name: String,
    pub is_hidden: bool,
    /// The parameters that it fixes.
    pub settings: Params,
}

impl Grading {
    /// The criteria that need a GPU's clock.
    pub fn measured(&self) -> impl Iterator<Item = &Criterion> {
        self.rubric.iter().filter(|criterion| matches!(criterion.test, Test::Measured(_)))
    }

    /// Gives the criterion that tells an attempt from the starter, if the rubric has one.
    pub fn attempt(&self) -> Option<&Criterion> {
        self.rubric.iter().find(|criterion| criterion.is_attempt())
    }

    pub(super) fn read(
        document: &Document,
        declared: &GradingSection,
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
            let place = index.to_string();
            let error = |(keys, why): (Vec<String>, String)| {
                let keys = ["rubric", &place].into_iter().chain(keys.iter().map(String::as_str));
                error(&Vec::from_iter(keys), &why)
            };
            let columns = ["student", "id", "score", "max_score", "status", ""];
            if rubric
                .iter()
                .map(|known| known.name.as_str())
                .chain(columns)
                .any(|known| known == criterion.name)
            {
                return Err(error((
                    vec!["name".into()],
                    "each criterion needs a name of its own, for its column of grades.csv".into(),
                )));
            }
            let criterion = criterion.read(&cases, declared.withheld > 0).map_err(error)?;
            if criterion.is_attempt() && rubric.iter().any(Criterion::is_attempt) {
                return Err(error((vec!["attempt".into()], "a rubric has one `attempt`".into())));
            }
            rubric.push(criterion);
        }
        let credit = declared.credit;
        for (key, share) in [("wrong", credit.wrong), ("hazard", credit.hazard)] {
            if !(0.0..=1.0).contains(&share) {
                return Err(error(&["credit", key], "expected a share from 0 to 1, such as 0.5"));
            }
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
            credit,
            rubric,
        })
    }
}
