//! The shaders and tuned parameters of a run: the lab's own, or a student's.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use vklab_files::yaml::{Document, Value, scalar_text};
use vklab_files::{FileError, unknown};
use vklab_shader::Includes;

use super::{Axes, Lab};

/// The file in which a submission sets the tunable parameters.
pub const PARAMS: &str = "params.yaml";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ShaderFile {
    pub path: PathBuf,
    pub includes: Includes,
    /// It gives the task away, so this run does not have it.
    pub withheld: bool,
}

pub struct Submission {
    pub shaders: IndexMap<String, ShaderFile>,
    /// The lab's own, whatever was submitted.
    pub staff_shaders: IndexMap<String, ShaderFile>,
    /// Where the lab's plan is a file of its own.
    pub plan: Option<PathBuf>,
    pub tuned: Axes,
}

impl Submission {
    /// With a folder, its files replace the lab's `student` ones. Unless `is_trusted`, the lab's
    /// solutions and secret shaders are withheld.
    pub fn read(lab: &Lab, folder: Option<&Path>, is_trusted: bool) -> Result<Self, FileError> {
        if let Some(folder) = folder.filter(|folder| !folder.is_dir()) {
            return Err(FileError::new(folder, "--submission needs a folder, and this is none"));
        }
        let takes_files =
            !lab.student_files().is_empty() || lab.params.values().any(|param| param.tunable);
        if let Some(folder) = folder.filter(|_| !takes_files) {
            let message = "this lab has no student files and no tunable parameters to submit";
            return Err(FileError::new(folder, message));
        }
        let folders: Vec<_> =
            lab.manifest.include.iter().map(|include| lab.folder.join(include)).collect();
        let submitted = |path: &Path, student: bool| match folder.filter(|_| student) {
            Some(folder) => own_file(folder, Path::new(path.file_name().unwrap_or_default())),
            None => Ok(lab.folder.join(path)),
        };
        let (mut shaders, mut staff_shaders) = (IndexMap::new(), IndexMap::new());
        for (name, shader) in &lab.manifest.shaders {
            let path = shader.path.clone().unwrap_or_default();
            let has_secrets = is_trusted && !lab.manifest.handout;
            let own = ShaderFile {
                path: lab.folder.join(&path),
                includes: Includes { folders: folders.clone(), confined_to: None },
                withheld: (shader.secret || shader.student) && !has_secrets,
            };
            let confined_to = folder.filter(|_| shader.student).map(Path::to_owned);
            let used = ShaderFile {
                path: submitted(&path, shader.student)?,
                includes: Includes { folders: folders.clone(), confined_to },
                withheld: own.withheld && !shader.student,
            };
            shaders.insert(name.clone(), used);
            staff_shaders.insert(name.clone(), own);
        }
        let plan = lab
            .manifest
            .plan
            .as_ref()
            .and_then(|plan| Some(submitted(plan.path.as_ref()?, plan.student)))
            .transpose()?;
        let params = Path::new(PARAMS);
        let tuned = folder
            .filter(|folder| folder.join(params).exists() || misnamed(folder, params).is_some())
            .map(|folder| tuned(lab, &own_file(folder, params)?));
        Ok(Self { shaders, staff_shaders, plan, tuned: tuned.transpose()?.unwrap_or_default() })
    }
}

/// A file of the submission that is no link to elsewhere.
fn own_file(folder: &Path, name: &Path) -> Result<PathBuf, FileError> {
    let path = folder.join(name);
    match (path.canonicalize(), folder.canonicalize()) {
        (Ok(file), Ok(folder)) if file.starts_with(&folder) => Ok(path),
        (Ok(_), _) => Err(FileError::new(&path, "this is a link to a file outside the submission")),
        (Err(error), _) => Err(match misnamed(folder, name) {
            Some(found) => FileError::new(&found, format!("rename this to `{}`", name.display())),
            None => FileError::io(&path, "find this file of the submission", &error),
        }),
    }
}

/// The file under a name that an editor or a habit gives it: in other case, as `.yml`, or with `.txt`.
fn misnamed(folder: &Path, name: &Path) -> Option<PathBuf> {
    let plain = |name: &OsStr| {
        name.to_string_lossy().to_lowercase().trim_end_matches(".txt").replace(".yml", ".yaml")
    };
    let names = fs::read_dir(folder).ok()?.flatten().map(|entry| entry.file_name());
    let alike = names.filter(|found| found != name && plain(found) == plain(name.as_os_str()));
    alike.min().map(|found| folder.join(found))
}

fn tuned(lab: &Lab, path: &Path) -> Result<Axes, FileError> {
    let document = Document::load(path)?;
    let given: Option<IndexMap<String, Value>> = document.parse()?;
    let tunable = || lab.params.iter().filter(|(_, param)| param.tunable);
    let read = |(name, value): (String, Value)| {
        let param = tunable().find(|(known, _)| **known == name).map(|(_, param)| param);
        let param = param
            .ok_or_else(|| unknown("tunable parameter", &name, tunable().map(|(name, _)| name)));
        let value = param.and_then(|param| param.value(&scalar_text(&value)?));
        value.map(|value| (name.clone(), vec![value])).map_err(|why| document.error(&[&name], &why))
    };
    given.into_iter().flatten().map(read).collect()
}
