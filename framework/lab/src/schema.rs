//! JSON Schemas of the manifest and of a plan, for editors. They come from the types that read those
//! files, with the forms below in the places where a type takes any YAML.

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;

use super::Manifest;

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

/// Draft 7 is the last that every editor reads.
pub(crate) fn of<T: JsonSchema>() -> String {
    let schema = SchemaSettings::draft07().into_generator().into_root_schema_for::<T>();
    format!("{:#}\n", schema.as_value())
}

pub fn of_manifest() -> String {
    of::<Manifest>()
}

pub fn of_plan() -> String {
    of::<crate::plan::syntax::Plan>()
}
