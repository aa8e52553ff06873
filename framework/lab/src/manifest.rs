//! The keys of `experiment.yaml`. See `docs/manifest.md`.

use std::path::PathBuf;
use std::time::Duration;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, de};
use vklab_device::Scalar;
use vklab_files::FileError;
use vklab_files::yaml::{Document, Value, scalar_text};
use vklab_results::{Cache, Plot};

use super::param::ParamEntry;
use super::schema::{OneOrMore, Single};
use crate::number;

const FORMAT: u64 = 1;
const MAX_SWEEPS: usize = 64;

/// A lab of vklab. Paths start at this file's folder.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Manifest {
    #[schemars(range(min = 1, max = FORMAT))]
    pub format: u64,
    /// In a course, also the name of the lab's folder.
    pub name: String,
    pub title: String,
    /// Of the course; a hand-out can stop at one.
    pub week: Option<u32>,
    /// The staff's copy has more: solutions, secret shaders and hidden cases.
    #[serde(default)]
    pub handout: bool,
    /// A crate, a C file or a built library.
    pub plugin: Option<PathBuf>,
    /// The host's side as YAML, in place of a plug-in or beside one.
    pub plan: Option<crate::plan::section::PlanSection>,
    pub(super) grading: Option<super::grading::GradingSection>,
    /// A Markdown file, which `vklab start` gives the student.
    pub manual: Option<PathBuf>,
    /// Devices in each case: 1, or 2 for every ordered pair.
    #[serde(default = "one")]
    pub devices: usize,
    #[serde(default)]
    pub shaders: IndexMap<String, ShaderEntry>,
    /// Folders that `#include` searches.
    #[serde(default)]
    pub include: Vec<PathBuf>,
    #[serde(default)]
    pub(super) params: IndexMap<String, ParamEntry>,
    /// Conditions on the parameters. A case that breaks one is left out.
    #[serde(default)]
    pub constraints: Vec<String>,
    /// The defaults are `full` on a discrete GPU, `model` on the model, and else `quick`.
    #[schemars(with = "IndexMap<String, OneOrMore<IndexMap<String, OneOrMore<Single>>>>")]
    #[serde(default)]
    pub sweeps: IndexMap<String, Value>,
    /// What each case is checked by.
    pub outputs: IndexMap<String, Output>,
    #[serde(default)]
    pub timing: Timing,
    /// The metrics that the table shows.
    #[serde(default)]
    pub columns: Vec<String>,
    #[serde(default)]
    pub plots: Vec<Plot>,
    /// Effects of the lab that the model cannot show. Its results say so.
    #[serde(default)]
    pub(super) not_modelled: Vec<super::unmodelled::UnmodelledEffect>,
}

fn one() -> usize {
    1
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ShaderEntry {
    /// A hand-out has none for a secret shader.
    pub path: Option<PathBuf>,
    /// It gives the task away.
    #[serde(default)]
    pub secret: bool,
    /// A submission replaces it.
    #[serde(default)]
    pub student: bool,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Output {
    #[serde(rename = "type")]
    pub scalar: Scalar,
    #[serde(default)]
    pub tolerance: Tolerance,
}

/// An element passes within `absolute + relative × |expected|`.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Tolerance {
    pub absolute: f64,
    pub relative: f64,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Timing {
    pub cache: Cache,
    /// The longest to sample one measurement, such as 300ms.
    #[schemars(with = "Option<Single>")]
    #[serde(deserialize_with = "duration")]
    pub budget: Option<Duration>,
    /// The deadline of one case.
    #[schemars(with = "Option<Single>")]
    #[serde(deserialize_with = "duration")]
    pub timeout: Option<Duration>,
}

fn duration<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Duration>, D::Error> {
    let text = scalar_text(&Value::deserialize(deserializer)?);
    text.and_then(|text| number::duration(&text)).map(Some).map_err(de::Error::custom)
}

impl Manifest {
    pub(super) fn read(document: &Document) -> Result<Self, FileError> {
        // A later format may have keys that this one lacks, so the number is judged first.
        if let Some(format) =
            document.tree().get("format").and_then(Value::as_u64).filter(|&format| format != FORMAT)
        {
            let message = format!(
                "this vklab reads format {FORMAT}, not {format}; a later format needs a later vklab"
            );
            return Err(document.error(&["format"], &message));
        }
        let manifest: Self = document.parse()?;
        let is_plain = |c: char| c.is_ascii_alphanumeric() || c == '-' || c == '_';
        if manifest.name.is_empty() || !manifest.name.chars().all(is_plain) {
            return Err(document
                .error(&["name"], "a lab's name has only ASCII letters, digits, `-` and `_`"));
        }
        if !(1..=2).contains(&manifest.devices) {
            return Err(
                document.error(&["devices"], "expected 1, or 2 for every ordered pair of devices")
            );
        }
        if manifest.plugin.is_none()
            && manifest.plan.as_ref().is_none_or(|plan| plan.when.is_some())
        {
            let message = "missing key `plugin`; a lab needs one, or a `plan` for all its cases";
            return Err(document.error::<&str>(&[], message));
        }
        for (name, shader) in &manifest.shaders {
            if shader.path.is_none() && !(manifest.handout && shader.secret) {
                return Err(document.error(&["shaders", name], "missing key `path`"));
            }
            if shader.student && shader.secret {
                let message =
                    "a student's shader is handed out as its starter, so it cannot be `secret`";
                return Err(document.error(&["shaders", name, "secret"], message));
            }
        }
        if manifest.sweeps.len() > MAX_SWEEPS {
            let message = format!("more than {MAX_SWEEPS} sweeps, which is the limit");
            return Err(document.error(&["sweeps"], &message));
        }
        if manifest.outputs.is_empty() {
            return Err(document.error(&["outputs"], "a lab checks at least one output"));
        }
        for (name, Output { tolerance, .. }) in &manifest.outputs {
            if ![tolerance.absolute, tolerance.relative]
                .iter()
                .all(|part| part.is_finite() && *part >= 0.0)
            {
                return Err(document.error(
                    &["outputs", name, "tolerance"],
                    "expected finite numbers of at least 0",
                ));
            }
        }
        Ok(manifest)
    }
}
