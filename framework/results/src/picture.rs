//! A field of numbers that a case shows, small enough to keep in its result.

use serde::{Deserialize, Serialize};

const MAX_EDGE: usize = 192;
const BLANK: char = '.';

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Picture {
    pub title: String,
    /// The values of the first level and of the last.
    pub low: f64,
    pub high: f64,
    /// From the top. Each cell is a level as a digit of base 32, or `.` where there is no value.
    pub rows: Vec<String>,
}

impl Picture {
    pub const LEVELS: u32 = 32;

    /// `values` are whole rows of `columns`. A large field keeps every so many of its cells.
    pub fn new(title: &str, values: &[f32], columns: usize) -> Self {
        let finite = || values.iter().filter(|value| value.is_finite()).map(|&it| f64::from(it));
        let low = finite().reduce(f64::min).unwrap_or_default();
        let high = finite().reduce(f64::max).unwrap_or_default();
        let digit = |&value: &f32| {
            // With all values equal, the share is NaN, which becomes level 0.
            let level =
                ((f64::from(value) - low) / (high - low) * f64::from(Self::LEVELS - 1)).round();
            char::from_digit(level as u32, Self::LEVELS)
                .filter(|_| value.is_finite())
                .unwrap_or(BLANK)
        };
        let step = columns.max(values.len() / columns).div_ceil(MAX_EDGE);
        let rows = values.chunks(columns).step_by(step);
        let rows = rows.map(|row| row.iter().step_by(step).map(digit).collect()).collect();
        Self { title: title.into(), low, high, rows }
    }

    /// Of each row, within the bounds that [`new`](Self::new) keeps, whatever a file holds.
    pub fn levels(&self) -> Vec<Vec<Option<u32>>> {
        let row =
            |row: &String| row.chars().take(MAX_EDGE).map(|it| it.to_digit(Self::LEVELS)).collect();
        self.rows.iter().take(MAX_EDGE).map(row).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn levels_span_the_finite_values_and_a_large_field_is_thinned() {
        let picture = Picture::new("u", &[-1.0, f32::NAN, 0.0, 1.0, f32::INFINITY, -1.0], 3);
        assert_eq!(
            (picture.low, picture.high, picture.rows),
            (-1.0, 1.0, vec!["0.g".into(), "v.0".into()])
        );
        assert_eq!(Picture::new("u", &[2.0; 400 * 3], 400).levels(), [[Some(0); 134]]);
    }
}
