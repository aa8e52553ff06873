//! One student's grade, as `grades.json` records it.

use serde::{Deserialize, Serialize};
use vklab_grading::Verdict;

use super::hand_in::HandIn;

/// One student's verdict, with the work and the rulings that it was made from.
#[derive(Serialize, Deserialize)]
pub(super) struct Grade {
    pub student: String,
    pub id: String,
    /// The key names the student's files in the folder.
    pub key: String,
    pub late: bool,
    /// This is the hash of the files, which lie under that name in `submissions`.
    pub submission: String,
    pub missing: Vec<String>,
    /// The model found these kinds of error.
    pub findings: Vec<String>,
    /// These files were handed in too, and are not run. The paths begin at the folder of grades.
    #[serde(default)]
    pub attachments: Vec<String>,
    #[serde(default)]
    pub hand_in: HandIn,
    /// These are the staff's rulings that belong to one piece of work.
    #[serde(default)]
    pub given: Vec<RecordedRuling>,
    #[serde(flatten)]
    pub verdict: Verdict,
}

/// Gives the kinds of error that the model found, each once and in order.
pub(super) fn findings(verdict: &Verdict) -> Vec<String> {
    let errors = verdict.cases.iter().flat_map(|run| vklab_grading::case::errors(&run.case));
    std::collections::BTreeSet::from_iter(errors.map(|finding| finding.kind.name().to_owned()))
        .into_iter()
        .collect()
}

impl Grade {
    pub fn title(&self, lab: &str) -> String {
        format!("{lab}, {}{}", self.student, if self.late { " (late)" } else { "" })
    }
}

/// What a ruling on one piece of work sets.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Subject {
    Score,
    /// `overrides.yaml` sets the points of this criterion.
    Criterion(String),
    /// `marks.csv` sets the points of this criterion.
    Mark(String),
    /// `overrides.yaml` sets the time of the hand-in.
    HandIn,
}

/// A ruling with the work that it was given for. `grades.json` records it, since vklab never writes
/// `overrides.yaml`.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct RecordedRuling {
    pub subject: Subject,
    /// This is the points or the time.
    pub value: String,
    pub reason: String,
    pub work: String,
}
