//! A typed parameter, and reading its values.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vklab_device::{Bytes, Counter, LANE_UTILIZATION};
use vklab_files::yaml::{Document, Value, scalar_text};
use vklab_files::{FileError, describe_character, unknown};
use vklab_results::ParamValue;

use super::schema::Single;
use super::{CLEAN, CORRECT};
use crate::number;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum ParamType {
    Int,
    /// An integer of at least 0 that counts bytes.
    Size,
    Float,
    Bool,
    Choice,
}

/// A parameter, as the manifest has it.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Parameter")]
pub(super) struct ParamEntry {
    #[serde(rename = "type")]
    kind: ParamType,
    #[schemars(with = "Single")]
    default: Value,
    help: String,
    #[schemars(with = "Option<Single>")]
    min: Option<Value>,
    #[schemars(with = "Option<Single>")]
    max: Option<Value>,
    #[schemars(with = "Option<Single>")]
    multiple_of: Option<Value>,
    #[serde(default)]
    power_of_two: bool,
    /// The only values allowed.
    #[schemars(with = "Vec<Single>")]
    #[serde(default)]
    choices: Vec<Value>,
    /// A submission's `params.yaml` may set it.
    #[serde(default)]
    tunable: bool,
}

#[derive(Clone, Debug, Serialize)]
pub struct Param {
    #[serde(rename = "type")]
    pub kind: ParamType,
    pub default: ParamValue,
    pub help: String,
    pub min: Option<ParamValue>,
    pub max: Option<ParamValue>,
    pub multiple_of: Option<i64>,
    pub power_of_two: bool,
    pub choices: Vec<ParamValue>,
    /// A submission's `params.yaml` may set it.
    pub tunable: bool,
}

/// A count of this name would take the parameter's place in a rubric, or a column in the CSV file.
fn is_reserved(name: &str) -> bool {
    let columns = ["devices", "device_names", "status", "reason"];
    [CORRECT, CLEAN, LANE_UTILIZATION, "shared_bytes"].iter().chain(&columns).any(|it| *it == name)
        || Counter::NAMED.iter().any(|(_, counter)| *counter == name)
}

impl Param {
    pub(super) fn read(
        document: &Document,
        name: &str,
        declared: &ParamEntry,
    ) -> Result<Self, FileError> {
        let error = |key: &str, message: &str| document.error(&["params", name, key], message);
        if !super::is_name(name) {
            return Err(document.error(
                &["params", name],
                "a parameter's name is a letter, then letters, digits and `_`",
            ));
        }
        if is_reserved(name) {
            let message = "rubrics or result.csv use this name for something else; choose another";
            return Err(document.error(&["params", name], message));
        }
        let &ParamEntry { kind, power_of_two, tunable, .. } = declared;
        let is_integer = matches!(kind, ParamType::Int | ParamType::Size);
        let is_number = is_integer || kind == ParamType::Float;
        let misplaced = [
            ("min", declared.min.is_some() && !is_number),
            ("max", declared.max.is_some() && !is_number),
            ("multiple_of", declared.multiple_of.is_some() && !is_integer),
            ("power_of_two", power_of_two && !is_integer),
        ];
        if let Some((key, _)) = misplaced.into_iter().find(|(_, misplaced)| *misplaced) {
            return Err(error(key, "this key does not apply to the parameter's type"));
        }
        if kind == ParamType::Choice && declared.choices.is_empty() {
            return Err(error("type", "a choice needs `choices`"));
        }

        let read = |key, value: &Value| {
            scalar_text(value).and_then(|text| kind.parse(&text)).map_err(|why| error(key, &why))
        };
        let optional =
            |key, value: &Option<Value>| value.as_ref().map(|value| read(key, value)).transpose();
        let multiple_of = match optional("multiple_of", &declared.multiple_of)? {
            Some(ParamValue::Int(step @ 1..)) => Some(step),
            Some(_) => return Err(error("multiple_of", "expected at least 1")),
            None => None,
        };
        let param = Self {
            kind,
            default: read("default", &declared.default)?,
            help: declared.help.clone(),
            min: optional("min", &declared.min)?,
            max: optional("max", &declared.max)?,
            multiple_of,
            power_of_two,
            choices: declared
                .choices
                .iter()
                .map(|choice| read("choices", choice))
                .collect::<Result<_, _>>()?,
            tunable,
        };
        param
            .choices
            .iter()
            .try_for_each(|choice| param.admit(choice))
            .map_err(|why| error("choices", &why))?;
        param.admit(&param.default).map_err(|why| error("default", &why))?;
        Ok(param)
    }

    /// Reads one value, and checks it.
    pub(super) fn value(&self, text: &str) -> Result<ParamValue, String> {
        let value = self.kind.parse(text)?;
        self.admit(&value).map(|()| value)
    }

    pub(super) fn admit(&self, value: &ParamValue) -> Result<(), String> {
        let refuse = |why: String| Err(format!("{} {why}", self.show(value)));
        let number = value.as_f64();
        if let Some(min) = self.min.as_ref().filter(|min| number < min.as_f64()) {
            return refuse(format!("is below the minimum, {}", self.show(min)));
        }
        if let Some(max) = self.max.as_ref().filter(|max| number > max.as_f64()) {
            return refuse(format!("is above the maximum, {}", self.show(max)));
        }
        if let &ParamValue::Int(value) = value {
            if self.power_of_two && !u64::try_from(value).is_ok_and(u64::is_power_of_two) {
                return refuse("is not a power of two".into());
            }
            if let Some(step) = self.multiple_of.filter(|step| value % step != 0) {
                return refuse(format!(
                    "is not a multiple of {}",
                    self.show(&ParamValue::Int(step))
                ));
            }
        }
        if self.choices.is_empty() || self.choices.contains(value) {
            return Ok(());
        }
        let choices: Vec<_> = self.choices.iter().map(|choice| self.show(choice)).collect();
        match value {
            ParamValue::Text(text) => {
                Err(match text.chars().find(|c| matches!(c, '\u{2010}'..='\u{201e}')) {
                    Some(pasted) => format!("`{text}` has {}", describe_character(pasted)),
                    None => unknown("choice", text, choices),
                })
            }
            _ => refuse(format!("is not one of {}", choices.join(", "))),
        }
    }

    pub fn show(&self, value: &ParamValue) -> String {
        match (self.kind, value) {
            (ParamType::Size, &ParamValue::Int(bytes @ 0..)) => Bytes(bytes as u64).exact(),
            _ => value.to_string(),
        }
    }
}

impl ParamType {
    pub(super) fn parse(self, text: &str) -> Result<ParamValue, String> {
        match self {
            Self::Int => number::whole(text).map(ParamValue::Int),
            Self::Size => match number::whole(text)? {
                bytes @ 0.. => Ok(ParamValue::Int(bytes)),
                _ => Err(format!("`{text}` is negative, and a size cannot be")),
            },
            Self::Float => number::parse(text).map(|number| ParamValue::Float(number.as_f64())),
            Self::Bool => match text.trim().to_lowercase().as_str() {
                "true" | "yes" | "on" | "1" => Ok(ParamValue::Bool(true)),
                "false" | "no" | "off" | "0" => Ok(ParamValue::Bool(false)),
                _ => Err(format!("`{text}` is neither true nor false")),
            },
            Self::Choice => Ok(ParamValue::Text(text.trim().into())),
        }
    }
}
