//! What staff have decided for one student, which work that was for, and what it does to a grade.

use vklab_grading::verdict::{Overridden, rounded};
use vklab_grading::{Adjustment, Status};

use super::amount::Amount;
use super::grade::{Grade, RecordedRuling, Subject};
use super::lateness::{LatenessPolicy, TimeRulings};

/// All that the staff's files say of one student.
#[derive(Clone, Default)]
pub(super) struct Rulings {
    /// These are to be recorded with the grade. They include those that are for other work, and so
    /// do not count.
    pub given: Vec<RecordedRuling>,
    pub points: Vec<Points>,
    pub times: TimeRulings,
    pub adjustments: Vec<StatedAdjustment>,
    pub outdated: Vec<Outdated>,
}

/// Points that staff add or take off. They hold for any work of the student's.
#[derive(Clone, PartialEq)]
pub(super) struct StatedAdjustment {
    pub amount: Amount,
    pub reason: String,
}

/// A ruling that was given for other work than is graded now.
#[derive(Clone)]
pub(super) struct Outdated {
    pub subject: Subject,
    /// This tells staff how to settle it.
    pub question: String,
}

/// Points that staff give in place of the automatic ones.
#[derive(Clone)]
pub(super) struct Points {
    /// With none, the points stand for all criteria.
    pub criterion: Option<String>,
    pub points: f64,
    pub reason: String,
}

impl Rulings {
    /// Points come first: those of criteria, then a whole score, which settles all that is open about
    /// the work. Lateness and adjustments then apply to what the work has earned.
    pub fn apply(&self, policy: Option<&LatenessPolicy>, grade: &mut Grade) {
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
        let matters = |it: &&Outdated| whole.is_none() || it.subject == Subject::HandIn;
        verdict
            .open_questions
            .extend(self.outdated.iter().filter(matters).map(|it| it.question.clone()));

        let earned = verdict.score;
        let max_score = verdict.max_score;
        let stated = self.adjustments.iter().map(|StatedAdjustment { amount, reason }| {
            Adjustment { points: rounded(amount.points(earned, max_score)), reason: reason.clone() }
        });
        let awaits_time = self.outdated.iter().any(|it| it.subject == Subject::HandIn);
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
