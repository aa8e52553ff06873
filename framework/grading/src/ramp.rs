//! Points that fall evenly from a count's target to its floor.

use vklab_lab::{Evaluator, Expression, Ramp};
use vklab_results::Params;

/// A ramp's three figures in one run.
#[derive(Clone, Copy)]
pub(crate) struct Reading {
    pub count: f64,
    pub target: f64,
    pub floor: f64,
}

impl Reading {
    pub fn of(ramp: &Ramp, variables: &Params, evaluator: &Evaluator) -> Result<Self, String> {
        let number = |expression: &Expression| {
            let value =
                evaluator.value(expression, variables).map_err(|it| it.to_string())?.as_f64();
            value.ok_or_else(|| format!("`{}` is no number", expression.text))
        };
        Ok(Self {
            count: number(&ramp.count)?,
            target: number(&ramp.target)?,
            floor: number(&ramp.floor)?,
        })
    }

    /// A ramp needs a slope, or it could not tell whether more or less is better.
    pub fn check(self, case: &str) -> Result<(), String> {
        let Self { target, floor, .. } = self;
        match (floor - target).is_normal() {
            true => Ok(()),
            false => Err(format!(
                "in the case `{case}` the target is {target} and the floor is {floor}; they must be two different numbers"
            )),
        }
    }

    pub fn is_less_better(self) -> bool {
        self.target <= self.floor
    }

    /// Gives 1 at the target and beyond, and 0 at the floor and beyond.
    pub fn share(self) -> f64 {
        let share = (self.floor - self.count) / (self.floor - self.target);
        match share {
            _ if self.count == self.target => 1.0,
            0.0.. => share.min(1.0),
            _ => 0.0,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_share_falls_evenly_in_either_direction() {
        let expectations = [
            ([50.0, 100.0, 200.0], 1.0),
            ([100.0, 100.0, 200.0], 1.0),
            ([125.0, 100.0, 200.0], 0.75),
            ([200.0, 100.0, 200.0], 0.0),
            ([f64::INFINITY, 100.0, 200.0], 0.0),
            ([f64::NAN, 100.0, 200.0], 0.0),
            ([9.0, 8.0, 4.0], 1.0),
            ([5.0, 8.0, 4.0], 0.25),
            ([0.0, 8.0, 4.0], 0.0),
            ([0.0, 0.0, 0.0], 1.0),
        ];
        for ([count, target, floor], share) in expectations {
            assert_eq!(Reading { count, target, floor }.share(), share, "{count} {target} {floor}");
        }
    }
}
