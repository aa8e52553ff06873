//! One criterion of a rubric. See `docs/rubrics.md`.

use schemars::JsonSchema;
use serde::Deserialize;
use vklab_files::yaml::{Value, scalar_text};

use super::case::GradedCase;
use super::hint::{Hint, HintEntry};
use crate::UnknownName;
use crate::expression::Expression;
use crate::key_error::{AtKeys, KeyError, refuse};
use crate::requirement::Requirement;
use crate::schema_forms::Single;

/// One row of the rubric: some points, and what earns them.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Criterion")]
pub(super) struct CriterionEntry {
    pub name: String,
    points: f64,
    /// The names of the cases that it judges. The default is all.
    cases: Option<Vec<String>>,
    /// This advice is shown where `require` or `attempt` does not hold.
    hint: Option<String>,
    /// Each of these is shown only for the kind of mistake that it names.
    #[serde(default)]
    hints: Vec<HintEntry>,
    /// A condition on `correct`, `clean`, counters and `golden.COUNTER` that must hold in each case.
    require: Option<String>,
    /// Counts whose points fall evenly from a target to a floor. The worst decides.
    #[serde(default)]
    ramp: Vec<RampEntry>,
    /// Levels with fewer points, for work that misses `require`. The first that holds counts.
    #[serde(default)]
    partial: Vec<LevelEntry>,
    /// The points are the mean over the cases, not those of the worst.
    #[serde(default)]
    per_case: bool,
    /// A condition that tells work on the task from the starter, whether or not the output is right.
    attempt: Option<String>,
    /// This goes with `attempt`. It is the least work that a case with a wrong output must show.
    unless_correct: Option<String>,
    /// On a real GPU, the time is at most so many times the solution's.
    measured: Option<f64>,
    /// A question that a TA judges.
    manual: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Level")]
struct LevelEntry {
    points: f64,
    require: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Ramp")]
struct RampEntry {
    /// A counter, or an expression of several.
    count: String,
    /// The count that earns all points.
    #[schemars(with = "Single")]
    target: Value,
    /// The count that earns none. It lies below the target where more is better.
    #[schemars(with = "Single")]
    floor: Value,
    /// This advice is shown where the count misses its target.
    hint: Option<String>,
}

/// One row of a rubric: some points, and the test that awards them.
pub struct Criterion {
    pub name: String,
    pub points: f64,
    /// The names of the cases that it judges, or `None` for all.
    pub cases: Option<Vec<String>>,
    pub hint: Option<String>,
    pub hints: Vec<Hint>,
    pub test: Test,
}

/// How a criterion of a rubric is judged: by conditions on the model's runs, by signs of a real
/// attempt, by the time on a GPU, or by a TA.
pub enum Test {
    /// The model's runs are held against conditions and ramps.
    Levels(Levels),
    /// The model's counts show work on the task.
    Attempt { require: Requirement, unless_correct: Requirement },
    /// On a GPU, the time is at most this many times the solution's.
    Measured(f64),
    /// A question that a TA judges.
    Manual(String),
}

/// How a criterion scores the model's runs. The first [`Level`] whose condition holds gives the
/// points, and each [`Ramp`] can scale them down by how far a count is from its target.
pub struct Levels {
    /// The first level that holds gives its points. The one at index 0 has the criterion's full
    /// points.
    pub levels: Vec<Level>,
    /// The worst of these scales those points.
    pub ramps: Vec<Ramp>,
    /// The points are the mean over the cases, not those of the worst.
    pub per_case: bool,
}

/// The points that a submission earns by meeting a requirement.
pub struct Level {
    pub points: f64,
    pub require: Requirement,
}

/// A count whose points fall evenly from all at the `target` to none at the `floor`.
pub struct Ramp {
    pub count: Expression,
    pub target: Expression,
    pub floor: Expression,
    pub hint: Option<String>,
}

impl Ramp {
    pub fn expressions(&self) -> [&Expression; 3] {
        [&self.count, &self.target, &self.floor]
    }
}

impl Criterion {
    pub fn applies_to(&self, case: &str) -> bool {
        self.cases.as_ref().is_none_or(|names| names.iter().any(|name| name == case))
    }

    pub fn is_attempt(&self) -> bool {
        matches!(self.test, Test::Attempt { .. })
    }

    /// Gives each condition with the key under which the manifest has it.
    pub fn conditions(&self) -> Vec<(&'static str, &Requirement)> {
        match &self.test {
            Test::Levels(Levels { levels, .. }) => {
                let keys = ["require"].into_iter().chain(std::iter::repeat("partial"));
                keys.zip(levels.iter().map(|level| &level.require)).collect()
            }
            Test::Attempt { require, unless_correct } => {
                vec![("attempt", require), ("unless_correct", unless_correct)]
            }
            Test::Measured(_) | Test::Manual(_) => Vec::new(),
        }
    }

