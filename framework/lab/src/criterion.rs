//! One criterion of a rubric. See `docs/rubrics.md`.

use schemars::JsonSchema;
use serde::Deserialize;
use vklab_files::unknown;
use vklab_files::yaml::{Value, scalar_text};

use super::hint::Hint;
use super::schema::Single;
use super::{Expression, GradedCase, Requirement, of_floats};

/// A mistake comes with the keys that lead to it from its criterion.
pub(super) type Mistake = (Vec<String>, String);

pub(super) fn mistake(keys: &[&str], why: impl Into<String>) -> Mistake {
    (keys.iter().map(|&key| key.into()).collect(), why.into())
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Criterion")]
pub(super) struct CriterionEntry {
    pub name: String,
    points: f64,
    /// The default is all.
    cases: Option<Vec<String>>,
    /// Shown where `require` or `attempt` does not hold.
    hint: Option<String>,
    /// Each is shown only for the kind of mistake that it names.
    #[serde(default)]
    hints: Vec<Hint>,
    /// A condition on `correct`, `clean`, counters and `golden.COUNTER` that must hold in each case.
    require: Option<String>,
    /// Counts whose points fall evenly from a target to a floor. The worst decides.
    #[serde(default)]
    ramp: Vec<RampEntry>,
    /// Lesser levels. The first that holds counts.
    #[serde(default)]
    partial: Vec<LevelEntry>,
    /// The points are the mean over the cases, not those of the worst.
    #[serde(default)]
    per_case: bool,
    /// A condition that tells work on the task from the starter, whether or not the output is right.
    attempt: Option<String>,
    /// With `attempt`: the least work that a case with a wrong output must show.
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
    /// Shown where the count misses its target.
    hint: Option<String>,
}

pub struct Criterion {
    pub name: String,
    pub points: f64,
    /// `None` for all.
    pub cases: Option<Vec<String>>,
    pub hint: Option<String>,
    pub hints: Vec<Hint>,
    pub test: Test,
}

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

pub struct Levels {
    /// The first level that holds gives its points; the first of all has the criterion's.
    pub levels: Vec<Level>,
    /// The worst of these scales those points.
    pub ramps: Vec<Ramp>,
    pub per_case: bool,
}

pub struct Level {
    pub points: f64,
    pub require: Requirement,
}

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
    pub fn applies_to(&self, case: &String) -> bool {
        self.cases.as_ref().is_none_or(|names| names.contains(case))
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

/// A condition that is left out always holds.
fn condition(key: &str, text: Option<&String>) -> Result<Requirement, Mistake> {
    let compiled = text.map(|text| Requirement::compile(text)).transpose();
    Ok(compiled.map_err(|why| mistake(&[key], why))?.unwrap_or_default())
}

impl CriterionEntry {
    pub fn read(&self, cases: &[GradedCase], has_withheld: bool) -> Result<Criterion, Mistake> {
        if !(self.points > 0.0 && self.points <= 1e6) {
            return Err(mistake(&["points"], "expected a number above 0"));
        }
        let names = || cases.iter().map(|case| &case.name);
        if let Some(name) =
            self.cases.iter().flatten().find(|name| !names().any(|known| known == *name))
        {
            return Err(mistake(&["cases"], unknown("case", name, names())));
        }
        if self.cases.as_ref().is_some_and(Vec::is_empty) && !has_withheld {
            return Err(mistake(
                &["cases"],
                "name at least one case, or leave the key out for all",
            ));
        }
        let mut criterion = Criterion {
            name: self.name.clone(),
            points: self.points,
            cases: self.cases.clone(),
            hint: self.hint.clone(),
            hints: Vec::new(),
            test: self.test()?,
        };
        for (index, hint) in self.hints.iter().enumerate() {
            let place = |(key, why)| mistake(&["hints", &index.to_string(), key], why);
            let hint = hint.read(&criterion, cases).map_err(place)?;
            criterion.hints.push(hint);
        }
        Ok(criterion)
    }

    fn test(&self) -> Result<Test, Mistake> {
        if self.unless_correct.is_some() && self.attempt.is_none() {
            return Err(mistake(&["unless_correct"], "this goes with `attempt`"));
        }
        let has_levels = self.require.is_some() || !self.ramp.is_empty();
        match (has_levels, &self.attempt, self.measured, &self.manual) {
            (true, None, None, None) => Ok(Test::Levels(Levels {
                levels: self.levels()?,
                ramps: self.ramps()?,
                per_case: self.per_case,
            })),
            _ if self.per_case || !self.partial.is_empty() => {
                Err(mistake(&["name"], "`partial` and `per_case` go with `require` alone"))
            }
            (false, Some(attempt), None, None) => Ok(Test::Attempt {
                require: condition("attempt", Some(attempt))?,
                unless_correct: condition("unless_correct", self.unless_correct.as_ref())?,
            }),
            (false, None, Some(factor), None) if factor > 0.0 => Ok(Test::Measured(factor)),
            (false, None, Some(_), None) => {
                Err(mistake(&["measured"], "expected a factor on the solution's time, such as 1.5"))
            }
            (false, None, None, Some(question)) => Ok(Test::Manual(question.clone())),
            _ => Err(mistake(
                &["name"],
                "a criterion has one of `require`, `measured` and `manual`, or `attempt`; `ramp` goes with `require` or alone",
            )),
        }
    }

    fn levels(&self) -> Result<Vec<Level>, Mistake> {
        if !self.partial.is_empty() && !self.ramp.is_empty() {
            return Err(mistake(&["partial"], "give either steps in `partial` or a `ramp`"));
        }
        let full = condition("require", self.require.as_ref())?;
        let mut levels = vec![Level { points: self.points, require: full }];
        for &LevelEntry { points, ref require } in &self.partial {
            if !(points > 0.0 && levels.iter().all(|above| points < above.points)) {
                let why = "each level has fewer points than the one before it, and more than 0";
                return Err(mistake(&["partial"], why));
            }
            levels.push(Level { points, require: condition("partial", Some(require))? });
        }
        Ok(levels)
    }

    fn ramps(&self) -> Result<Vec<Ramp>, Mistake> {
        let ramp = |(index, declared): (usize, &RampEntry)| {
            let expression = |key: &str, text: Result<String, String>| {
                let compiled = text.and_then(|text| of_floats(&text));
                compiled.map_err(|why| mistake(&["ramp", &index.to_string(), key], why))
            };
            Ok(Ramp {
                count: expression("count", Ok(declared.count.clone()))?,
                target: expression("target", scalar_text(&declared.target))?,
                floor: expression("floor", scalar_text(&declared.floor))?,
                hint: declared.hint.clone(),
            })
        };
        self.ramp.iter().enumerate().map(ramp).collect()
    }
}
