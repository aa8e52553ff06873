//! A rubric's hint for one kind of mistake.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;
use vklab_device::FindingKind;
use vklab_files::unknown;

use super::{Criterion, Expression, GradedCase, of_floats};

/// It is shown where its criterion loses points and all that it names is so.
#[derive(Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Hint {
    pub text: String,
    /// A case of the criterion has an error of this kind, such as `race`.
    #[schemars(with = "Option<String>")]
    pub finding: Option<FindingKind>,
    /// These public cases are right.
    #[serde(default)]
    pub right_in: Vec<String>,
    /// These public cases are wrong, and would be with their hazards mended.
    #[serde(default)]
    pub wrong_in: Vec<String>,
    /// A part of the condition that names this counter does not hold.
    pub count: Option<String>,
    /// This condition holds in each failing case, once its hazards are mended.
    when: Option<String>,
    /// This is `when`, compiled.
    #[serde(skip)]
    pub condition: Option<Arc<Expression>>,
}

impl Hint {
    /// Checks it and compiles its condition. An error comes with the key that it is about.
    pub(super) fn read(
        &self,
        criterion: &Criterion,
        cases: &[GradedCase],
    ) -> Result<Self, (&'static str, String)> {
        let public = || cases.iter().filter(|case| !case.is_hidden).map(|case| &case.name);
        for (key, names) in [("right_in", &self.right_in), ("wrong_in", &self.wrong_in)] {
            if let Some(name) = names.iter().find(|name| !public().any(|known| known == *name)) {
                return Err((key, unknown("public case", name, public())));
            }
        }
        if let Some(name) = self.right_in.iter().find(|name| self.wrong_in.contains(name)) {
            return Err(("wrong_in", format!("`{name}` cannot be both right and wrong")));
        }
        let condition =
            self.when.as_deref().map(of_floats).transpose().map_err(|why| ("when", why))?;
        let conditions = criterion.conditions();
        let named = || conditions.iter().flat_map(|(_, condition)| condition.variables());
        match &self.count {
            Some(count) if !named().any(|name| name == count) => {
                Err(("count", format!("no condition of this criterion names `{count}`")))
            }
            None if self.finding.is_none()
                && self.when.is_none()
                && self.right_in.is_empty()
                && self.wrong_in.is_empty() =>
            {
                let why = "say where this applies, with `finding`, `right_in`, `wrong_in`, `count` or `when`";
                Err(("text", why.into()))
            }
            _ => Ok(Self { condition: condition.map(Arc::new), ..self.clone() }),
        }
    }
}
