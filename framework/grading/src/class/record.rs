//! `grades.json`: each grade with all that it depends on, so that it can be made again.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use vklab_files::FileError;
use vklab_runner::lab::Lab;
use vklab_runner::run::Observer;
use vklab_runner::trial::Stand;
use vklab_runner::{Error, Result};

use super::folder::Folder;
use super::overrides;
use crate::evidence::{Evidence, Examiner, Hashes};
use crate::key::Key;
use crate::score::{Occasion, score};
use crate::{Verdict, disk};

pub(super) const FILE: &str = "grades.json";
const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
pub(super) struct Grades {
    format: u32,
    pub lab: String,
    pub lab_folder: PathBuf,
    /// The secret one.
    pub seed: u64,
    pub hashes: Hashes,
    pub grades: Vec<Grade>,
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
    #[serde(flatten)]
    pub verdict: Verdict,
}

#[derive(Serialize)]
pub struct Replayed {
    pub title: String,
    #[serde(flatten)]
    pub verdict: Verdict,
    /// What is not as it was.
    pub changed: Vec<&'static str>,
    pub differences: Vec<Difference>,
}

/// A criterion whose score the model gives otherwise now.
#[derive(Serialize)]
pub struct Difference {
    pub criterion: String,
    /// The recorded score.
    pub was: Option<f64>,
}

pub(super) fn findings(verdict: &Verdict) -> Vec<String> {
    let errors = verdict.cases.iter().flat_map(|run| crate::losses::errors(&run.case));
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
    pub fn new(lab: &Lab, seed: u64, hashes: Hashes, grades: Vec<Grade>) -> Self {
        Self {
            format: FORMAT,
            lab: lab.manifest.name.clone(),
            lab_folder: lab.folder.clone(),
            seed,
            hashes,
            grades,
        }
    }

    fn load(path: &Path) -> Result<Self> {
        let value: serde_json::Value = disk::read_json(path)?;
        if value["format"].as_u64().is_some_and(|format| format > FORMAT.into()) {
            return Err(FileError::new(
                path,
                format!("this vklab reads format {FORMAT}; a later format needs a later vklab"),
            )
            .into());
        }
        disk::read_json(path)
    }

    /// Those of the last grading, if there was one.
    pub fn read(folder: &Folder, lab: &Lab) -> Result<Option<Self>> {
        let path = folder.root.join(FILE);
        let grades = path.exists().then(|| Self::load(&path)).transpose()?;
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

/// Runs one student again from the stored files and seed, and writes nothing. `grades` is a grading's
/// folder, or one of those in its `history`.
pub fn replay(
    grades: &Path,
    student: &str,
    lab: Option<Lab>,
    observer: &dyn Observer,
) -> Result<Replayed> {
    let all = Grades::load(&grades.join(FILE))?;
    let names = Vec::from_iter(
        all.grades.iter().map(|grade| [grade.key.as_str(), &grade.id, &grade.student]),
    );
    let grade = &all.grades[overrides::find(student, &names).map_err(Error::Usage)?];
    let lab = lab.map_or_else(|| Lab::load(&all.lab_folder), Ok)?;
    let (stand, expected) = (Stand::new(&lab, observer)?, disk::temporary()?);
    let key = Key::make(&stand, Some(all.seed), expected.path())?;

    let root = Folder::at(grades).root;
    let folder = root
        .ancestors()
        .take(3)
        .map(|root| Folder::at(root).submission(&grade.submission))
        .find(|folder| folder.is_dir());
    let folder = folder.ok_or_else(|| {
        FileError::new(
            grades,
            format!("the files of {} are no longer in `submissions`", grade.student),
        )
    })?;
    let examiner = Examiner {
        stand: &stand,
        key: &key,
        expected: expected.path().into(),
        extras: Default::default(),
        hashes: Hashes::of(&stand)?,
    };
    let evidence = match grade.missing.is_empty() {
        true => examiner.examine(&folder, None)?.0,
        false => Evidence { refusal: grade.verdict.reason.clone(), ..Evidence::default() },
    };
    let verdict = Verdict {
        files: grade.verdict.files.clone(),
        ..score(&stand, &key, &evidence, Occasion::Unattended)
    };

    let recorded = |name: &String| {
        let found = grade.verdict.criteria.iter().find(|criterion| criterion.name == *name)?;
        found.overridden.as_ref().map_or(found.score, |overridden| overridden.was)
    };
    let differing = verdict.criteria.iter().filter(|criterion| {
        !criterion.outside_promise && criterion.score != recorded(&criterion.name)
    });
    let differences = differing
        .map(|criterion| Difference {
            criterion: criterion.name.clone(),
            was: recorded(&criterion.name),
        })
        .collect();
    Ok(Replayed {
        title: grade.title(&all.lab),
        changed: all.hashes.changed(&examiner.hashes),
        differences,
        verdict,
    })
}
