//! The names that a plan's expressions can use. A buffer's name is its address, so `data + 256` is
//! 256 bytes into it.

use std::collections::HashMap;

use vklab_device::Number;
use vklab_results::{ParamValue, Params};

use super::error::ScopeError;
use super::syntax::Text;
use crate::expression::{Evaluator, Expression, ExpressionError, as_floats, is_name};
use crate::{UnknownName, number};

/// Buffers lie so far apart that no offset leads from one to the next.
const SPACING: i64 = 1 << 44;

type Result<T> = std::result::Result<T, ScopeError>;

/// A byte of one of a plan's buffers.
#[derive(Debug, PartialEq)]
pub struct Address {
    /// The buffer's number, in the order of [`Scope::add_buffer`].
    pub buffer: usize,
    pub offset: u64,
}

/// The value of one of the lab's own metrics in one case.
#[derive(Debug, PartialEq)]
pub struct MetricValue {
    pub value: f64,
    /// The value depends on the measured time.
    pub is_timed: bool,
}

/// The parameters, buffers and `let` values that are defined at one step of a plan. It evaluates
/// that step's expressions.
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

    /// Gives a mark that [`leave`](Self::leave) can go back to.
    pub fn depth(&self) -> usize {
        self.variables.len()
    }

    /// Forgets the names that were added since `depth` was taken.
    pub fn leave(&mut self, depth: usize) {
        self.variables.truncate(depth);
    }

    pub fn add(&mut self, name: &str, value: ParamValue) -> Result<()> {
        if !is_name(name) {
            return Err(ScopeError::InvalidName { name: name.into() });
        }
        if self.variables.contains_key(name) {
            return Err(ScopeError::NameTaken { name: name.into() });
        }
        self.variables.insert(name.into(), value);
        Ok(())
    }

    /// Adds a name for the value of an expression, as `let` does.
    pub fn define(&mut self, name: &str, text: &Text) -> Result<()> {
        match self.value(text)? {
            // A chain of names such as `b: a + a` could double a text until it fills the memory.
            ParamValue::Text(_) => Err(ScopeError::TextInLet { text: text.0.clone() }),
            value => self.add(name, value),
        }
    }

    /// Adds a name for the address of the next buffer. Buffers are numbered in this order, from 0.
    pub fn add_buffer(&mut self, name: &str) -> Result<()> {
        self.buffers += 1;
        self.add(name, ParamValue::Int(self.buffers as i64 * SPACING))
    }

    fn value(&mut self, text: &Text) -> Result<ParamValue> {
        if let Some(value) = self.variables.get(text.0.trim()) {
            return Ok(value.clone());
        }
        if !self.compiled.contains_key(text) {
            match number::parse(&text.0) {
                Ok(Number::Int(value)) => {
                    return value
                        .try_into()
                        .map(ParamValue::Int)
                        .map_err(|_| ScopeError::TooLarge { value });
                }
                Ok(Number::Float(value)) => return Ok(ParamValue::Float(value)),
                // CEL can loop over a list or a map, and the limit on steps would not bound that.
                Err(_) if text.0.contains(['[', '{']) => {
                    return Err(ScopeError::Collection { text: text.0.clone() });
                }
                Err(_) => self.compiled.insert(text.clone(), Expression::compile(&text.0)?),
            };
        }
        let expression = &self.compiled[text];
        expression.check_names("name", &self.variables)?;
        Ok(self.evaluator.value(expression, &self.variables)?)
    }

    pub fn holds(&mut self, text: &Text) -> Result<bool> {
        match self.value(text)? {
            ParamValue::Bool(holds) => Ok(holds),
            _ => Err(ExpressionError::NotACondition { text: text.0.clone() }.into()),
        }
    }

    pub fn number(&mut self, text: &Text) -> Result<Number> {
        match self.value(text)? {
            ParamValue::Bool(value) => Ok(Number::Int(value.into())),
            ParamValue::Int(value) => Ok(Number::Int(value.into())),
            ParamValue::Float(value) => Ok(Number::Float(value)),
            ParamValue::Text(_) => Err(ScopeError::TextForNumber { text: text.0.clone() }),
        }
    }

    /// Evaluates one of the lab's own metrics, in which `time` stands for `seconds`.
    pub fn metric(&self, text: &Text, seconds: f64) -> Result<MetricValue> {
        let mut variables = as_floats(&self.variables);
        variables.insert("time".into(), ParamValue::Float(seconds));
        let expression = Expression::compile_as_floats(&text.0)?;
        expression.check_names("name", &variables)?;
        let value = self.evaluator.value(&expression, &variables)?.as_f64();
        Ok(MetricValue {
            value: value.ok_or_else(|| ScopeError::NotANumber { text: text.0.clone() })?,
            is_timed: expression.variables().iter().any(|name| name == "time"),
        })
    }

    pub fn integer(&mut self, text: &Text) -> Result<i64> {
        match self.value(text)? {
            ParamValue::Int(value) => Ok(value),
            value => Err(ScopeError::NotWhole { text: text.0.clone(), value }),
        }
    }

    /// Evaluates an integer that cannot be negative.
    pub fn size(&mut self, text: &Text) -> Result<u64> {
        let value = self.integer(text)?;
        value.try_into().map_err(|_| ScopeError::Negative { text: text.0.clone(), value })
    }

    pub fn address(&mut self, text: &Text) -> Result<Address> {
        let address = self.integer(text)?;
        // The first buffer starts at 1 × SPACING, so that a plain number is no address.
        let nearest = address.saturating_add(SPACING / 2) / SPACING;
        if !(1..=self.buffers as i64).contains(&nearest) {
            return Err(ScopeError::NotAnAddress { text: text.0.clone() });
        }
        let offset = address - nearest * SPACING;
        if offset < 0 {
            let bytes = offset.unsigned_abs();
            return Err(ScopeError::BeforeBuffer { text: text.0.clone(), bytes });
        }
        Ok(Address { buffer: nearest as usize - 1, offset: offset as u64 })
    }

    /// Gives the index of one of `names`. The text is the name itself, or an expression that gives
    /// it. `kind` is the message's word for such a name.
    pub fn choice(&mut self, kind: &'static str, text: &Text, names: &[&str]) -> Result<usize> {
        let find = |name: &str| {
            let index = names.iter().position(|known| *known == name);
            index.ok_or_else(|| ScopeError::from(UnknownName::new(kind, name, names)))
        };
        find(&text.0).or_else(|unknown| match self.value(text) {
            Ok(ParamValue::Text(name)) => find(&name),
            // A text with a `?` was meant as an expression, and any other as a name.
            Err(error) if text.0.contains('?') => Err(error),
            _ => Err(unknown),
        })
    }
}
