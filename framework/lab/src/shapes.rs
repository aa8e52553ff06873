//! The manifest's `shapes`: the dimensions of a plug-in's inputs, by which their elements are named.

use indexmap::IndexMap;
use vklab_files::yaml::{Value, scalar_text};
use vklab_results::{ParamValue, Params};

use crate::expression::{Evaluator, Expression};
use crate::key_error::{AtKeys, KeyError, refuse};

const MAX_DIMENSIONS: usize = 4;

/// The expressions for the dimensions of each buffer, by its name.
#[derive(Default)]
pub(crate) struct Shapes(IndexMap<String, Vec<Expression>>);

impl Shapes {
    /// Compiles the shapes, and checks them with the parameters' defaults.
    pub fn read(
        entries: &IndexMap<String, Vec<Value>>,
        defaults: &Params,
    ) -> Result<Self, KeyError> {
        let mut shapes = Self::default();
        for (name, dimensions) in entries {
            let keys = ["shapes", name];
            if !(1..=MAX_DIMENSIONS).contains(&dimensions.len()) {
                return refuse(
                    &keys,
                    format!("expected 1 to {MAX_DIMENSIONS} dimensions, such as [rows, columns]"),
                );
            }
            for dimension in dimensions {
                let expression =
                    Expression::compile(&scalar_text(dimension).at(&keys)?).at(&keys)?;
                expression.check_names("parameter", defaults).at(&keys)?;
                shapes.0.entry(name.clone()).or_default().push(expression);
            }
        }
        shapes.of_case(defaults)?;
        Ok(shapes)
    }

    pub fn of_case(&self, params: &Params) -> Result<IndexMap<String, Vec<u64>>, KeyError> {
        let evaluator = Evaluator::default();
        let of_buffer = |(name, dimensions): (&String, &Vec<Expression>)| {
            let keys = ["shapes", name];
            let length = |dimension| match evaluator.value(dimension, params).at(&keys)? {
                ParamValue::Int(length @ 0..) => Ok(length as u64),
                other => refuse(
                    &keys,
                    format!("a dimension is a whole number of at least 0, and not {other}"),
                ),
            };
            Ok((name.clone(), dimensions.iter().map(length).collect::<Result<_, _>>()?))
        };
        self.0.iter().map(of_buffer).collect()
    }
}
