//! A rubric's condition, taken apart so that feedback can show a count against its target.

use cel::common::ast::operators;

use crate::expression::{Expression, ExpressionError, Operands};

/// The variable that says whether every output is right.
pub const CORRECT: &str = "correct";
/// The variable that says whether there is no hazard.
pub const CLEAN: &str = "clean";

/// A condition of a rubric, split at `&&`. All its clauses must hold, so one with none always does.
#[derive(Default)]
pub struct Requirement {
    pub clauses: Vec<Clause>,
}

/// A part of a [`Requirement`] that must hold on its own.
pub struct Clause {
    pub whole: Expression,
    /// This is present if the clause compares two values.
    pub comparison: Option<Comparison>,
    /// These are the parts of a clause that is joined by `||`. Any other clause has none.
    pub alternatives: Vec<Requirement>,
}

/// A clause such as `global_bytes <= 8 * n`.
pub struct Comparison {
    pub left: Expression,
    /// The operator as it is written, such as `<=`.
    pub operator: &'static str,
    pub right: Expression,
}

impl Requirement {
    pub fn compile(text: &str) -> Result<Self, ExpressionError> {
        Expression::compile_as_floats(text).map(Self::new)
    }

    fn new(condition: Expression) -> Self {
        let parts = split(condition, operators::LOGICAL_AND);
        Self { clauses: parts.into_iter().map(Clause::new).collect() }
    }

    pub fn variables(&self) -> impl Iterator<Item = &String> {
        self.clauses.iter().flat_map(|clause| clause.whole.variables())
    }
}

impl Clause {
    fn new(whole: Expression) -> Self {
        let alternatives = alternatives(&whole).into_iter().map(Requirement::new).collect();
        Self { comparison: Comparison::of(&whole), alternatives, whole }
    }
}

impl Comparison {
    fn of(clause: &Expression) -> Option<Self> {
        let operator = match clause.operator()? {
            operators::LESS => "<",
            operators::LESS_EQUALS => "<=",
            operators::GREATER => ">",
            operators::GREATER_EQUALS => ">=",
            operators::EQUALS => "==",
            operators::NOT_EQUALS => "!=",
            _ => return None,
        };
        let Operands { left, right } = clause.operands()?;
        Some(Self { left, operator, right })
    }
}

/// Gives the terms of a chain such as `a && b && c`. A term in brackets stays whole.
fn split(chain: Expression, operator: &str) -> Vec<Expression> {
    if chain.operator() == Some(operator)
        && let Some(Operands { left, right }) = chain.operands()
    {
        return [left, right].into_iter().flat_map(|half| split(half, operator)).collect();
    }
    vec![chain]
}

/// Gives the terms of `a || b` or of `(a || b)`, and none for any other clause.
fn alternatives(clause: &Expression) -> Vec<Expression> {
    if clause.operator() != Some(operators::LOGICAL_OR) {
        return Vec::new();
    }
    if let Some(within) = clause.unbracketed() {
        return alternatives(&within);
    }
    let halves = clause.operands().into_iter().flat_map(|it| [it.left, it.right]);
    halves.flat_map(|half| split(half, operators::LOGICAL_OR)).collect()
}
