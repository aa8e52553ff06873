//! The scalar types of buffers and shaders, and numbers on their way into one.

use std::fmt;

use half::f16;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The type of a buffer's element, or of one component of a shader's value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Scalar {
    U8,
    I8,
    U16,
    I16,
    U32,
    I32,
    U64,
    I64,
    F16,
    F32,
    F64,
}

/// A value that has not yet been given a [`Scalar`] type, or that was read out of one.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Number {
    Int(i128),
    Float(f64),
}

impl Scalar {
    pub const ALL: [Self; 11] = {
        use Scalar::*;
        [U8, I8, U16, I16, U32, I32, U64, I64, F16, F32, F64]
    };

    /// Gives the size in bytes.
    #[inline]
    pub fn size(self) -> usize {
        match self {
            Self::U8 | Self::I8 => 1,
            Self::U16 | Self::I16 | Self::F16 => 2,
            Self::U32 | Self::I32 | Self::F32 => 4,
            Self::U64 | Self::I64 | Self::F64 => 8,
        }
    }

    /// Gives `u`, `i` or `f`, with which the type's name starts.
    pub fn letter(self) -> char {
        match self {
            Self::U8 | Self::U16 | Self::U32 | Self::U64 => 'u',
            Self::I8 | Self::I16 | Self::I32 | Self::I64 => 'i',
            Self::F16 | Self::F32 | Self::F64 => 'f',
        }
    }

    pub fn find(letter: char, size: usize) -> Option<Self> {
        Self::ALL.into_iter().find(|scalar| scalar.letter() == letter && scalar.size() == size)
    }

    /// Gives the type of this size with another letter. There is no 8-bit float, so that gives `self`.
    pub fn with_letter(self, letter: char) -> Self {
        Self::find(letter, self.size()).unwrap_or(self)
    }

    /// Gives a one for each of the type's bits.
    #[inline]
    pub fn mask(self) -> u64 {
        u64::MAX >> (64 - 8 * self.size())
    }

    pub fn is_float(self) -> bool {
        self.letter() == 'f'
    }

    /// Gives the value whose bits are the low ones of `bits`.
    pub fn value(self, bits: u64) -> Number {
        let unused = 64 - 8 * self.size();
        match self {
            Self::F16 => Number::Float(f16::from_bits(bits as u16).into()),
            Self::F32 => Number::Float(f32::from_bits(bits as u32).into()),
            Self::F64 => Number::Float(f64::from_bits(bits)),
            _ if self.letter() == 'i' => Number::Int(((bits << unused) as i64 >> unused).into()),
            _ => Number::Int((bits << unused >> unused).into()),
        }
    }

    /// Reads one element from its little-endian bytes.
    pub fn decode(self, bytes: &[u8]) -> Number {
        self.value(bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte)))
    }

    /// Gives the bits of the value that is nearest to a number. An integer wraps.
    pub fn bits(self, number: Number) -> u64 {
        match (self, number) {
            (Self::F16, _) => f16::from_f64(number.as_f64()).to_bits().into(),
            (Self::F32, _) => (number.as_f64() as f32).to_bits().into(),
            (Self::F64, _) => number.as_f64().to_bits(),
            (_, Number::Int(value)) => value as u64,
            (_, Number::Float(value)) => value as i128 as u64,
        }
    }

    /// Gives a number's little-endian bytes, unless it is out of range or not whole where it must be.
    pub fn encode(self, number: Number) -> Option<Vec<u8>> {
        self.fitting_bits(number).map(|bits| bits.to_le_bytes()[..self.size()].to_vec())
    }

    /// Gives a number's bits, on the same terms as [`encode`](Self::encode).
    pub fn fitting_bits(self, number: Number) -> Option<u64> {
        let bits = self.bits(number);
        let fits = match (self.value(bits), number) {
            (Number::Float(stored), _) => stored.is_finite() || !number.as_f64().is_finite(),
            (Number::Int(stored), Number::Int(value)) => stored == value,
            (Number::Int(stored), Number::Float(value)) => {
                stored == value as i128 && value.fract() == 0.0
            }
        };
        fits.then_some(bits)
    }

    /// Writes a value with as many digits as this type has.
    pub fn show(self, number: Number) -> String {
        match (self, number) {
            (Self::F16 | Self::F32, Number::Float(value)) => format!("{:?}", value as f32),
            _ => number.to_string(),
        }
    }
}

impl fmt::Display for Scalar {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}{}", self.letter(), 8 * self.size())
    }
}

impl Number {
    pub fn as_f64(self) -> f64 {
        match self {
            Self::Int(value) => value as f64,
            Self::Float(value) => value,
        }
    }
}

impl fmt::Display for Number {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Int(value) => write!(formatter, "{value}"),
            Self::Float(value) => write!(formatter, "{value:?}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Number::{Float, Int};
    use super::*;

    #[test]
    fn a_number_is_stored_only_where_it_fits() {
        assert_eq!(Scalar::I16.encode(Int(-2)), Some(vec![0xfe, 0xff]));
        assert_eq!(Scalar::U32.encode(Float(1e6)), Some(1_000_000u32.to_le_bytes().to_vec()));
        assert_eq!(Scalar::F32.encode(Int(3)), Some(3f32.to_le_bytes().to_vec()));
        assert_eq!(Scalar::U64.encode(Int(u64::MAX.into())), Some(vec![0xff; 8]));
        let misfits = [
            (Scalar::U32, Int(-1)),
            (Scalar::U8, Int(256)),
            (Scalar::I32, Float(1.5)),
            (Scalar::I32, Float(f64::NAN)),
            (Scalar::F16, Float(1e6)),
        ];
        for (scalar, number) in misfits {
            assert_eq!(scalar.encode(number), None, "{number} as {scalar}");
        }
    }
}
