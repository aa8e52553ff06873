//! Lists and ranges of values: `1..8`, `0..100:25` and `4KiB..1GiB:x4`. A range includes both ends.

use vklab_results::ParamValue;

use super::error::ValueError;
use super::{Param, ParamType};
use crate::number;

/// The most cases that a sweep may have, and so the most values of one parameter.
pub(crate) const MAX_CASES: usize = 10_000;

/// How a range gets from one value to the next.
#[derive(Clone, Copy)]
enum Step {
    Add(f64),
    Multiply(f64),
}

impl Step {
    fn advances_from(self, first: f64) -> bool {
        match self {
            Self::Add(step) => step > 0.0,
            Self::Multiply(factor) => factor > 1.0 && first > 0.0,
        }
    }

    fn nth(self, first: f64, index: i32) -> f64 {
        match self {
            Self::Add(step) => first + step * f64::from(index),
            Self::Multiply(factor) => first * factor.powi(index),
        }
    }
}

impl Param {
    /// Reads a list in which each item is a value or a range, and checks each value.
    pub(crate) fn values(&self, items: &[impl AsRef<str>]) -> Result<Vec<ParamValue>, ValueError> {
        let mut values = Vec::new();
        for text in items.iter().map(AsRef::as_ref) {
            match text.split_once("..").filter(|_| self.kind.is_number()) {
                Some((first, rest)) => values.extend(self.range(text, first, rest)?),
                None => values.push(self.value(text)?),
            }
            if values.len() > MAX_CASES {
                return Err(ValueError::TooManyValues { limit: MAX_CASES });
            }
        }
        if values.is_empty() { Err(ValueError::NoValues) } else { Ok(values) }
    }

    /// `first` and `rest` are what `text` has before and after its `..`.
    fn range(&self, text: &str, first: &str, rest: &str) -> Result<Vec<ParamValue>, ValueError> {
        let (last, step) = match rest.split_once(':') {
            Some((last, step)) => (last, Some(step.trim())),
            None => (rest, None),
        };
        let first = self.number(first)?;
        let last = self.number(last)?;
        let values = if step.is_none() && !self.choices.is_empty() {
            let is_within = |choice: &&ParamValue| {
                choice.as_f64().is_some_and(|value| (first..=last).contains(&value))
            };
            self.choices.iter().filter(is_within).cloned().collect()
        } else {
            self.stepped(text, first, last, self.step(step)?)?
        };
        if values.is_empty() {
            Err(ValueError::EmptyRange { text: text.into() })
        } else {
            Ok(values)
        }
    }

    fn number(&self, text: &str) -> Result<f64, ValueError> {
        Ok(self.kind.parse(text)?.as_f64().expect("only a parameter of numbers has ranges"))
    }

    /// Reads what follows a range's colon, or gives the usual step of this parameter.
    fn step(&self, text: Option<&str>) -> Result<Step, ValueError> {
        Ok(match text {
            None if self.power_of_two || self.kind == ParamType::Size => Step::Multiply(2.0),
            None => Step::Add(self.multiple_of.unwrap_or(1) as f64),
            Some(text) => match text.strip_prefix(['x', '*']) {
                Some(factor) => Step::Multiply(number::parse(factor)?.as_f64()),
                None => Step::Add(self.number(text)?),
            },
        })
    }

    fn stepped(
        &self,
        text: &str,
        first: f64,
        last: f64,
        step: Step,
    ) -> Result<Vec<ParamValue>, ValueError> {
        if !step.advances_from(first) {
            return Err(ValueError::EndlessRange { text: text.into() });
        }
        let rounded = |exact: f64| match self.kind {
            // Twelve digits make 0.1 + 0.2 the 0.3 that was meant.
            ParamType::Float => ParamValue::Float(
                format!("{exact:.11e}").parse().expect("a formatted float can be read back"),
            ),
            _ => ParamValue::Int(exact.round() as i64),
        };
        let mut values = Vec::new();
        for value in (0..).map(|index| rounded(step.nth(first, index))) {
            if value.as_f64() > Some(last) {
                break;
            }
            if values.len() == MAX_CASES {
                return Err(ValueError::LongRange { text: text.into(), limit: MAX_CASES });
            }
            self.admit(&value)?;
            values.push(value);
        }
        Ok(values)
    }
}
