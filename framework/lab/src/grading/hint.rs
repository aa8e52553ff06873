//! A rubric's hint for one kind of mistake.

use schemars::JsonSchema;
use serde::Deserialize;
use vklab_device::FindingKind;

use super::case::GradedCase;
use crate::UnknownName;
use crate::expression::Expression;
use crate::key_error::{AtKeys, KeyError, refuse};

/// A hint is shown where its criterion loses points and all of its other keys hold.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Hint")]
pub(super) struct HintEntry {
    text: String,
    /// A case of the criterion has an error of this kind, such as `race`.
    #[schemars(with = "Option<String>")]
    finding: Option<FindingKind>,
    /// These public cases are right.
    #[serde(default)]
    right_in: Vec<String>,
    /// These public cases are wrong, and would be with their hazards mended.
    #[serde(default)]
    wrong_in: Vec<String>,
    /// A part of the condition that names this counter does not hold.
    count: Option<String>,
    /// This condition holds in each failing case, once its hazards are mended.
    when: Option<String>,
}

/// Advice that is shown where its criterion loses points and all of the fields below `text` hold.
pub struct Hint {
    pub text: String,
    /// A case of the criterion has an error of this kind.
    pub finding: Option<FindingKind>,
    /// These public cases are right.
    pub right_in: Vec<String>,
    /// These public cases are wrong, and would be with their hazards mended.
    pub wrong_in: Vec<String>,
    /// A clause that names this counter does not hold.
    pub count: Option<String>,
    /// This condition holds in each failing case, once its hazards are mended.
    pub condition: Option<Expression>,
}

impl HintEntry {
    /// `variables` are the names that the conditions of the hint's criterion use.
    pub fn read(&self, variables: &[&String], cases: &[GradedCase]) -> Result<Hint, KeyError> {
        let public = cases.iter().filter(|case| !case.is_hidden).map(|case| &case.name);
        UnknownName::check("public case", &self.right_in, public.clone()).at(&["right_in"])?;
        UnknownName::check("public case", &self.wrong_in, public).at(&["wrong_in"])?;
        if let Some(name) = self.right_in.iter().find(|name| self.wrong_in.contains(name)) {
            return refuse(&["wrong_in"], format!("`{name}` cannot be both right and wrong"));
        }
        let condition =
            self.when.as_deref().map(Expression::compile_as_floats).transpose().at(&["when"])?;
        if let Some(count) = self.count.as_ref().filter(|count| !variables.contains(count)) {
            return refuse(&["count"], format!("no condition of this criterion names `{count}`"));
        }
        let names_cases = !self.right_in.is_empty() || !self.wrong_in.is_empty();
        if self.finding.is_none() && self.count.is_none() && self.when.is_none() && !names_cases {
            return refuse(
                &["text"],
                "say where this applies, with `finding`, `right_in`, `wrong_in`, `count` or `when`",
            );
        }
        Ok(Hint {
            text: self.text.clone(),
            finding: self.finding,
            right_in: self.right_in.clone(),
            wrong_in: self.wrong_in.clone(),
            count: self.count.clone(),
            condition,
        })
    }
}
