//! The names that a plan's expressions can use. A buffer's name is its address, so `data + 256` is a
//! place in it.

use std::collections::HashMap;

use vklab_device::Number;
use vklab_results::{ParamValue, Params};

use super::syntax::Text;
use crate::{Evaluator, Expression, number};

/// Buffers lie so far apart that no offset leads from one to the next.
const SPACING: i64 = 1 << 44;

type Told<T> = Result<T, String>;

pub struct Scope {
    variables: Params,
    buffers: usize,
    evaluator: Evaluator,
    compiled: HashMap<Text, Expression>,
}

impl Scope {
    pub fn new(params: &Params) -> Self {
        Self {
            variables: params.clone(),
            buffers: 0,
            evaluator: Evaluator::default(),
            compiled: HashMap::new(),
        }
    }

    /// What [`leave`](Self::leave) goes back to.
    pub fn depth(&self) -> usize {
        self.variables.len()
    }

    pub fn leave(&mut self, depth: usize) {
        self.variables.truncate(depth);
    }

    pub fn add(&mut self, name: &str, value: ParamValue) -> Told<()> {
        if !crate::is_name(name) {
            return Err(format!(
                "`{name}` cannot be a name: that is a letter, then letters, digits and `_`"
            ));
        }
        if self.variables.contains_key(name) {
            return Err(format!("the name `{name}` is taken"));
        }
        self.variables.insert(name.into(), value);
        Ok(())
    }

    pub fn define(&mut self, name: &str, text: &Text) -> Told<()> {
        match self.value(text)? {
            // Text could double at each step.
            ParamValue::Text(_) => {
                Err(format!("`{}` is text; `let` takes numbers, conditions and buffers", text.0))
            }
            value => self.add(name, value),
        }
    }

    /// Buffers are numbered in the order in which they are added.
    pub fn add_buffer(&mut self, name: &str) -> Told<()> {
        self.buffers += 1;
        self.add(name, ParamValue::Int(self.buffers as i64 * SPACING))
    }

    fn value(&mut self, text: &Text) -> Told<ParamValue> {
        if let Some(value) = self.variables.get(text.0.trim()) {
            return Ok(value.clone());
        }
        if !self.compiled.contains_key(text) {
            match number::parse(&text.0) {
                Ok(Number::Int(value)) => {
                    return value
                        .try_into()
                        .map(ParamValue::Int)
                        .map_err(|_| format!("{value} is too large"));
                }
                Ok(Number::Float(value)) => return Ok(ParamValue::Float(value)),
                // Lists have loops over them, which no count of steps would bound.
                Err(_) if text.0.contains(['[', '{']) => {
                    return Err(format!(
                        "`{}`: a plan's expressions have no lists or maps",
                        text.0
                    ));
                }
                Err(_) => self.compiled.insert(text.clone(), Expression::compile(&text.0)?),
            };
        }
        let expression = &self.compiled[text];
        expression.check_names("name", &self.variables)?;
        self.evaluator.value(expression, &self.variables)
    }

    pub fn holds(&mut self, text: &Text) -> Told<bool> {
        match self.value(text)? {
            ParamValue::Bool(holds) => Ok(holds),
            _ => Err(format!("`{}` is a value, not a condition", text.0)),
        }
    }

    pub fn number(&mut self, text: &Text) -> Told<Number> {
        match self.value(text)? {
            ParamValue::Bool(value) => Ok(Number::Int(value.into())),
            ParamValue::Int(value) => Ok(Number::Int(value.into())),
            ParamValue::Float(value) => Ok(Number::Float(value)),
            ParamValue::Text(_) => Err(format!("`{}` is text, not a number", text.0)),
        }
    }

    /// A figure of the result, and whether it depends on the time.
    pub fn figure(&self, text: &Text, seconds: f64) -> Told<(f64, bool)> {
        let mut variables = crate::as_floats(&self.variables);
        variables.insert("time".into(), ParamValue::Float(seconds));
        let expression = crate::of_floats(&text.0)?;
        expression.check_names("name", &variables)?;
        let value = self.evaluator.value(&expression, &variables)?.as_f64();
        let is_timed = expression.variables().iter().any(|name| name == "time");
        Ok((value.ok_or_else(|| format!("`{}` is not a number", text.0))?, is_timed))
    }

    pub fn integer(&mut self, text: &Text) -> Told<i64> {
        match self.value(text)? {
            ParamValue::Int(value) => Ok(value),
            other => Err(format!("`{}` is {other}, not a whole number", text.0)),
        }
    }

    pub fn size(&mut self, text: &Text) -> Told<u64> {
        let value = self.integer(text)?;
        value.try_into().map_err(|_| format!("`{}` is {value}, and cannot be negative", text.0))
    }

    /// A buffer's number, and an offset in it.
    pub fn address(&mut self, text: &Text) -> Told<(usize, u64)> {
        let address = self.integer(text)?;
        let number = address.saturating_add(SPACING / 2) / SPACING;
        match (usize::try_from(number - 1), address.wrapping_sub(number.wrapping_mul(SPACING))) {
            (Ok(buffer), offset @ 0..) if buffer < self.buffers => Ok((buffer, offset as u64)),
            (Ok(buffer), offset) if buffer < self.buffers => {
                Err(format!("`{}` is {} bytes before its buffer", text.0, -offset))
            }
            _ => Err(format!("`{}` is no buffer, nor a buffer plus an offset in bytes", text.0)),
        }
    }

    /// One of these names, as it stands or from an expression.
    pub fn choice(&mut self, what: &str, text: &Text, names: &[&str]) -> Told<usize> {
        let find = |name: &str| {
            names
                .iter()
                .position(|known| *known == name)
                .ok_or_else(|| vklab_files::unknown(what, name, names))
        };
        find(&text.0).or_else(|unknown| match self.value(text) {
            Ok(ParamValue::Text(name)) => find(&name),
            Err(why) if text.0.contains('?') => Err(why),
            _ => Err(unknown),
        })
    }
}