    pub fn ramps(&self) -> &[Ramp] {
        if let Test::Levels(Levels { ramps, .. }) = &self.test { ramps } else { &[] }
    }

    /// Gives every name that its conditions and ramps use.
    pub fn variables(&self) -> impl Iterator<Item = &String> {
        let of_ramps = self.ramps().iter().flat_map(Ramp::expressions);
        let of_conditions = self.conditions().into_iter().flat_map(|(_, it)| it.variables());
        of_conditions.chain(of_ramps.flat_map(Expression::variables))
    }
}

/// Compiles the condition under `key`. One that is left out always holds.
fn condition(key: &str, text: Option<&String>) -> Result<Requirement, KeyError> {
    match text {
        Some(text) => Requirement::compile(text).at(&[key]),
        None => Ok(Requirement::default()),
    }
}

impl CriterionEntry {
    /// `has_withheld` says that the lab is a hand-out without some of its hidden cases.
    pub fn read(&self, cases: &[GradedCase], has_withheld: bool) -> Result<Criterion, KeyError> {
        if !(self.points > 0.0 && self.points <= 1e6) {
            return refuse(&["points"], "expected a number above 0");
        }
        let known = cases.iter().map(|case| &case.name);
        UnknownName::check("case", self.cases.iter().flatten(), known).at(&["cases"])?;
        if self.cases.as_ref().is_some_and(Vec::is_empty) && !has_withheld {
            return refuse(&["cases"], "name at least one case, or leave the key out for all");
        }
        let mut criterion = Criterion {
            name: self.name.clone(),
            points: self.points,
            cases: self.cases.clone(),
            hint: self.hint.clone(),
            hints: Vec::new(),
            test: self.test()?,
        };
        let conditions = criterion.conditions();
        let variables = Vec::from_iter(conditions.iter().flat_map(|(_, it)| it.variables()));
        let hints = self.hints.iter().enumerate().map(|(index, hint)| {
            hint.read(&variables, cases)
                .map_err(|error| error.under(&["hints", &index.to_string()]))
        });
        criterion.hints = hints.collect::<Result<_, _>>()?;
        Ok(criterion)
    }

    fn test(&self) -> Result<Test, KeyError> {
        if self.unless_correct.is_some() && self.attempt.is_none() {
            return refuse(&["unless_correct"], "this goes with `attempt`");
        }
        let has_levels = self.require.is_some() || !self.ramp.is_empty();
        match (has_levels, &self.attempt, self.measured, &self.manual) {
            (true, None, None, None) => Ok(Test::Levels(Levels {
                levels: self.levels()?,
                ramps: self.ramps()?,
                per_case: self.per_case,
            })),
            _ if self.per_case || !self.partial.is_empty() => {
                refuse(&["name"], "`partial` and `per_case` go with `require` alone")
            }
            (false, Some(attempt), None, None) => Ok(Test::Attempt {
                require: condition("attempt", Some(attempt))?,
                unless_correct: condition("unless_correct", self.unless_correct.as_ref())?,
            }),
            (false, None, Some(factor), None) if factor > 0.0 => Ok(Test::Measured(factor)),
            (false, None, Some(_), None) => {
                refuse(&["measured"], "expected a factor on the solution's time, such as 1.5")
            }
            (false, None, None, Some(question)) => Ok(Test::Manual(question.clone())),
            _ => refuse(
                &["name"],
                "a criterion has one of `require`, `measured` and `manual`, or `attempt`; `ramp` goes with `require` or alone",
            ),
        }
    }

    fn levels(&self) -> Result<Vec<Level>, KeyError> {
        if !self.partial.is_empty() && !self.ramp.is_empty() {
            return refuse(&["partial"], "give either steps in `partial` or a `ramp`");
        }
        let full = condition("require", self.require.as_ref())?;
        let mut levels = vec![Level { points: self.points, require: full }];
        for &LevelEntry { points, ref require } in &self.partial {
            if !(points > 0.0 && levels.iter().all(|above| points < above.points)) {
                let why = "each level has fewer points than the one before it, and more than 0";
                return refuse(&["partial"], why);
            }
            levels.push(Level { points, require: condition("partial", Some(require))? });
        }
        Ok(levels)
    }

    fn ramps(&self) -> Result<Vec<Ramp>, KeyError> {
        let ramps = self.ramp.iter().enumerate().map(|(index, ramp)| {
            ramp.read().map_err(|error| error.under(&["ramp", &index.to_string()]))
        });
        ramps.collect()
    }
}

impl RampEntry {
    fn read(&self) -> Result<Ramp, KeyError> {
        let bound =
            |key, value| Expression::compile_as_floats(&scalar_text(value).at(&[key])?).at(&[key]);
        Ok(Ramp {
            count: Expression::compile_as_floats(&self.count).at(&["count"])?,
            target: bound("target", &self.target)?,
            floor: bound("floor", &self.floor)?,
            hint: self.hint.clone(),
        })
    }
}
