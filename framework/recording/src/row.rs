//! What the lanes of a wave hold, in a compact form that JavaScript can read.

use std::num::ParseIntError;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::{Deserialize, Serialize};

/// A set of lanes, with bit `l` for lane `l`. JSON has it as hexadecimal digits, since JavaScript's
/// numbers cannot hold 64 bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Lanes(pub u64);

impl Lanes {
    pub fn unless_empty(mask: u64) -> Option<Self> {
        (mask != 0).then_some(Self(mask))
    }
}

impl From<Lanes> for String {
    fn from(lanes: Lanes) -> Self {
        format!("{:x}", lanes.0)
    }
}

impl TryFrom<String> for Lanes {
    type Error = ParseIntError;

    fn try_from(digits: String) -> Result<Self, ParseIntError> {
        u64::from_str_radix(&digits, 16).map(Self)
    }
}

/// One 32-bit word for each lane of a wave. Lanes that do not take part hold anything.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Row {
    /// All lanes have this word.
    Same(u32),
    /// Lane `l` has `first + l * step`, modulo 2^32, where this is `[first, step]`.
    Rising([u32; 2]),
    /// This is the base64 of the lanes' little-endian words.
    Each(String),
}

/// An index into a recording's `rows`.
pub type RowId = usize;

impl Row {
    /// Makes the shortest row that has these words in the lanes of `mask`.
    pub fn of(words: &[u32], mask: u64) -> Self {
        let takes_part = |lane: usize| mask >> lane & 1 == 1;
        let used = (0..words.len()).filter(|&lane| takes_part(lane));
        let mut first_two = used.clone();
        let Some(low) = first_two.next() else { return Self::Same(0) };
        let step = first_two.next().map_or(0, |next| {
            (words[next].wrapping_sub(words[low]) as i32 / (next - low) as i32) as u32
        });
        let first = words[low].wrapping_sub(step.wrapping_mul(low as u32));
        let even = if step == 0 { Self::Same(first) } else { Self::Rising([first, step]) };
        if used.into_iter().all(|lane| even.word(lane) == Some(words[lane])) {
            return even;
        }
        let word = |lane: usize| if takes_part(lane) { words[lane] } else { 0 };
        let bytes = (0..words.len()).flat_map(|lane| word(lane).to_le_bytes());
        Self::Each(STANDARD.encode(Vec::from_iter(bytes)))
    }

    /// Gives the word of one lane, if the row has that lane.
    pub fn word(&self, lane: usize) -> Option<u32> {
        match self {
            Self::Same(word) => Some(*word),
            Self::Rising([first, step]) => Some(first.wrapping_add(step.wrapping_mul(lane as u32))),
            Self::Each(text) => {
                let bytes = STANDARD.decode(text).ok()?;
                bytes.as_chunks().0.get(lane).copied().map(u32::from_le_bytes)
            }
        }
    }
}

/// One scalar in each lane, zero-extended.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Values {
    pub row: RowId,
    /// This has the upper words of a 64-bit type.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub high: Option<RowId>,
    /// The value is undefined in these lanes, so its bits mean nothing there.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub undefined: Option<Lanes>,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_row_takes_the_shortest_form_that_fits_its_lanes() {
        assert_eq!(Row::of(&[7, 9, 7, 7], 0b1101), Row::Same(7));
        assert_eq!(Row::of(&[0, 6, 0, 2], 0b1010), Row::Rising([8, -2i32 as u32]));
        let uneven = Row::of(&[1, 5, 2, 4], 0b1101);
        assert_eq!(
            [0, 1, 2, 3, 4].map(|lane| uneven.word(lane)),
            [Some(1), Some(0), Some(2), Some(4), None]
        );
    }
}
