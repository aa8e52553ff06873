//! `grades.json`: each grade with all that it depends on, so that it can be made again.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use vklab_files::FileError;
use vklab_grading::disk;
use vklab_grading::hashes::Hashes;
use vklab_lab::{Lab, Result};

use super::folder::GradesFolder;
use super::grade::Grade;
use super::member::Member;
use super::{format_1, paths};

/// Format 1 has no hand-ins, rulings or removed students.
const FORMAT: u32 = 2;

/// One grading of a class.
#[derive(Serialize, Deserialize)]
pub(super) struct Grades {
    pub format: u32,
    pub lab: String,
    pub lab_folder: PathBuf,
    /// This is the secret seed.
    pub seed: u64,
    pub hashes: Hashes,
    pub grades: Vec<Grade>,
    /// These students were taken out of the class with `--remove`.
    #[serde(default)]
    pub removed: Vec<Member>,
}

impl Grades {
    pub fn new(
        lab: &Lab,
        seed: u64,
        hashes: Hashes,
        grades: Vec<Grade>,
        removed: Vec<Member>,
    ) -> Self {
        Self {
            format: FORMAT,
            lab: lab.manifest.name.clone(),
            lab_folder: lab.folder.clone(),
            seed,
            hashes,
            grades,
            removed,
        }
    }

    pub fn load(folder: &GradesFolder) -> Result<Self> {
        let path = folder.root.join(paths::GRADES);
        let value: serde_json::Value = disk::read_json(&path)?;
        if value["format"].as_u64().is_some_and(|format| format > FORMAT.into()) {
            return Err(FileError::new(
                &path,
                format!("this vklab reads format {FORMAT}; a later format needs a later vklab"),
            )
            .into());
        }
        let mut all: Self = disk::read_json(&path)?;
        if all.format == 1 {
            format_1::add_hand_ins(folder, &mut all.grades);
        }
        Ok(all)
    }

    /// Reads the last grading into this folder, if there was one. It must be of the same lab.
    pub fn read(folder: &GradesFolder, lab: &Lab) -> Result<Option<Self>> {
        let path = folder.root.join(paths::GRADES);
        let grades = path.exists().then(|| Self::load(folder)).transpose()?;
        match grades.as_ref().filter(|grades| grades.lab != lab.manifest.name) {
            Some(other) => Err(FileError::new(
                &path,
                format!("these are grades of `{}`; give another --out", other.lab),
            )
            .into()),
            None => Ok(grades),
        }
    }
}
