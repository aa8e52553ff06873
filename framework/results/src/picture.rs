//! A field of numbers that a case shows, small enough to keep in its result.

use serde::{Deserialize, Serialize};

const MAX_EDGE: usize = 192;
const BLANK: char = '.';
const RADIX: u32 = 32;

/// A picture is a two-dimensional field of numbers that a case shows, such as the speed of a flow.
/// It is scaled down, and each value is rounded to one of [`LEVELS`](Self::LEVELS) levels.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Picture {
    /// This says what the picture shows.
    pub title: String,
    /// The first level stands for this value. If the field has both signs, it is `-high`.
    pub low: f64,
    /// The last level stands for this value.
    pub high: f64,
    /// The rows go from the top down. Each character is a cell's level as a digit of base 32, or
    /// `.` where the cell has no value.
    pub rows: Vec<String>,
}

impl Picture {
    /// The number of levels is odd, so that zero can have the middle one.
    pub const LEVELS: u32 = 31;

    /// Makes a picture of `values`, which are whole rows of `columns` values each. A large field is
    /// averaged over squares.
    pub fn new(title: &str, values: &[f32], columns: usize) -> Self {
        let step = columns.max(values.len() / columns).div_ceil(MAX_EDGE);
        let mean = |band: &[f32], left: usize| {
            let square = band.chunks(columns).flat_map(|row| row[left..].iter().take(step));
            let finite = square.filter(|value| value.is_finite()).map(|&value| f64::from(value));
            let (sum, count) =
                finite.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
            (count > 0.0).then_some(sum / count)
        };
        let row = |band| Vec::from_iter((0..columns).step_by(step).map(|left| mean(band, left)));
        let cells = Vec::from_iter(values.chunks(columns * step).map(row));

        let known = || cells.iter().flatten().flatten().copied();
        // A field with no finite value is all blank, so any range will do.
        let low = known().reduce(f64::min).unwrap_or(0.0);
        let high = known().reduce(f64::max).unwrap_or(0.0);
        let (low, high) = match (low, high) {
            (low, high) if low < 0.0 && high > 0.0 => (low.min(-high), high.max(-low)),
            range => range,
        };
        let digit = |cell: &Option<f64>| {
            // With all values equal, the share is NaN, which becomes level 0.
            let level =
                |value: f64| ((value - low) / (high - low) * f64::from(Self::LEVELS - 1)).round();
            cell.and_then(|value| char::from_digit(level(value) as u32, RADIX)).unwrap_or(BLANK)
        };
        let rows = cells.iter().map(|row| row.iter().map(digit).collect()).collect();
        Self { title: title.into(), low, high, rows }
    }

    pub fn is_signed(&self) -> bool {
        self.low < 0.0 && self.high > 0.0
    }

    /// Gives the level of each cell, row by row. Whatever a file holds, the picture is no larger,
    /// and its levels are no higher, than [`new`](Self::new) makes them.
    pub fn levels(&self) -> Vec<Vec<Option<u32>>> {
        let level = |cell: char| cell.to_digit(RADIX).filter(|&level| level < Self::LEVELS);
        let row = |row: &String| row.chars().take(MAX_EDGE).map(level).collect();
        self.rows.iter().take(MAX_EDGE).map(row).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn zero_is_the_middle_of_a_signed_field_and_a_large_one_is_averaged() {
        let picture = Picture::new("u", &[-1.0, f32::NAN, 0.0, 3.0, f32::INFINITY, -1.0], 3);
        assert_eq!((picture.low, picture.high), (-3.0, 3.0));
        assert_eq!(picture.rows, ["a.f", "u.a"]);
        let stripes = Picture::new("u", &[1.0, 3.0].repeat(300), 300);
        assert_eq!(
            (stripes.low, stripes.high, stripes.levels()),
            (2.0, 2.0, vec![vec![Some(0); 150]])
        );
    }
}
