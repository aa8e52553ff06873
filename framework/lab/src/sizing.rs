//! Sizes in a sweep that follow the device: past its last cache, and within its memory and limits.

use schemars::JsonSchema;
use serde::Deserialize;
use vklab_device::Bytes;
use vklab_files::unknown;
use vklab_files::yaml::{Value, scalar_text};
use vklab_results::{Case, ParamValue, Params};

use crate::expression::{Evaluator, Expression};
use crate::key_error::{AtKeys, KeyError, refuse};
use crate::param::Param;
use crate::schema_forms::Single;
use crate::{Error, Result};

/// Work that streams through so many times a cache's bytes finds next to nothing in it.
const USUAL_TIMES: u64 = 4;
const KEYS: [&str; 6] = ["from", "touches", "times", "memory", "binding", "groups"];

/// What the sizes of a run must exceed, and what they must stay within.
#[derive(Clone, Copy, Debug)]
pub struct SizeBounds {
    /// The bytes of the last cache, or 0 if there is none to get past.
    pub cache: u64,
    /// The bytes that all of a case's buffers may have, and that one binding may have.
    pub memory: u64,
    pub binding: u64,
    /// The most workgroups along x.
    pub groups: u64,
}

/// A size that vklab raises until the work is past the device's last cache. All keys but `from` and
/// `times` are expressions of the parameters.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "SizePastTheCache")]
pub(crate) struct SizeEntry {
    /// The value on a device with a small cache.
    #[schemars(with = "Single")]
    from: Value,
    /// The bytes that the work goes through before it comes back to one of them.
    #[schemars(with = "Single")]
    touches: Value,
    /// How many times the cache's size that must be. The default is 4.
    #[schemars(with = "Option<Single>")]
    times: Option<Value>,
    /// The bytes of all buffers, with those of the reference. The default is `touches`.
    #[schemars(with = "Option<Single>")]
    memory: Option<Value>,
    /// The bytes of the largest binding. The default is `touches`.
    #[schemars(with = "Option<Single>")]
    binding: Option<Value>,
    /// The workgroups along x of the widest dispatch.
    #[schemars(with = "Option<Single>")]
    groups: Option<Value>,
}

/// A [`SizeEntry`] that has been checked, with the name of its parameter.
pub(crate) struct SizeRule {
    pub name: String,
    pub from: i64,
    /// This is the parameter's maximum, past which the expressions may overflow.
    most: i64,
    times: u64,
    touches: Expression,
    memory: Option<Expression>,
    binding: Option<Expression>,
    groups: Option<Expression>,
}

/// How the size of one case was chosen.
#[derive(Clone, Debug)]
pub struct Sizing {
    /// This is the index of the case among the sweep's.
    pub case: usize,
    name: String,
    from: i64,
    pub touched: u64,
    cache: u64,
    /// The size cannot be raised far enough to get past the cache.
    pub falls_short: bool,
}

impl SizeRule {
    pub fn read(
        name: &str,
        param: &Param,
        written: &Value,
        defaults: &Params,
    ) -> std::result::Result<Self, KeyError> {
        let keys = written.as_mapping().into_iter().flat_map(|map| map.keys());
        for key in keys.map(scalar_text) {
            let key = key.at(&[])?;
            if !KEYS.contains(&key.as_str()) {
                return refuse(&[&key], unknown("key", &key, KEYS));
            }
        }
        if let Some(key) = KEYS[..2].iter().find(|key| written.get(key).is_none()) {
            return refuse(&[], format!("missing key `{key}`"));
        }
        let entry = SizeEntry::deserialize(written).at(&[])?;
        let ParamValue::Int(from @ 1..) = param.value_of_yaml(&entry.from).at(&["from"])? else {
            return refuse(
                &["from"],
                "only an `int` or a `size` of at least 1 can follow the cache",
            );
        };
        let most = if let Some(ParamValue::Int(max)) = param.max { max } else { i64::MAX };
        let times = match entry.times.as_ref().map(Value::as_u64) {
            None => USUAL_TIMES,
            Some(Some(times @ 1..)) => times,
            Some(_) => return refuse(&["times"], "expected a whole number of at least 1"),
        };
        let compile = |key, value: &Value| {
            let expression = Expression::compile(&scalar_text(value).at(&[key])?).at(&[key])?;
            expression.check_names("parameter", defaults).at(&[key])?;
            amount(&Evaluator::default(), &expression, defaults).at(&[key])?;
            Ok::<_, KeyError>(expression)
        };
        let optional =
            |key, value: &Option<Value>| value.as_ref().map(|it| compile(key, it)).transpose();
        let touches = compile("touches", &entry.touches)?;
        if !touches.variables().iter().any(|variable| variable == name) {
            return refuse(&["touches"], format!("this must depend on `{name}`"));
        }
        Ok(Self {
            name: name.into(),
            from,
            most,
            times,
            touches,
            memory: optional("memory", &entry.memory)?,
            binding: optional("binding", &entry.binding)?,
            groups: optional("groups", &entry.groups)?,
        })
    }

