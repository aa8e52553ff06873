//! The answer key: each case with its seed, and the solution's counts on it.

use std::path::Path;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use vklab_files::unknown;
use vklab_lab::{CLEAN, CORRECT, Clause, Error, Evaluator, Expression, GOLDEN, GradedCase, Result};
use vklab_results::{Case, MetricSource, ParamValue, Params};
use vklab_runner::trial::{GradingContext, Trial};
use vklab_worker::ReferenceOutputs;

use crate::ramp::Reading;
use crate::{Quiet, deductions, disk};

/// Of the public cases.
pub(crate) const BLESSED_SEED: u64 = 1;

pub(crate) type Counts = IndexMap<String, f64>;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct AnswerKey {
    pub cases: Vec<KeyCase>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct KeyCase {
    /// A public case comes again with the secret seed, under the same name.
    pub name: String,
    pub kind: CaseKind,
    pub settings: Params,
    pub seed: u64,
    pub golden: Counts,
    /// Each output's type, shape and reference.
    pub outputs: IndexMap<String, String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum CaseKind {
    Public,
    Reseeded,
    Hidden,
}

/// What is the same on every machine, and so may be graded. A share keeps four digits, as in a golden.
pub(crate) fn counts(case: &Case) -> Counts {
    let counted = case.metrics.iter().filter(|(_, metric)| metric.source == MetricSource::Counted);
    counted.map(|(name, metric)| (name.clone(), (metric.value * 1e4).round() / 1e4)).collect()
}

pub(crate) fn outputs(case: &Case) -> IndexMap<String, String> {
    let checked = case.checks.iter().filter_map(|check| {
        let shape = Vec::from_iter(check.shape.iter().map(u64::to_string)).join(",");
        Some((
            check.output.clone(),
            format!("{}[{shape}], reference {}", check.scalar?, check.reference.as_ref()?),
        ))
    });
    checked.collect()
}

/// Of a rubric's expressions. A counter that a run lacks has counted nothing.
pub(crate) fn variables(golden: &Counts, case: &Case, correct: bool, clean: bool) -> Params {
    let mut variables = vklab_lab::as_floats(&case.params);
    let own = counts(case);
    for (name, &value) in golden {
        variables
            .insert(name.clone(), ParamValue::Float(own.get(name).copied().unwrap_or_default()));
        variables.insert(format!("{GOLDEN}{name}"), ParamValue::Float(value));
    }
    variables.extend(
        [(CORRECT, correct), (CLEAN, clean)]
            .map(|(name, holds)| (name.into(), ParamValue::Bool(holds))),
    );
    variables
}

impl KeyCase {
    pub fn new(case: &GradedCase, kind: CaseKind, seed: u64) -> Self {
        let (name, settings) = (case.name.clone(), case.settings.clone());
        Self { name, kind, settings, seed, golden: Counts::new(), outputs: IndexMap::new() }
    }

    pub fn trial(&self, wave: u32) -> Trial<'_> {
        Trial {
            settings: &self.settings,
            seed: self.seed,
            wave,
            is_reversed: false,
            leniency: None,
            sabotage: None,
        }
    }
}

impl AnswerKey {
    /// Runs the solution: on the public cases, and with a secret seed on all. The outputs of a plan's
    /// reference are saved in `expected`.
    pub fn make(
        context: &GradingContext,
        secret_seed: Option<u64>,
        expected: &Path,
    ) -> Result<Self> {
        if context.lab.manifest.handout {
            return Err(Error::Usage(
                "this is a hand-out, which has no solution; use the staff's copy of the lab".into(),
            ));
        }
        let all = &context.grading.cases;
        let public = all
            .iter()
            .filter(|case| !case.is_hidden)
            .map(|case| KeyCase::new(case, CaseKind::Public, BLESSED_SEED));
        let secret = secret_seed.into_iter().flat_map(|seed| {
            all.iter().map(move |case| {
                KeyCase::new(
                    case,
                    if case.is_hidden { CaseKind::Hidden } else { CaseKind::Reseeded },
                    seed,
                )
            })
        });
        let mut key = Self { cases: public.chain(secret).collect() };

        disk::make_folder(expected)?;
        let mut trials = context.solution(Some(ReferenceOutputs::Save(expected.into())), &Quiet)?;
        for case in &mut key.cases {
            let run = trials.on_model(case.trial(context.counted_wave()))?;
            if run.status != vklab_results::Status::Pass {
                return Err(Error::Work(format!(
                    "the solution fails the case `{}`:\n{}",
                    case.name,
                    deductions::failure(&run)
                )));
            }
            (case.golden, case.outputs) = (counts(&run), outputs(&run));
            check_rubric(context, case, &run)?;
        }
        Ok(key)
    }
}

/// Only a run tells which counts a plug-in adds, so names are checked here and not with the manifest.
fn check_rubric(context: &GradingContext, case: &KeyCase, run: &Case) -> Result<()> {
    let variables = variables(&case.golden, run, true, true);
    let evaluator = Evaluator::default();
    let shown = |name: &String| name.replace(GOLDEN, "golden.");
    let check_names = |expression: &Expression| match expression
        .variables()
        .iter()
        .find(|name| !variables.contains_key(*name))
    {
        Some(name) if run.metrics.contains_key(name.trim_start_matches(GOLDEN)) => Err(format!(
            "`{}` is no count, so it can differ between machines; use a counter, or a `measured` criterion",
            shown(name)
        )),
        Some(name) => Err(unknown("count", &shown(name), variables.keys().map(shown))),
        None => Ok(()),
    };
    let holds = |condition| evaluator.holds(condition, &variables).map_err(|it| it.to_string());
    let rubric = context.grading.rubric.iter().enumerate();
    for (index, criterion) in rubric.filter(|(_, criterion)| criterion.applies_to(&case.name)) {
        let error = |keys: &[&str], why: String| {
            let place = index.to_string();
            context.lab.document.error(&[&["grading", "rubric", &place], keys].concat(), &why)
        };
        for (key, condition) in criterion.conditions() {
            for Clause { whole, .. } in &condition.clauses {
                let checked = check_names(whole).and_then(|()| holds(whole));
                if !checked.map_err(|why| error(&[key], why))? && key == "unless_correct" {
                    let why = format!("the solution misses `{}` in `{}`", whole.text, case.name);
                    return Err(error(&[key], why).into());
                }
            }
        }
        for (place, hint) in criterion.hints.iter().enumerate() {
            let Some(condition) = &hint.condition else { continue };
            let checked = check_names(condition).and_then(|()| holds(condition));
            checked.map_err(|why| error(&["hints", &place.to_string(), "when"], why))?;
        }
        for (place, ramp) in criterion.ramps().iter().enumerate() {
            let checked = ramp.expressions().into_iter().try_for_each(check_names);
            checked
                .and_then(|()| Reading::of(ramp, &variables, &evaluator)?.check(&case.name))
                .map_err(|why| error(&["ramp", &place.to_string()], why))?;
        }
    }
    Ok(())
}
