//! `vklab replay`: one grade, made again from what the folder keeps.

use std::path::Path;

use serde::Serialize;
use vklab_files::FileError;
use vklab_grading::grader::Grader;
use vklab_grading::hashes::Hashes;
use vklab_grading::key::AnswerKey;
use vklab_grading::score::{CriteriaScope, score};
use vklab_grading::{Verdict, disk};
use vklab_lab::{Error, Lab, Result};
use vklab_runner::trial::GradingContext;
use vklab_worker::Progress;

use super::folder::GradesFolder;
use super::lookup;
use super::member::Member;
use super::record::Grades;

/// A student's verdict, made again, and how it differs from the recorded one.
#[derive(Serialize)]
pub struct Replayed {
    pub title: String,
    #[serde(flatten)]
    pub verdict: Verdict,
    /// These inputs of the grade are not as they were.
    pub changed: Vec<&'static str>,
    pub differences: Vec<Difference>,
}

/// A criterion whose score the model gives otherwise now.
#[derive(Serialize)]
pub struct Difference {
    pub criterion: String,
    /// This is the recorded score.
    pub was: Option<f64>,
}

/// Runs one student again from the stored files and seed, and writes nothing. `grades` is a grading's
/// folder, or one of those in its `history`.
pub fn replay(
    grades: &Path,
    student: &str,
    lab: Option<Lab>,
    progress: &dyn Progress,
) -> Result<Replayed> {
    let all = Grades::load(&GradesFolder::at(grades))?;
    let names = Vec::from_iter(
        all.grades.iter().map(|grade| [grade.key.as_str(), &grade.id, &grade.student]),
    );
    let found = lookup::find(student, &names).map_err(|error| Error::Usage(error.to_string()));
    let grade = &all.grades[found?];
    let lab = lab.map_or_else(|| Lab::load(&all.lab_folder), Ok)?;
    let context = GradingContext::new(&lab, progress)?;
    let expected = disk::temporary()?;
    let key = AnswerKey::make(&context, Some(all.seed), expected.path())?;

    // A folder of the history shares the submissions of the folder of grades, two levels above it.
    let root = GradesFolder::at(grades).root;
    let folder = root
        .ancestors()
        .take(3)
        .map(|root| GradesFolder::at(root).submission(&grade.submission))
        .find(|folder| folder.is_dir());
    let folder = folder.ok_or_else(|| {
        FileError::new(
            grades,
            format!("the files of {} are no longer in `submissions`", grade.student),
        )
    })?;
    let grader = Grader {
        context: &context,
        key: &key,
        expected: expected.path().into(),
        extras: Default::default(),
        hashes: Hashes::of(&context)?,
    };
    let evidence = match Member::stored(grade).cannot_run() {
        Some(evidence) => evidence,
        None => grader.examine(&folder, None)?.evidence,
    };
    let verdict = Verdict {
        files: grade.verdict.files.clone(),
        ..score(&context, &key, &evidence, CriteriaScope::Unattended)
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
        changed: all.hashes.changed(&grader.hashes),
        differences,
        verdict,
    })
}
