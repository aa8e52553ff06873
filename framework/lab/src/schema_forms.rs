//! Stand-ins that describe a field in a JSON Schema, where its Rust type would take any YAML.

use schemars::JsonSchema;

// A value that may be written in either of two forms.
#[derive(JsonSchema)]
#[schemars(untagged, inline)]
#[expect(dead_code, reason = "only its schema is used")]
pub(crate) enum Either<A, B> {
    One(A),
    Other(B),
}

pub(crate) type OneOrMore<T> = Either<T, Vec<T>>;

/// A number such as 1000 or 64MiB, a word, or an expression.
#[derive(JsonSchema)]
#[schemars(untagged)]
#[expect(dead_code, reason = "only its schema is used")]
pub(crate) enum Single {
    Number(f64),
    Text(String),
    Flag(bool),
}
