//! Sines and exponentials from `+ - * /` alone, so that every machine gets the same bits.

use std::f64::consts::TAU;

/// The sine and the cosine of an angle in whole turns.
pub fn sin_cos(turns: f64) -> (f64, f64) {
    let x = TAU * (turns - turns.round());
    let series = |odd: f64| {
        let terms = (1..=14).rev().map(|k| 2.0 * f64::from(k) + odd);
        terms.fold(1.0, |rest, k| 1.0 - rest * x * x / (k * (k - 1.0)))
    };
    (x * series(1.0), series(0.0))
}

/// e to the power of `-x`, for `x` from 0 to 4.
pub fn decay(x: f64) -> f64 {
    1.0 / (1..=30).rev().fold(1.0, |rest, k| 1.0 + rest * x / f64::from(k))
}
