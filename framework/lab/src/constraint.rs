//! Conditions between parameters.

use vklab_files::FileError;
use vklab_files::yaml::Document;
use vklab_results::Params;

use super::{Evaluator, Expression};

/// The defaults must meet them all.
pub(super) fn read_all(
    document: &Document,
    texts: &[String],
    defaults: &Params,
) -> Result<Vec<Expression>, FileError> {
    let evaluator = Evaluator::default();
    let read = |text: &String| {
        let constraint = Expression::compile(text)?;
        constraint.check_names("parameter", defaults)?;
        let holds = evaluator.holds(&constraint, defaults)?;
        holds
            .then_some(constraint)
            .ok_or_else(|| format!("the parameters' defaults break `{text}`"))
    };
    let located = |(index, text): (usize, _)| {
        read(text).map_err(|why| document.error(&["constraints", &index.to_string()], &why))
    };
    texts.iter().enumerate().map(located).collect()
}
