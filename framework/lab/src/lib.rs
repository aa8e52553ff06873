//! Labs as their authors write them: courses, manifests, parameters, sweeps, rubrics, plans and
//! submissions. It opens no device and starts no process.

#![forbid(unsafe_code)]

mod constraint;
mod course;
mod criterion;
pub mod data;
pub mod embedded_course;
mod error;
mod expression;
mod files;
mod grading;
mod hint;
mod manifest;
pub mod number;
mod param;
pub mod plan;
mod plot;
#[cfg(test)]
mod properties;
mod range;
mod requirement;
pub mod schema;
mod submission;
mod sweep;
mod unmodelled;

use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use vklab_files::FileError;
use vklab_files::yaml::Document;
use vklab_results::View;

pub use self::course::Course;
pub use self::criterion::{Criterion, Level, Levels, Ramp, Test};
pub use self::error::{Error, Result};
pub(crate) use self::expression::is_name;
pub use self::expression::{Evaluator, Expression};
pub use self::files::{LabFile, Secrecy};
pub use self::grading::{Credit, GradedCase, Grading};
pub use self::hint::Hint;
pub use self::manifest::{Manifest, Output, Tolerance};
pub use self::param::{Param, ParamType};
pub(crate) use self::requirement::of_floats;
pub use self::requirement::{CLEAN, CORRECT, Clause, GOLDEN, Requirement, as_floats};
pub use self::submission::PARAMS;
pub use self::submission::{ShaderFile, Submission};
pub use self::sweep::Axes;
pub use self::sweep::QUICK;
pub use self::sweep::{FULL, MODEL};

pub const MANIFEST: &str = "experiment.yaml";

/// A manifest that has been checked.
pub struct Lab {
    pub folder: PathBuf,
    pub manifest: Manifest,
    pub params: IndexMap<String, Param>,
    pub grading: Option<Grading>,
    /// For errors that are found later, and for hand-outs.
    pub document: Document,
    constraints: Vec<Expression>,
    sweeps: IndexMap<String, Vec<Axes>>,
}

impl Lab {
    pub fn load(folder: &Path) -> std::result::Result<Self, FileError> {
        let document = Document::load(&folder.join(MANIFEST))?;
        let folder = std::path::absolute(folder)
            .map_err(|error| FileError::io(folder, "find it", &error))?;
        let lab = Self::read(document, folder)?;
        lab.check_files()?;
        Ok(lab)
    }

    fn read(owned: Document, folder: PathBuf) -> std::result::Result<Self, FileError> {
        let document = &owned;
        let manifest = Manifest::read(document)?;
        let mut params = IndexMap::new();
        for (name, declared) in &manifest.params {
            params.insert(name.clone(), Param::read(document, name, declared)?);
        }
        let defaults =
            params.iter().map(|(name, param)| (name.clone(), param.default.clone())).collect();
        let constraints = constraint::read_all(document, &manifest.constraints, &defaults)?;
        manifest.plan.iter().try_for_each(|plan| plan.check(document, &manifest, &defaults))?;
        let grading = manifest
            .grading
            .as_ref()
            .map(|declared| Grading::read(document, declared, &params))
            .transpose()?;
        let mut sweeps = IndexMap::new();
        for (name, parts) in &manifest.sweeps {
            sweeps.insert(name.clone(), sweep::read(document, name, parts, &params)?);
        }
        for (index, plot) in manifest.plots.iter().enumerate() {
            plot::check(document, index, plot, &params)?;
        }
        let lab = Self { folder, manifest, params, grading, document: owned, constraints, sweeps };
        lab.check_unmodelled_effects(&defaults)?;
        for case in lab.grading.iter().flat_map(|grading| &grading.cases) {
            let keys = ["grading", if case.is_hidden { "hidden" } else { "cases" }, &case.name];
            lab.case(&Axes::new(), &case.settings)
                .map_err(|error| lab.document.error(&keys, &error.to_string()))?;
        }
        Ok(lab)
    }

    pub fn view(&self) -> View {
        let sizes = self.params.iter().filter(|(_, param)| param.kind == ParamType::Size);
        let Manifest { columns, plots, .. } = &self.manifest;
        View {
            columns: columns.clone(),
            sizes: sizes.map(|(name, _)| name.clone()).collect(),
            plots: plots.clone(),
        }
    }
}

/// Property tests try the same inputs on every run.
#[cfg(test)]
fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config {
        cases,
        rng_seed,
        failure_persistence: None,
        ..Default::default()
    }
}