    /// Sets the size of the case with this index. `is_allowed` says whether the lab takes a case.
    ///
    /// The size rises by half and by a third in turn, until the work is past the cache or would no
    /// longer fit. If `from` itself does not fit, the size is halved until it does.
    pub fn apply(
        &self,
        evaluator: &Evaluator,
        bounds: SizeBounds,
        index: usize,
        case: &mut Params,
        is_allowed: impl Fn(&Params) -> Result<bool>,
    ) -> Result<Sizing> {
        let start = case.clone();
        let with = |value| {
            let mut other = start.clone();
            other[&self.name] = ParamValue::Int(value);
            other
        };
        let wanted = bounds.cache.saturating_mul(self.times);
        let touched = |case: &Params| amount(evaluator, &self.touches, case);
        if self.fits(evaluator, bounds, case)? {
            let halves = (0..62).flat_map(|power| [3 << power, 4 << power]);
            let values = halves.map_while(|halves| Some(self.from.checked_mul(halves)? / 2));
            for larger in values.take_while(|&value| value <= self.most).map(with) {
                if touched(case)? >= wanted || !self.fits(evaluator, bounds, &larger)? {
                    break;
                }
                if is_allowed(&larger)? {
                    *case = larger;
                }
            }
        } else {
            let smaller = (1..63).map(|power| self.from >> power).take_while(|&value| value > 0);
            for smaller in smaller.map(with) {
                if is_allowed(&smaller)? && self.fits(evaluator, bounds, &smaller)? {
                    *case = smaller;
                    break;
                }
            }
        }
        let touched = touched(case)?;
        Ok(Sizing {
            case: index,
            name: self.name.clone(),
            from: self.from,
            touched,
            cache: bounds.cache,
            falls_short: touched < wanted,
        })
    }

    fn fits(&self, evaluator: &Evaluator, bounds: SizeBounds, case: &Params) -> Result<bool> {
        let needs = [
            (self.memory.as_ref().or(Some(&self.touches)), bounds.memory),
            (self.binding.as_ref().or(Some(&self.touches)), bounds.binding),
            (self.groups.as_ref(), bounds.groups),
        ];
        for (need, most) in needs {
            if let Some(need) = need
                && amount(evaluator, need, case)? > most
            {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

fn amount(evaluator: &Evaluator, expression: &Expression, case: &Params) -> Result<u64> {
    match evaluator.value(expression, case).map_err(|error| Error::Usage(error.to_string()))? {
        ParamValue::Int(amount @ 0..) => Ok(amount as u64),
        other => Err(Error::Usage(format!(
            "`{}` gives {other}, and not a whole number of at least 0",
            expression.text
        ))),
    }
}

impl Sizing {
    /// Writes into the case's result how its size came about.
    pub fn record(&self, case: &mut Case) {
        let from = ParamValue::Int(self.from);
        if case.params[&self.name] != from {
            case.sized_from.insert(self.name.clone(), from);
        }
        if self.falls_short {
            case.add_note(format!(
                "`{}` can be no larger here, so the work touches only {} beside a last cache of {}; that cache may serve any byte that is read again",
                self.name,
                Bytes(self.touched),
                Bytes(self.cache)
            ));
        }
    }
}
