//! JSON Schemas of the manifest and of a plan, for editors. They come from the types that read those
//! files, so the comments on those types are what an editor shows.

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;

use crate::manifest::Manifest;
use crate::plan::syntax::Plan;

fn of<T: JsonSchema>() -> String {
    // Draft 7 is the last that every editor reads.
    let schema = SchemaSettings::draft07().into_generator().into_root_schema_for::<T>();
    format!("{:#}\n", schema.as_value())
}

pub fn of_manifest() -> String {
    of::<Manifest>()
}

pub fn of_plan() -> String {
    of::<Plan>()
}
