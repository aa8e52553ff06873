//! Which physical limit bounds a metric. Only the lab knows which way its bytes go.

use serde::{Deserialize, Deserializer, de};
use vklab_files::yaml::{Value, scalar_text};
use vklab_results::Params;

use super::Need;
use crate::Lab;
use crate::expression::{Evaluator, Expression, ExpressionError, as_floats};
use crate::key_error::{AtKeys, KeyError, refuse};

/// A metric, with an expression of the parameters for each limit that bounds it.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Figure {
    pub metric: String,
    /// This condition picks the cases. The default is every case.
    when: Option<String>,
    #[serde(default)]
    pub needs: Vec<Need>,
    #[serde(default, deserialize_with = "expression")]
    memory: Option<String>,
    #[serde(default, deserialize_with = "expression")]
    link: Option<String>,
    #[serde(default, deserialize_with = "expression")]
    cycles: Option<String>,
}

/// A physical limit, whose expression gives an amount.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    /// The metric is a rate of going evenly through so many bytes of the GPU's memory.
    Memory,
    /// The metric is a rate, of which this share crosses the link in one direction.
    Link,
    /// The metric is a time of at least so many cycles of the GPU's clock.
    Cycles,
}

fn expression<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<String>, D::Error> {
    scalar_text(&Value::deserialize(deserializer)?).map(Some).map_err(de::Error::custom)
}

fn compile(text: &str, params: &Params) -> Result<Expression, ExpressionError> {
    let expression = Expression::compile_as_floats(text)?;
    expression.check_names("parameter", params)?;
    Ok(expression)
}

impl Figure {
    fn text_for(&self, limit: Limit) -> Option<&str> {
        match limit {
            Limit::Memory => self.memory.as_deref(),
            Limit::Link => self.link.as_deref(),
            Limit::Cycles => self.cycles.as_deref(),
        }
    }

    fn applies_to(&self, params: &Params) -> Result<bool, ExpressionError> {
        let Some(when) = &self.when else { return Ok(true) };
        Evaluator::default().holds(&compile(when, params)?, &as_floats(params))
    }

    /// Gives the amount of a limit in one case, if that limit bounds the case.
    pub fn amount(&self, limit: Limit, params: &Params) -> Result<Option<f64>, ExpressionError> {
        match self.text_for(limit) {
            Some(text) if self.applies_to(params)? => number(text, params).map(Some),
            _ => Ok(None),
        }
    }

    /// Tries each expression on the parameters' defaults.
    pub(super) fn check(&self, lab: &Lab) -> Result<(), KeyError> {
        let defaults = lab.defaults();
        self.applies_to(&defaults).at(&["when"])?;
        let texts = [("memory", &self.memory), ("link", &self.link), ("cycles", &self.cycles)];
        if texts.iter().all(|(_, text)| text.is_none()) {
            return refuse(&[], "a figure has at least one of `memory`, `link` and `cycles`");
        }
        for (key, text) in texts {
            text.as_deref().map(|text| number(text, &defaults)).transpose().at(&[key])?;
        }
        Ok(())
    }
}

fn number(text: &str, params: &Params) -> Result<f64, ExpressionError> {
    let value = Evaluator::default().value(&compile(text, params)?, &as_floats(params))?;
    value.as_f64().ok_or_else(|| ExpressionError::NotANumber { text: text.into() })
}
