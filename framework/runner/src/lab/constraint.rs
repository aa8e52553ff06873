//! Conditions between parameters, in the Common Expression Language.

use cel::{Context, Program, Value};
use indexmap::IndexMap;
use vklab_files::yaml::Document;
use vklab_files::{FileError, describe_character, unknown};
use vklab_results::{ParamValue, Params};

use super::Param;

const MAX_CHARACTERS: usize = 256;

pub(super) struct Constraint {
    pub text: String,
    program: Program,
}

/// Setting CEL up is slow, so one of these serves a whole sweep.
#[derive(Default)]
pub(super) struct Evaluator(std::cell::OnceCell<Context<'static, 'static>>);

impl Constraint {
    /// The defaults must meet them all.
    pub fn read_all(
        document: &Document,
        texts: &[String],
        params: &IndexMap<String, Param>,
    ) -> Result<Vec<Self>, FileError> {
        let defaults =
            params.iter().map(|(name, param)| (name.clone(), param.default.clone())).collect();
        let evaluator = Evaluator::default();
        let read = |text: &String| {
            let constraint = Self::compile(text, &defaults)?;
            let holds = evaluator.holds(&constraint, &defaults)?;
            holds
                .then_some(constraint)
                .ok_or_else(|| format!("the parameters' defaults break `{text}`"))
        };
        let located = |(index, text): (usize, _)| {
            read(text).map_err(|why| document.error(&["constraints", &index.to_string()], &why))
        };
        texts.iter().enumerate().map(located).collect()
    }

    fn compile(text: &str, params: &Params) -> Result<Self, String> {
        if text.len() > MAX_CHARACTERS {
            return Err(format!(
                "a constraint has at most {MAX_CHARACTERS} characters; write several"
            ));
        }
        let program = Program::compile(text).map_err(|failure| match text.chars().find(|c| !c.is_ascii()) {
            Some(pasted) => format!("`{text}` has {}", describe_character(pasted)),
            None => {
                let column = failure.errors.first().map_or(1, |error| error.pos.1);
                format!("cannot read `{text}` at column {column}; expected a condition such as `a <= 2 * b || c == 'x'`")
            }
        })?;
        let references = program.references();
        match references.variables().into_iter().filter(|name| !params.contains_key(*name)).min() {
            Some(name) => Err(unknown("parameter", name, params.keys())),
            None => Ok(Self { text: text.into(), program }),
        }
    }
}

impl Evaluator {
    pub fn holds(&self, constraint: &Constraint, params: &Params) -> Result<bool, String> {
        let mut scope = self.0.get_or_init(Context::default).new_inner_scope();
        for (name, value) in params {
            let value = match value {
                ParamValue::Bool(value) => Value::Bool(*value),
                ParamValue::Int(value) => Value::Int(*value),
                ParamValue::Float(value) => Value::Float(*value),
                ParamValue::Text(value) => value.clone().into(),
            };
            scope.add_variable_from_value(name, value);
        }
        match constraint.program.execute(&scope) {
            Ok(Value::Bool(holds)) => Ok(holds),
            Ok(_) => Err(format!("`{}` is a value, not a condition", constraint.text)),
            Err(error) => Err(format!("cannot evaluate `{}`: {error}", constraint.text)),
        }
    }
}
