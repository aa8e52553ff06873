//! Sizes for people to read.

use std::fmt;

const UNITS: [&str; 5] = ["B", "KiB", "MiB", "GiB", "TiB"];

/// A size that is shown as `64 MiB`, or as `1.50 GiB` where its unit does not divide it.
#[derive(Clone, Copy, Debug)]
pub struct Bytes(pub u64);

impl fmt::Display for Bytes {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let power = (self.0.max(1).ilog2() / 10).min(4);
        let unit = 1 << (10 * power);
        let name = UNITS[power as usize];
        formatter.pad(&match self.0 % unit {
            0 => format!("{} {name}", self.0 / unit),
            _ => format!("{:.2} {name}", self.0 as f64 / unit as f64),
        })
    }
}

impl Bytes {
    /// Writes the size in the largest unit that divides it, such as `1536 MiB`, so that nothing is rounded.
    pub fn exact(self) -> String {
        let power = if self.0 == 0 { 0 } else { (self.0.trailing_zeros() / 10).min(4) };
        format!("{} {}", self.0 >> (10 * power), UNITS[power as usize])
    }
}
