//! What staff have decided for one student, which work that was for, and what it does to a grade.

use serde::{Deserialize, Serialize};
use vklab_grading::verdict::{Overridden, rounded};
use vklab_grading::{Adjustment, Status};

use super::amount::Amount;
use super::lateness::{Policy, Times};
use super::member::Member;
use super::record::Grade;

/// What a ruling on one piece of work sets.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Subject {
    Score,
    /// This is a criterion in `overrides.yaml`.
    Criterion(String),
    /// This is a criterion in `marks.csv`.
    Mark(String),
    HandIn,
}

/// A ruling with the work that it was given for. `grades.json` records it, since vklab never writes
/// `overrides.yaml`.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Given {
    pub subject: Subject,
    /// This is the points or the time.
    pub value: String,
    pub reason: String,
    pub work: String,
}

#[derive(Clone, Default)]
pub(super) struct Rulings {
    /// These include those that are for other work, and so do not count.
    pub given: Vec<Given>,
    pub points: Vec<Points>,
    pub times: Times,
    /// Each has its reason. They hold for any work of the student's.
    pub adjustments: Vec<(Amount, String)>,
    /// Each says how to settle a ruling that is for other work.
    pub outdated: Vec<(Subject, String)>,
}

#[derive(Clone)]
pub(super) struct Points {
    /// With none, the points stand for all criteria.
    pub criterion: Option<String>,
    pub points: f64,
    pub reason: String,
}

impl Member {
    /// Records a ruling, and says whether it is for the work that is graded now. `stated` is the work
    /// that staff named with it. Where they named none, or have changed the value since, they looked
    /// at the last grading, and not at a download that came after it.
    pub fn bind(
        &mut self,
        subject: Subject,
        value: &str,
        reason: &str,
        stated: Option<&str>,
    ) -> bool {
        let recorded = self.given.iter().find(|given| given.subject == subject);
        let last_seen = self.last_work.as_deref().unwrap_or(self.work());
        let work = match recorded {
            _ if stated.is_some_and(|work| work.eq_ignore_ascii_case(self.work())) => self.work(),
            Some(recorded) if recorded.value == value => &recorded.work,
            Some(_) => last_seen,
            None => stated.unwrap_or(last_seen),
        };
        let is_current = work == self.work();
        let given =
            Given { subject, value: value.into(), reason: reason.into(), work: work.into() };
        self.rulings.given.push(given);
        is_current
    }
}

impl Rulings {
    /// Points come first: those of criteria, then a whole score, which settles all that is open about
    /// the work. Lateness and adjustments then apply to what the work has earned.
    pub fn apply(&self, policy: Option<&Policy>, grade: &mut Grade) {
        let points = |name: Option<&String>| {
            self.points.iter().find(|points| points.criterion.as_ref() == name)
        };
        let verdict = &mut grade.verdict;
        for criterion in &mut verdict.criteria {
            if let Some(Points { points, reason, .. }) = points(Some(&criterion.name)) {
                criterion.overridden =
                    Some(Overridden { was: criterion.score, reason: reason.clone() });
                criterion.set(*points);
            }
        }
        verdict.add_up();
        let whole = points(None);
        if let Some(Points { points, reason, .. }) = whole {
            verdict.overridden =
                Some(Overridden { was: verdict.final_score(), reason: reason.clone() });
            verdict.open_questions.clear();
            verdict.score = rounded(*points);
            verdict.status = Status::Graded;
        }
        let matters = |it: &&(Subject, String)| whole.is_none() || it.0 == Subject::HandIn;
        verdict.open_questions.extend(self.outdated.iter().filter(matters).map(|it| it.1.clone()));

        let earned = verdict.score;
        let max_score = verdict.max_score;
        let stated = self.adjustments.iter().map(|(amount, reason)| Adjustment {
            points: rounded(amount.points(earned, max_score)),
            reason: reason.clone(),
        });
        let awaits_time = self.outdated.iter().any(|(subject, _)| *subject == Subject::HandIn);
        let policy = policy.filter(|_| !awaits_time && !grade.hand_in.is_none());
        let penalty = policy.and_then(|policy| policy.judge(&self.times, grade));

        let verdict = &mut grade.verdict;
        verdict.adjustments = within_score(earned, penalty.into_iter().chain(stated).collect());
        // `add_up` knows only the criteria, and a whole score stands in their place.
        let adjusted: f64 = verdict.adjustments.iter().map(|adjustment| adjustment.points).sum();
        verdict.score = rounded(earned + adjusted);
        if !verdict.open_questions.is_empty() {
            verdict.status = Status::NeedsReview;
        }
    }
}

/// A deduction takes no more than is left, so that a score is never below 0.
fn within_score(earned: f64, mut adjustments: Vec<Adjustment>) -> Vec<Adjustment> {
    let added: f64 = adjustments.iter().map(|adjustment| adjustment.points.max(0.0)).sum();
    let mut left = earned + added;
    for deduction in adjustments.iter_mut().filter(|adjustment| adjustment.points < 0.0) {
        deduction.points = rounded(deduction.points.max(-left));
        left += deduction.points;
    }
    adjustments
}
