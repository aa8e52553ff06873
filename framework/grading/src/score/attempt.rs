//! Telling work on the task from the starter, and from a kernel that idles or knows the answer.

use vklab_device::Counter;
use vklab_lab::{Criterion, Test};

use super::conditions::OutputOf;
use super::{Attempt, Earned, Scorer};
use crate::case::{has_ended, has_right_outputs};
use crate::key::CaseKind;
use crate::model_run::ModelRun;
use crate::variables::{self, Counts};
use crate::verdict::Deduction;

/// Work stops short if its instructions, as a share of the solution's, are under this part of what they
/// are in the largest public case.
const LEAST_EFFORT: f64 = 0.75;

impl Scorer<'_> {
    pub(super) fn find_attempt(&self) -> Attempt {
        let Some(criterion) = self.feedback.context.grading.attempt() else {
            return Attempt::NotAsked;
        };
        match self.cases_of(criterion).concat().iter().all(|run| run.is_open()) {
            true => Attempt::NotAsked,
            false if self.for_attempt(criterion).points > 0.0 => Attempt::Made,
            false => Attempt::Missed,
        }
    }

    pub(super) fn attempt_name(&self) -> &str {
        &self.feedback.context.grading.attempt().expect("only a rubric with one can be missed").name
    }

    pub(super) fn needs_attempt(&self) -> String {
        format!("these points need `{}` first", self.attempt_name())
    }

    /// A slip may stop some cases, so one that ends is enough. Each that ends must show the attempt.
    pub(super) fn for_attempt(&self, criterion: &Criterion) -> Earned {
        let Test::Attempt { require, unless_correct } = &criterion.test else {
            unreachable!("the caller has looked at the kind")
        };
        let lost = |losses| Earned { losses, ..Earned::default() };
        let mut runs = self.cases_of(criterion).concat();
        runs.retain(|run| self.is_counted(run) && !run.is_open());
        let (ended, stopped): (Vec<_>, Vec<_>) =
            runs.into_iter().partition(|run| has_ended(run.judged()));
        if ended.is_empty() {
            return lost(self.feedback.hazards(&stopped));
        }
        let wrong = Vec::from_iter(ended.iter().copied().filter(|run| !run.is_right_if_mended()));
        let shortcut = self.constant_output(&wrong).or_else(|| self.overwritten_input(&wrong));
        let shortcut = shortcut.or_else(|| self.known_answer());
        if let Some(deduction) = shortcut.or_else(|| self.known_size(&ended, &wrong)) {
            return lost(vec![deduction]);
        }
        let failures = self.failures(require, &ended, OutputOf::Mended);
        let shortfalls = self.failures(unless_correct, &wrong, OutputOf::Mended);
        match (&failures[..], &shortfalls[..]) {
            ([], []) => Earned { points: criterion.points, ..Earned::default() },
            ([], [first, ..]) => Earned {
                note: Some("a wrong output counts as an attempt only if the work was done".into()),
                ..lost(self.explain(first, OutputOf::Mended))
            },
            ([first, ..], _) => Earned {
                hints: self.hints(criterion, &failures),
                ..lost(self.explain(first, OutputOf::Mended))
            },
        }
    }

    fn constant_output(&self, wrong: &[&ModelRun]) -> Option<Deduction> {
        let is_constant = |run: &&&ModelRun| {
            let mut outputs = run.judged().checks.iter().filter(|check| check.reference.is_some());
            outputs.all(|check| check.constant)
        };
        let run = wrong.iter().find(is_constant)?;
        Some(self.feedback.deduction(run, "the output has one value throughout".into()))
    }

    fn overwritten_input(&self, wrong: &[&ModelRun]) -> Option<Deduction> {
        let run = wrong.iter().find(|run| has_right_outputs(run.judged()))?;
        Some(
            self.feedback
                .deduction(run, "the output is right, but an input is left overwritten".into()),
        )
    }

    /// Finds a case, larger than the public ones, in which work that passes all of those stops short.
    /// A slip that drops work shows in a public case too.
    fn known_size(&self, ended: &[&ModelRun], wrong: &[&ModelRun]) -> Option<Deduction> {
        // A lab that measures nothing has no counts, and then no comparison below holds.
        let count = |counts: &Counts, counter: Counter| {
            counts.get(counter.name()).copied().unwrap_or(f64::NAN)
        };
        let size = |run: &ModelRun| count(&self.case(run).golden, Counter::GlobalBytes);
        let effort = |run: &ModelRun| {
            count(&variables::counts(run.judged()), Counter::Instructions)
                / count(&self.case(run).golden, Counter::Instructions)
        };
        let public = ended.iter().filter(|run| self.case(run).kind == CaseKind::Public);
        let largest = public.max_by(|one, other| size(one).total_cmp(&size(other)))?;
        let stops_short = |run: &&&ModelRun| {
            size(run) > size(largest) && effort(run) < LEAST_EFFORT * effort(largest)
        };
        let run =
            wrong.iter().find(stops_short).filter(|_| self.public().all(ModelRun::is_correct))?;
        Some(
            self.feedback.deduction(run, "it does all of the work only at the public sizes".into()),
        )
    }

    /// Finds a case that is right on the public data, and gives the very same output on other data.
    fn known_answer(&self) -> Option<Deduction> {
        let outputs =
            |run: &ModelRun| Vec::from_iter(run.case.checks.iter().map(|it| it.actual.clone()));
        let repeats = |run: &&ModelRun| {
            self.public().any(|public| {
                self.case(public).name == self.case(run).name
                    && public.is_correct()
                    && outputs(public) == outputs(run)
            })
        };
        let reseeded = self.settled().filter(|run| self.case(run).kind == CaseKind::Reseeded);
        let run = reseeded.filter(|run| !run.is_correct()).find(repeats)?;
        Some(
            self.feedback
                .deduction(run, "the output is still the answer for the public data".into()),
        )
    }
}
