//! Labs as their authors write them: courses, manifests, parameters, sweeps and submissions.

#![forbid(unsafe_code)]

mod constraint;
mod course;
mod manifest;
mod param;
#[cfg(test)]
mod properties;
mod range;
mod submission;
mod sweep;

use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use vklab_files::yaml::Document;
use vklab_files::{FileError, unknown};
use vklab_results::View;

use self::constraint::Constraint;
pub use self::course::Course;
pub use self::manifest::{Manifest, Output, Tolerance};
pub use self::param::{Param, ParamType};
pub(crate) use self::submission::{ShaderFile, Submission};
pub(crate) use self::sweep::Axes;

const MANIFEST: &str = "experiment.yaml";

/// A manifest that has been checked.
pub struct Lab {
    pub folder: PathBuf,
    pub manifest: Manifest,
    pub params: IndexMap<String, Param>,
    constraints: Vec<Constraint>,
    sweeps: IndexMap<String, Vec<Axes>>,
}

impl Lab {
    pub fn load(folder: &Path) -> Result<Self, FileError> {
        let document = Document::load(&folder.join(MANIFEST))?;
        let folder = std::path::absolute(folder)
            .map_err(|error| FileError::io(folder, "find it", &error))?;
        let lab = Self::read(&document, folder)?;
        lab.manifest.check_files(&document, &lab.folder)?;
        Ok(lab)
    }

    fn read(document: &Document, folder: PathBuf) -> Result<Self, FileError> {
        let manifest = Manifest::read(document)?;
        let mut params = IndexMap::new();
        for (name, declared) in &manifest.params {
            params.insert(name.clone(), Param::read(document, name, declared)?);
        }
        let constraints = Constraint::read_all(document, &manifest.constraints, &params)?;
        let mut sweeps = IndexMap::new();
        for (name, parts) in &manifest.sweeps {
            sweeps.insert(name.clone(), sweep::read(document, name, parts, &params)?);
        }
        for (index, plot) in manifest.plots.iter().enumerate() {
            let named = [("x", Some(&plot.x)), ("series", plot.series.as_ref())];
            if let Some((key, Some(name))) = named
                .into_iter()
                .find(|(_, name)| name.is_some_and(|name| !params.contains_key(name)))
            {
                return Err(document.error(
                    &["plots", &index.to_string(), key],
                    &unknown("parameter", name, params.keys()),
                ));
            }
        }
        Ok(Self { folder, manifest, params, constraints, sweeps })
    }

    /// The names of the files that a student hands in.
    pub fn student_files(&self) -> Vec<String> {
        let shaders = self.manifest.shaders.values().filter(|shader| shader.student);
        shaders
            .filter_map(|shader| Some(shader.path.file_name()?.to_string_lossy().into_owned()))
            .collect()
    }

    pub(crate) fn view(&self) -> View {
        let sizes = self.params.iter().filter(|(_, param)| param.kind == ParamType::Size);
        let Manifest { columns, plots, .. } = &self.manifest;
        View {
            columns: columns.clone(),
            sizes: sizes.map(|(name, _)| name.clone()).collect(),
            plots: plots.clone(),
        }
    }
}
