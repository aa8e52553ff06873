//! The right output, and how near to it an element must be.

use vklab_device::Number;
use vklab_lab::{Output, Tolerance};

/// The right output as a matrix. A vector is one row.
#[derive(Clone, Copy)]
pub(crate) struct Reference<'a> {
    pub output: Output,
    pub bytes: &'a [u8],
    pub rows: u64,
    pub columns: u64,
    pub is_matrix: bool,
}

/// How far a value is from the expected one.
pub(crate) struct Distance {
    pub error: f64,
    pub allowed: f64,
    both_nan: bool,
}

impl Distance {
    /// An infinity is close to nothing, so a caller must accept equal bits first.
    pub fn is_close(&self) -> bool {
        self.both_nan || (self.error.is_finite() && self.error <= self.allowed)
    }
}

impl Reference<'_> {
    pub fn count(&self) -> u64 {
        self.rows * self.columns
    }

    pub fn value(&self, index: u64) -> Number {
        let size = self.output.scalar.size();
        self.output.scalar.decode(&self.bytes[index as usize * size..][..size])
    }

    #[inline]
    pub fn distance(&self, expected: Number, got: Number) -> Distance {
        let Tolerance { absolute, relative } = self.output.tolerance;
        let (error, magnitude, both_nan) = match (expected, got) {
            // A float is made far faster from 64 bits than from 128, and both of these fit.
            (Number::Int(expected), Number::Int(got)) => {
                (expected.abs_diff(got) as u64 as f64, expected.unsigned_abs() as u64 as f64, false)
            }
            _ => {
                let [expected, got] = [expected, got].map(Number::as_f64);
                ((expected - got).abs(), expected.abs(), expected.is_nan() && got.is_nan())
            }
        };
        Distance { error, allowed: absolute + relative * magnitude, both_nan }
    }

    pub fn matches(&self, expected: Number, got: Number) -> bool {
        expected == got || self.distance(expected, got).is_close()
    }
}
