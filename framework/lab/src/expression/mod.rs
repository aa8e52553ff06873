//! Expressions in the Common Expression Language (CEL), as constraints, plans and rubrics use them.

mod error;
mod tree;
mod units;

use std::cell::OnceCell;
use std::ops::RangeInclusive;

use cel::common::ast::{Expr, IdedExpr, LiteralValue};
use cel::{Context, ExecutionError, ParseErrors, Program, Value};
use vklab_results::{ParamValue, Params};

pub use self::error::ExpressionError;
pub use self::tree::GOLDEN;
use crate::UnknownName;

const MAX_CHARACTERS: usize = 256;
/// A rubric's condition joins many comparisons, and only the staff write one.
const MAX_CHARACTERS_OF_FLOATS: usize = 1024;
/// People expect these functions, but CEL lacks them.
const MISSING_FUNCTIONS: [&str; 7] = ["ceil", "floor", "round", "pow", "log2", "sqrt", "abs"];

type Result<T> = std::result::Result<T, ExpressionError>;

/// A compiled expression, which an [`Evaluator`] can evaluate.
pub struct Expression {
    /// The expression as it was written, for messages.
    pub text: String,
    tree: IdedExpr,
    variables: Vec<String>,
    /// The bytes of `text` that hold the token of the tree's root, such as its operator.
    root_token: Option<RangeInclusive<usize>>,
}

/// The two operands of a binary operator.
pub(crate) struct Operands {
    pub left: Expression,
    pub right: Expression,
}

/// Evaluates expressions. Setting CEL up is slow, so one of these should serve many.
#[derive(Default)]
pub struct Evaluator(OnceCell<Context<'static, 'static>>);

impl Expression {
    /// Compiles an expression in which integers and floats are different types.
    pub(crate) fn compile(text: &str) -> Result<Self> {
        Self::parse(text, MAX_CHARACTERS, |_| {})
    }

    /// Compiles an expression in which every number is a float, and `golden.NAME` is a variable.
    /// Its variables must go through [`as_floats`].
    ///
    /// CEL does not mix integers and floats, but in a rubric `1.1 * golden.waves` must work beside
    /// `2 * golden.waves`.
    pub(crate) fn compile_as_floats(text: &str) -> Result<Self> {
        Self::parse(text.trim(), MAX_CHARACTERS_OF_FLOATS, |node| {
            tree::integer_to_float(node);
            tree::golden_to_variable(node);
        })
    }

    fn parse(text: &str, limit: usize, change: impl Fn(&mut IdedExpr)) -> Result<Self> {
        if text.len() > limit {
            return Err(ExpressionError::TooLong { limit });
        }
        let masked = units::mask(text);
        let program = Program::compile(&masked.code).map_err(|why| syntax_error(text, &why))?;
        let token = |node: &IdedExpr| {
            let (first, last) = program.source_info().offset_for(node.id)?;
            Some(first as usize..=last as usize)
        };

        let mut tree = program.expression().clone();
        tree::rewrite(&mut tree, &|node| {
            let size = token(node).and_then(|token| masked.sizes.get(token.start()));
            // The parser folds a minus into the mask's `1`.
            if let (Some(size), Expr::Literal(LiteralValue::Int(sign))) = (size, &mut node.expr) {
                *sign = (**sign * size).into();
            }
            change(node);
        });

        let references = tree.references();
        if let Some(function) = MISSING_FUNCTIONS.into_iter().find(|it| references.has_function(it))
        {
            return Err(ExpressionError::MissingFunction { text: text.into(), function });
        }
        let mut variables = Vec::from_iter(references.variables().into_iter().map(String::from));
        variables.sort();
        Ok(Self { text: text.into(), root_token: token(&tree), tree, variables })
    }

    /// Gives the names of its variables, sorted.
    pub fn variables(&self) -> &[String] {
        &self.variables
    }

