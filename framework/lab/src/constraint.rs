//! The manifest's `constraints`: conditions between parameters.

use vklab_results::Params;

use crate::expression::{Evaluator, Expression};
use crate::key_error::{AtKeys, KeyError, refuse};

/// Compiles the constraints, and checks that the parameters' defaults meet them all.
pub(crate) fn read_all(texts: &[String], defaults: &Params) -> Result<Vec<Expression>, KeyError> {
    let evaluator = Evaluator::default();
    let mut constraints = Vec::new();
    for (index, text) in texts.iter().enumerate() {
        let keys = ["constraints", &index.to_string()];
        let constraint = Expression::compile(text).at(&keys)?;
        constraint.check_names("parameter", defaults).at(&keys)?;
        if !evaluator.holds(&constraint, defaults).at(&keys)? {
            return refuse(&keys, format!("the parameters' defaults break `{text}`"));
        }
        constraints.push(constraint);
    }
    Ok(constraints)
}
