//! Points that fall evenly from a count's target to its floor.

use vklab_lab::{Evaluator, Expression, ExpressionError, Ramp};
use vklab_results::Params;

/// Why one of a ramp's three figures has no value.
#[derive(Debug, thiserror::Error)]
pub(crate) enum RampError {
    #[error("`{0}` is no number")]
    NoNumber(String),
    #[error(transparent)]
    Expression(#[from] ExpressionError),
}

/// A ramp's three figures in one run.
#[derive(Clone, Copy)]
pub(crate) struct Reading {
    pub count: f64,
    pub target: f64,
    pub floor: f64,
}

impl Reading {
    pub fn of(ramp: &Ramp, variables: &Params, evaluator: &Evaluator) -> Result<Self, RampError> {
        let number = |expression: &Expression| {
            let value = evaluator.value(expression, variables)?.as_f64();
            value.ok_or_else(|| RampError::NoNumber(expression.text.clone()))
        };
        Ok(Self {
            count: number(&ramp.count)?,
            target: number(&ramp.target)?,
            floor: number(&ramp.floor)?,
        })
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
