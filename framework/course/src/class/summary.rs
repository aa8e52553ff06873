//! What a grading tells the user when it has ended.

use std::path::PathBuf;

use serde::Serialize;

use super::grade::Grade;
use super::members::RosterChanges;
use super::regrade::Change;
use super::written::Edited;

/// The counts and notes that `vklab grade` prints.
#[derive(Default, Serialize)]
pub struct Summary {
    pub lab: String,
    /// The download is from this course system.
    pub system: String,
    pub students: usize,
    #[serde(flatten)]
    pub turnover: RosterChanges,
    /// So many distinct submissions had to run. The others' runs were cached.
    pub ran: usize,
    pub needs_review: usize,
    /// So many students lack a required file.
    pub missing: usize,
    /// For so many students, a file was ambiguous or was left out.
    pub with_notes: usize,
    /// So many students handed in other files too.
    pub with_attachments: usize,
    pub late: usize,
    /// For so many students, Vulkan and the model disagree.
    pub disagreements: usize,
    pub mean: Option<f64>,
    pub max_score: f64,
    /// These scores changed since the last grading into this folder.
    pub changes: Vec<Change>,
    /// The last grading is now kept in this folder of the history.
    pub earlier: Option<PathBuf>,
    pub edited: Vec<Edited>,
    /// Each names a ruling that was given for earlier work, and says how to settle it.
    pub outdated: Vec<String>,
    /// The rubric has `manual` criteria, so the folder has a sheet of marks.
    pub has_marks: bool,
    pub notes: Vec<String>,
}

impl Summary {
    pub(super) fn count(&mut self, grades: &[Grade], has_cross_check: bool) {
        let scores = Vec::from_iter(grades.iter().filter_map(|grade| grade.verdict.final_score()));
        let count = |holds: fn(&Grade) -> bool| grades.iter().filter(|grade| holds(grade)).count();
        self.students = grades.len();
        self.needs_review = grades.len() - scores.len();
        self.mean = (!scores.is_empty()).then(|| scores.iter().sum::<f64>() / scores.len() as f64);
        self.missing = count(|grade| !grade.missing.is_empty());
        self.with_notes = count(|grade| !grade.hand_in.notes.is_empty());
        self.with_attachments = count(|grade| !grade.attachments.is_empty());
        self.late = count(|grade| grade.late);

        let checks = || grades.iter().filter_map(|grade| grade.verdict.vulkan.as_ref());
        self.disagreements = checks().filter(|checked| !checked.disagreements.is_empty()).count();
        if has_cross_check {
            let ran = checks().filter(|checked| checked.device.is_some()).count();
            let skipped = indexmap::IndexSet::<_>::from_iter(
                checks().filter_map(|checked| checked.skipped.as_deref()),
            );
            let why = String::from_iter(skipped.iter().take(3).map(|why| format!("; {why}")));
            self.notes.push(format!(
                "the cross-check ran {ran} of {} submissions on Vulkan{why}",
                checks().count()
            ));
        }
    }
}
