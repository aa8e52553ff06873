//! Several attempts of one student, each with its time, as one submission.

use jiff::civil::DateTime;
use vklab_archive::Node;

use super::{Person, Submission, Submitted};
use crate::submission::{Upload, UploadRelation};

/// What one student handed in at one time.
#[derive(Clone, Default)]
pub struct Attempt {
    pub person: Person,
    /// This is the time as the download spells it.
    pub label: String,
    /// This is `None` if the label cannot be read.
    pub time: Option<DateTime>,
    pub nodes: Vec<Node>,
    pub notes: Vec<String>,
}

impl Attempt {
    /// Gives the time in seconds from before any date, so that it is above the 0 of an unknown order.
    fn order(&self) -> u64 {
        self.time.map_or(1, |time| time.duration_since(DateTime::MIN).as_secs().unsigned_abs())
    }
}

impl Submission {
    /// Joins the attempts of one student. The newest gives the name and the time.
    pub fn of_attempts(mut attempts: Vec<Attempt>) -> Self {
        attempts.sort_by_key(|attempt| std::cmp::Reverse(attempt.order()));
        let mut submission = Self { relation: UploadRelation::Attempts, ..Self::default() };
        let Some((newest, earlier)) = attempts.split_first() else { return submission };
        submission.people.push(newest.person.clone());
        submission.notes.clone_from(&newest.notes);
        for attempt in &attempts {
            let upload = |node: &Node| Upload { node: node.clone(), order: attempt.order() };
            submission.uploads.extend(attempt.nodes.iter().map(upload));
        }
        if let Some(unknown) = attempts.iter().find(|attempt| attempt.time.is_none()) {
            let fault = format!("`{}` cannot be read as a time", unknown.label);
            match earlier {
                [] => submission.notes.push(fault),
                _ => {
                    submission.unreadable.push(format!("{fault}, so the newest attempt is unknown"))
                }
            }
            return submission;
        }
        submission.submitted = newest.time.map(|time| Submitted { time, offset: None });
        submission.attempt = Some(newest.order());
        if !earlier.is_empty() {
            let labels = Vec::from_iter(earlier.iter().map(|attempt| attempt.label.as_str()));
            let note = format!(
                "the newest attempt is of {}; earlier: {}",
                newest.label,
                labels.join(", ")
            );
            submission.notes.push(note);
        }
        submission
    }
}
