//! Criteria that ask whether outputs are right and free of hazards.

use vklab_lab::{CLEAN, Criterion, Levels, Test};

use super::conditions::{OutputOf, over_cases};
use super::{Attempt, Earned, MOST_WITHOUT_ATTEMPT, Scorer, percent};

impl Scorer<'_> {
    pub(super) fn for_flags(&self, criterion: &Criterion, levels: &Levels) -> Earned {
        let mut cases = self.cases_of(criterion);
        let all_cases = cases.len();
        cases.retain(|runs| runs.iter().all(|run| !run.is_open()));
        let points = over_cases(&cases, all_cases, levels, |runs| {
            self.level(levels, runs, OutputOf::AsWritten)
        });

        let runs = cases.concat();
        let failures = self.failures(&levels.levels[0].require, &runs, OutputOf::AsWritten);
        let mut earned = Earned {
            points,
            losses: failures.iter().flat_map(|it| self.explain(it, OutputOf::AsWritten)).collect(),
            hints: self.hints(criterion, &failures),
            note: None,
        };
        let share = self.share_without_attempt();
        let is_of_hazards = criterion.variables().any(|name| name == CLEAN);
        if is_of_hazards && !failures.is_empty() && runs.iter().all(|run| run.is_clean()) {
            if runs.iter().any(|run| !run.is_correct()) {
                earned.note =
                    Some("no hazard was found, but these points need a right output too".into());
                earned.hints.clear();
            }
        } else if self.attempt == Attempt::Missed && points > 0.0 && share < 1.0 {
            let name = self.attempt_name();
            earned.note =
                Some(format!("until `{name}` is earned, these points count {}", percent(share)));
        }
        earned.points *= if self.attempt == Attempt::Missed { share } else { 1.0 };
        earned
    }

    /// With no attempt only these criteria earn anything, and this share keeps them within the cap.
    fn share_without_attempt(&self) -> f64 {
        let rubric = &self.feedback.context.grading.rubric;
        let on_the_model = || rubric.iter().filter(|criterion| !criterion.conditions().is_empty());
        let of_flags = on_the_model()
            .filter(|it| matches!(it.test, Test::Levels(_)) && !self.names_a_count(it));
        let cap = MOST_WITHOUT_ATTEMPT * on_the_model().map(|it| it.points).sum::<f64>();
        (cap / of_flags.map(|it| it.points).sum::<f64>()).min(1.0)
    }
}
