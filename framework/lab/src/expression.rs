//! Expressions in the Common Expression Language: of constraints, plans and rubrics.

use std::cell::OnceCell;

use cel::{Context, Program, Value};
use vklab_files::{describe_character, unknown};
use vklab_results::{ParamValue, Params};

const MAX_CHARACTERS: usize = 256;
/// A rubric is the staff's, and its condition joins many.
pub(super) const MAX_IN_A_RUBRIC: usize = 1024;

pub struct Expression {
    pub text: String,
    program: Program,
    variables: Vec<String>,
}

/// Setting CEL up is slow, so one of these serves many expressions.
#[derive(Default)]
pub struct Evaluator(OnceCell<Context<'static, 'static>>);

impl Expression {
    pub fn compile(text: &str) -> Result<Self, String> {
        Self::rewritten(text, &without_units(text), MAX_CHARACTERS)
    }

    /// Messages quote `text`, and `code` is what runs.
    pub(super) fn rewritten(text: &str, code: &str, most: usize) -> Result<Self, String> {
        if text.len() > most {
            return Err(format!("an expression has at most {most} characters; write several"));
        }
        let program = Program::compile(code).map_err(|failure| match text.chars().find(|c| !c.is_ascii()) {
            Some(pasted) => format!("`{text}` has {}", describe_character(pasted)),
            None => {
                let column = failure.errors.first().filter(|_| text == code);
                let column = column.map(|error| format!(" at column {}", error.pos.1)).unwrap_or_default();
                format!("cannot read `{text}`{column}; expected an expression such as `a <= 2 * b || c == 'x'`")
            }
        })?;
        let references = program.references();
        let mut functions = references.functions().into_iter();
        if let Some(name) = functions
            .find(|name| ["ceil", "floor", "round", "pow", "log2", "sqrt", "abs"].contains(name))
        {
            return Err(format!(
                "`{text}`: there is no `{name}`, only `min` and `max`; integers divide as integers, so `(a + b - 1) / b` rounds up"
            ));
        }
        let mut variables = Vec::from_iter(references.variables().into_iter().map(String::from));
        variables.sort();
        Ok(Self { text: text.into(), program, variables })
    }

    pub fn variables(&self) -> &[String] {
        &self.variables
    }

    /// `what` is the kind of thing that a variable is.
    pub(crate) fn check_names(&self, what: &str, known: &Params) -> Result<(), String> {
        match self.variables.iter().find(|name| !known.contains_key(*name)) {
            Some(name) => Err(unknown(what, name, known.keys())),
            None => Ok(()),
        }
    }
}

impl Evaluator {
    pub fn value(&self, expression: &Expression, variables: &Params) -> Result<ParamValue, String> {
        let mut scope = self.0.get_or_init(context).new_inner_scope();
        for (name, value) in
            expression.variables.iter().filter_map(|name| variables.get_key_value(name))
        {
            let value = match value {
                ParamValue::Bool(value) => Value::Bool(*value),
                ParamValue::Int(value) => Value::Int(*value),
                ParamValue::Float(value) => Value::Float(*value),
                ParamValue::Text(value) => value.clone().into(),
            };
            scope.add_variable_from_value(name, value);
        }
        match expression.program.execute(&scope) {
            Ok(Value::Bool(value)) => Ok(ParamValue::Bool(value)),
            Ok(Value::Int(value)) => Ok(ParamValue::Int(value)),
            Ok(Value::Float(value)) => Ok(ParamValue::Float(value)),
            Ok(Value::String(value)) => Ok(ParamValue::Text(value.to_string())),
            Ok(_) => Err(format!("`{}` is no number, text or condition", expression.text)),
            Err(error)
                if ["Int(", "Float("].iter().all(|kind| error.to_string().contains(kind)) =>
            {
                Err(format!(
                    "`{}` mixes an integer and a float; write `2` for `2.0`, or `double(n)` for `n`",
                    expression.text
                ))
            }
            Err(error) => Err(format!("cannot evaluate `{}`: {error}", expression.text)),
        }
    }

    pub fn holds(&self, expression: &Expression, variables: &Params) -> Result<bool, String> {
        match self.value(expression, variables)? {
            ParamValue::Bool(holds) => Ok(holds),
            _ => Err(format!("`{}` is a value, not a condition", expression.text)),
        }
    }
}

/// Whether an expression can have a variable of this name.
pub(crate) fn is_name(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

/// CEL knows no `16KiB`. What stands in quotes is left alone.
pub(super) fn without_units(text: &str) -> String {
    let (mut code, mut is_quoted) = (String::new(), false);
    let ends_word = |c: char| !c.is_ascii_alphanumeric() && c != '_' && c != '.';
    for piece in text.split_inclusive(ends_word) {
        let word = piece.trim_end_matches(ends_word);
        let has_unit = !is_quoted && word.ends_with(['i', 'B']) && !word.starts_with("0x");
        match crate::number::whole::<i64>(word).ok().filter(|_| has_unit) {
            Some(number) => code += &format!("{number}{}", &piece[word.len()..]),
            None => code += piece,
        }
        is_quoted ^= piece.ends_with(['\'', '"']);
    }
    code
}

fn context() -> Context<'static, 'static> {
    let mut context = Context::default();
    let lesser = |a: Value, b: Value| -> cel::ResolveResult { Ok(if b < a { b } else { a }) };
    let greater = |a: Value, b: Value| -> cel::ResolveResult { Ok(if b > a { b } else { a }) };
    // This fails only where the library has them itself.
    let _ = (context.add_function("min", lesser), context.add_function("max", greater));
    context
}
