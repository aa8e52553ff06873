//! Finding a course, and a lab in it.

use std::path::{Path, PathBuf};
use std::{env, fs};

use vklab_files::{FileError, unknown};

use super::{Lab, MANIFEST};
use crate::{Error, Result};

const EXPERIMENTS: &str = "experiments";

/// A folder that has `experiments/`.
pub struct Course {
    pub root: PathBuf,
}

impl Course {
    /// The given folder, else the nearest upwards that is a course, else the one that ships with vklab.
    pub fn find(given: Option<&Path>) -> Result<Self> {
        let is_course = |folder: &&Path| folder.join(EXPERIMENTS).is_dir();
        let found = match given {
            Some(given) => Some(given).filter(is_course).map(Path::to_owned),
            None => {
                let starts = [
                    env::current_dir().ok(),
                    env::current_exe().ok(),
                    Some(env!("CARGO_MANIFEST_DIR").into()),
                ];
                starts
                    .iter()
                    .flatten()
                    .flat_map(|start| start.ancestors())
                    .find(is_course)
                    .map(Path::to_owned)
            }
        };
        found.map(|root| Self { root }).ok_or_else(|| {
            Error::Usage(match given {
                Some(given) => {
                    format!("--course {}: this folder has no {EXPERIMENTS}/", given.display())
                }
                None => {
                    format!("no course found; name a folder that has {EXPERIMENTS}/ with --course")
                }
            })
        })
    }

    /// Loads a lab by its name in the course, or by the path of its folder or manifest.
    pub fn lab(course: Option<&Path>, lab: &Path) -> Result<Lab> {
        let folder = if lab.ends_with(MANIFEST) { lab.parent().unwrap_or(lab) } else { lab };
        let folder = if folder.as_os_str().is_empty() { Path::new(".") } else { folder };
        let name = lab.to_string_lossy();
        let is_path = name.contains('/') || name.starts_with('.');
        if is_path || folder.join(MANIFEST).is_file() {
            return Ok(Lab::load(folder)?);
        }
        let course = Self::find(course)?;
        let names = course.names();
        match names.iter().any(|known| *known == name) {
            true => Ok(course.load(&name)?),
            false => Err(Error::Usage(unknown("lab", &name, names))),
        }
    }

    /// Every lab, each with its own error if it is broken.
    pub fn labs(&self) -> Vec<std::result::Result<Lab, FileError>> {
        self.names().iter().map(|name| self.load(name)).collect()
    }

    fn load(&self, name: &str) -> std::result::Result<Lab, FileError> {
        let folder = self.root.join(EXPERIMENTS).join(name);
        let lab = Lab::load(&folder)?;
        if lab.manifest.name != name {
            let message =
                format!("name: `{}` differs from the folder's name, `{name}`", lab.manifest.name);
            return Err(FileError::new(&folder.join(MANIFEST), message));
        }
        Ok(lab)
    }

    fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(self.root.join(EXPERIMENTS)).into_iter().flatten().flatten();
        let labs = entries.filter(|entry| entry.path().join(MANIFEST).is_file());
        let mut names: Vec<_> =
            labs.map(|entry| entry.file_name().to_string_lossy().into_owned()).collect();
        names.sort();
        names
    }
}