    /// Checks that each of its variables is `known`. `kind` is the message's word for a variable.
    pub(crate) fn check_names(&self, kind: &'static str, known: &Params) -> Result<()> {
        Ok(UnknownName::check(kind, &self.variables, known.keys())?)
    }

    /// Gives CEL's name for the operator or function that is applied last, such as `_&&_`.
    pub(crate) fn operator(&self) -> Option<&str> {
        match &self.tree.expr {
            Expr::Call(call) => Some(&call.func_name),
            _ => None,
        }
    }

    /// Cuts an expression of floats in two at its [`operator`](Self::operator), which must be a
    /// binary one. Gives `None` if brackets enclose the whole, since neither half compiles then.
    pub(crate) fn operands(&self) -> Option<Operands> {
        let operator = self.root_token.as_ref()?;
        Some(Operands {
            left: Self::compile_as_floats(&self.text[..*operator.start()]).ok()?,
            right: Self::compile_as_floats(&self.text[operator.end() + 1..]).ok()?,
        })
    }

    /// Gives what is within the brackets, if a pair encloses the whole of an expression of floats.
    pub(crate) fn unbracketed(&self) -> Option<Self> {
        // The outer brackets of `(a) || (b)` are no pair, and what lies between does not compile.
        Self::compile_as_floats(self.text.strip_prefix('(')?.strip_suffix(')')?).ok()
    }
}

fn syntax_error(text: &str, failure: &ParseErrors) -> ExpressionError {
    if let Some(character) = text.chars().find(|character| !character.is_ascii()) {
        return ExpressionError::NotAscii { text: text.into(), character };
    }
    let (_line, column) = failure.errors.first().expect("a failed parse has an error").pos;
    ExpressionError::Syntax { text: text.into(), column }
}

impl Evaluator {
    pub fn value(&self, expression: &Expression, variables: &Params) -> Result<ParamValue> {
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
        let text = || expression.text.clone();
        match scope.resolve(&expression.tree) {
            Ok(Value::Bool(value)) => Ok(ParamValue::Bool(value)),
            Ok(Value::Int(value)) => Ok(ParamValue::Int(value)),
            Ok(Value::Float(value)) => Ok(ParamValue::Float(value)),
            Ok(Value::String(value)) => Ok(ParamValue::Text(value.to_string())),
            Ok(_) => Err(ExpressionError::NotAScalar { text: text() }),
            Err(
                ExecutionError::UnsupportedBinaryOperator(_, Value::Int(_), Value::Float(_))
                | ExecutionError::UnsupportedBinaryOperator(_, Value::Float(_), Value::Int(_)),
            ) => Err(ExpressionError::MixedNumbers { text: text() }),
            Err(cause) => Err(ExpressionError::Evaluation { text: text(), cause: cause.into() }),
        }
    }

    pub fn holds(&self, expression: &Expression, variables: &Params) -> Result<bool> {
        match self.value(expression, variables)? {
            ParamValue::Bool(holds) => Ok(holds),
            _ => Err(ExpressionError::NotACondition { text: expression.text.clone() }),
        }
    }
}

fn context() -> Context<'static, 'static> {
    let mut context = Context::default();
    let lesser = |a: Value, b: Value| -> cel::ResolveResult { Ok(if b < a { b } else { a }) };
    let greater = |a: Value, b: Value| -> cel::ResolveResult { Ok(if b > a { b } else { a }) };
    context.add_function("min", lesser).expect("CEL has no `min` of its own");
    context.add_function("max", greater).expect("CEL has no `max` of its own");
    context
}

/// Converts variables for an expression in which every number is a float.
pub fn as_floats(variables: &Params) -> Params {
    let float = |value: &ParamValue| value.as_f64().map_or(value.clone(), ParamValue::Float);
    variables.iter().map(|(name, value)| (name.clone(), float(value))).collect()
}

/// Says whether an expression can have a variable of this name.
pub(crate) fn is_name(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}
