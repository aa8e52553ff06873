//! Ranges of values: `1..8`, `0..100:25` and `4KiB..1GiB:x4`. Both ends belong to them.

use vklab_results::ParamValue;

use super::sweep::MAX_CASES;
use super::{Param, ParamType};
use crate::number;

impl Param {
    /// Reads one value or one range, and checks each value.
    pub fn values(&self, text: &str) -> Result<Vec<ParamValue>, String> {
        let is_number = matches!(self.kind, ParamType::Int | ParamType::Size | ParamType::Float);
        let Some((first, rest)) = text.split_once("..").filter(|_| is_number) else {
            return Ok(vec![self.value(text)?]);
        };
        let (last, step) =
            rest.split_once(':').map_or((rest, None), |(last, step)| (last, Some(step.trim())));
        let (first, last) = (self.kind.parse(first)?, self.kind.parse(last)?);
        let (from, to) = (first.as_f64().unwrap_or_default(), last.as_f64().unwrap_or_default());
        let (factor, step) = match step {
            None if !self.choices.is_empty() => {
                let within = |choice: &&ParamValue| {
                    choice.as_f64().is_some_and(|value| (from..=to).contains(&value))
                };
                return non_empty(text, self.choices.iter().filter(within).cloned().collect());
            }
            None if self.power_of_two || self.kind == ParamType::Size => (2.0, 0.0),
            None => (1.0, self.multiple_of.unwrap_or(1) as f64),
            Some(step) => match step.strip_prefix(['x', '*']) {
                Some(factor) => (number::parse(factor)?.as_f64(), 0.0),
                None => (1.0, self.kind.parse(step)?.as_f64().unwrap_or_default()),
            },
        };
        if step <= 0.0 && (factor <= 1.0 || from <= 0.0) {
            return Err(format!(
                "the range `{text}` never advances; give a step, as in 0..100:25 or 1..64:x2"
            ));
        }

        let mut values = Vec::new();
        for index in 0.. {
            let exact = from * factor.powi(index) + step * f64::from(index);
            let value = match self.kind {
                // Twelve digits make 0.1 + 0.2 the 0.3 that was meant.
                ParamType::Float => {
                    ParamValue::Float(format!("{exact:.11e}").parse().unwrap_or(exact))
                }
                _ => ParamValue::Int(exact.round() as i64),
            };
            if value.as_f64() > Some(to) {
                break;
            } else if values.len() == MAX_CASES {
                return Err(format!(
                    "the range `{text}` has more than {MAX_CASES} values, which is the limit"
                ));
            }
            self.admit(&value)?;
            values.push(value);
        }
        non_empty(text, values)
    }
}

fn non_empty(text: &str, values: Vec<ParamValue>) -> Result<Vec<ParamValue>, String> {
    if values.is_empty() { Err(format!("the range `{text}` has no values")) } else { Ok(values) }
}
