//! `grades.json`: each grade with all that it depends on, so that it can be made again.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use vklab_files::FileError;
use vklab_grading::hashes::Hashes;
use vklab_grading::{Verdict, disk};
use vklab_lab::{Lab, Result};

use super::folder::Folder;
use super::hand_in::HandIn;
use super::member::Member;
use super::rulings::Given;
use super::upgrade;

pub(super) const FILE: &str = "grades.json";
/// Format 1 has no hand-ins, rulings or removed students.
const FORMAT: u32 = 2;

#[derive(Serialize, Deserialize)]
pub(super) struct Grades {
    pub format: u32,
    pub lab: String,
    pub lab_folder: PathBuf,
    /// The secret one.
    pub seed: u64,
    pub hashes: Hashes,
    pub grades: Vec<Grade>,
    #[serde(default)]
    pub removed: Vec<Member>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Grade {
    pub student: String,
    pub id: String,
    /// Names the student's files in the folder.
    pub key: String,
    pub late: bool,
    /// The hash of the files, which lie under that name in `submissions`.
    pub submission: String,
    pub missing: Vec<String>,
    /// The kinds of error that the model found.
    pub findings: Vec<String>,
    /// These files were handed in too, and are not run. The paths begin at the folder of grades.
    #[serde(default)]
    pub attachments: Vec<String>,
    #[serde(default)]
    pub hand_in: HandIn,
    /// These are the staff's rulings that belong to one piece of work.
    #[serde(default)]
    pub given: Vec<Given>,
    #[serde(flatten)]
    pub verdict: Verdict,
}

pub(super) fn findings(verdict: &Verdict) -> Vec<String> {
    let errors = verdict.cases.iter().flat_map(|run| vklab_grading::deductions::errors(&run.case));
    std::collections::BTreeSet::from_iter(errors.map(|finding| finding.kind.name().to_owned()))
        .into_iter()
        .collect()
}

impl Grade {
    pub fn title(&self, lab: &str) -> String {
        format!("{lab}, {}{}", self.student, if self.late { " (late)" } else { "" })
    }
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

    pub fn load(folder: &Folder) -> Result<Self> {
        let path = folder.root.join(FILE);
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
            upgrade::add_hand_ins(folder, &mut all);
        }
        Ok(all)
    }

    /// Those of the last grading, if there was one.
    pub fn read(folder: &Folder, lab: &Lab) -> Result<Option<Self>> {
        let path = folder.root.join(FILE);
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
