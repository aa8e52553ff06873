//! Criteria that name a count. They are judged on the cases that are right.

use vklab_device::FindingKind;
use vklab_lab::{Criterion, Levels, Ramp};

use super::conditions::{OutputOf, over_cases};
use super::{Attempt, Earned, Scorer, percent};
use crate::case;
use crate::key::CaseKind;
use crate::model_run::ModelRun;
use crate::ramp::Reading;

pub(super) const WRONG_OUTPUT: &str = "only a right output earns points for efficiency";

impl Scorer<'_> {
    pub(super) fn for_efficiency(&self, criterion: &Criterion, levels: &Levels) -> Earned {
        let mut cases = self.cases_of(criterion);
        let all_cases = cases.len();
        cases.retain(|runs| {
            runs.iter()
                .all(|run| !run.is_open() && (run.is_right_if_mended() || !self.is_counted(run)))
        });
        let credit = self.credit();
        let is_wrong = self.settled().any(|run| !run.is_correct());
        if is_wrong && (credit == 0.0 || cases.is_empty()) {
            return Earned { note: Some(WRONG_OUTPUT.into()), ..Earned::default() };
        }
        let points = over_cases(&cases, all_cases, levels, |runs| {
            let readings = levels.ramps.iter().filter_map(|ramp| self.worst(ramp, runs));
            let share = readings.map(|(_, reading)| reading.share()).fold(1.0, f64::min);
            share * self.level(levels, runs, OutputOf::Mended)
        });

        let runs = cases.concat();
        let failures = self.failures(&levels.levels[0].require, &runs, OutputOf::Mended);
        let mut earned = Earned {
            points: credit * points,
            losses: failures.iter().flat_map(|it| self.explain(it, OutputOf::Mended)).collect(),
            hints: self.hints(criterion, &failures),
            note: (credit * points < points || cases.len() < all_cases && points > 0.0)
                .then(|| self.why_reduced(cases.len(), all_cases)),
        };
        levels.ramps.iter().for_each(|ramp| self.explain_ramp(ramp, &runs, &mut earned));
        if self.attempt == Attempt::Missed {
            earned.note = (points > 0.0).then(|| self.needs_attempt());
            earned.points = 0.0;
        }
        earned
    }

    /// Gives the share of these points that the submission's slips leave it.
    fn credit(&self) -> f64 {
        let credit = self.feedback.context.grading.credit;
        let share = |run: &ModelRun| {
            let for_output = if run.is_correct() { 1.0 } else { credit.wrong };
            f64::min(for_output, if run.is_clean() { 1.0 } else { credit.hazard })
        };
        self.settled().map(share).fold(1.0, f64::min)
    }

    fn why_reduced(&self, right_cases: usize, all_cases: usize) -> String {
        let keeps = format!("keeps {} of what its counts earn", percent(self.credit()));
        let wrong = || self.settled().filter(|run| !run.is_correct());
        if wrong().next().is_none() {
            return format!("work with a hazard {keeps}");
        }
        if wrong().all(ModelRun::is_right_if_mended) {
            let only = |kind: FindingKind| {
                let found = wrong().flat_map(|run| case::errors(&run.case));
                found.filter(|it| case::is_mendable(it)).all(|it| it.kind == kind)
            };
            let cure = if only(FindingKind::Uninitialized) {
                "unset values are taken as zero"
            } else if only(FindingKind::DivergentBarrier) {
                "the barrier is taken as reached by all"
            } else {
                "the missing barrier or wait is assumed"
            };
            return format!(
                "it is wrong only through its hazard: it is right once {cure}, so it {keeps}"
            );
        }
        let scope = match right_cases < all_cases {
            true => format!(", in the {right_cases} of these {all_cases} cases that are right"),
            false => String::new(),
        };
        format!("work with a wrong output {keeps}{scope}")
    }

    /// Gives the first of the runs in which a ramp earns the least.
    fn worst<'r>(&self, ramp: &Ramp, runs: &[&'r ModelRun]) -> Option<(&'r ModelRun, Reading)> {
        let readings = runs.iter().filter(|run| self.is_counted(run)).map(|&run| {
            let variables = self.variables(run, &[run], OutputOf::Mended);
            // It could be evaluated for the solution, so an error comes from the submission's counts.
            let unknown = Reading { count: f64::NAN, target: f64::NAN, floor: f64::NAN };
            (run, Reading::of(ramp, &variables, &self.evaluator).unwrap_or(unknown))
        });
        readings.min_by(|(_, a), (_, b)| a.share().total_cmp(&b.share()))
    }

    /// Shows the worst public case, and any other only if it has cost more.
    fn explain_ramp(&self, ramp: &Ramp, runs: &[&ModelRun], earned: &mut Earned) {
        let (public, others): (Vec<_>, Vec<_>) =
            runs.iter().partition(|run| self.case(run).kind == CaseKind::Public);
        let mut shown = 1.0;
        for (run, reading) in [public, others].iter().filter_map(|runs| self.worst(ramp, runs)) {
            if reading.share() < shown {
                shown = reading.share();
                earned.losses.push(self.feedback.ramp(run, ramp, reading));
                earned.hints.extend(ramp.hint.clone());
            }
        }
    }
}
