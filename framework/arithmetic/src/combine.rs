//! The operations of atomics and of subgroup reductions, on the bits of any scalar.

use vklab_device::{Number, Scalar};

use super::LaneValue;
use super::float::{Float, maximum, minimum};

/// The operation with which an atomic or a subgroup reduction combines two values. `Min` and `Max`
/// compare as unsigned, signed or float, according to the scalar type that they are applied to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CombineOp {
    Add,
    Subtract,
    Multiply,
    Min,
    Max,
    And,
    Or,
    Xor,
    /// `Or` on booleans, for which one true operand decides the result.
    Any,
    Replace,
}

impl CombineOp {
    pub fn apply(self, scalar: Scalar, a: u64, b: u64) -> u64 {
        match (self, scalar.value(a), scalar.value(b)) {
            (Self::Replace, ..) => b,
            (_, Number::Float(a), Number::Float(b)) => float_bits(
                scalar,
                match self {
                    Self::Multiply => a * b,
                    Self::Min => minimum(a, b),
                    Self::Max => maximum(a, b),
                    _ => a + b,
                },
            ),
            (Self::Min, Number::Int(a), Number::Int(b)) => a.min(b) as u64,
            (Self::Max, Number::Int(a), Number::Int(b)) => a.max(b) as u64,
            (Self::Subtract, ..) => a.wrapping_sub(b),
            (Self::Multiply, ..) => a.wrapping_mul(b),
            (Self::And, ..) => a & b,
            (Self::Or | Self::Any, ..) => a | b,
            (Self::Xor, ..) => a ^ b,
            _ => a.wrapping_add(b),
        }
    }

    /// Returns the identity element, which an exclusive scan gives to its first lane.
    pub fn identity(self, scalar: Scalar) -> u64 {
        let sign = 1 << (8 * scalar.size() - 1);
        match (self, scalar.letter()) {
            (Self::Multiply, 'f') => float_bits(scalar, 1.0),
            (Self::Min, 'f') => float_bits(scalar, f64::INFINITY),
            (Self::Max, 'f') => float_bits(scalar, f64::NEG_INFINITY),
            (Self::Multiply, _) => 1,
            (Self::Min, 'i') => sign - 1,
            (Self::Max, 'i') => sign,
            (Self::Min | Self::And, _) => u64::MAX,
            _ => 0,
        }
    }
}

/// Returns the bits of a number after it is rounded to a float type.
pub fn float_bits(scalar: Scalar, value: f64) -> u64 {
    with_float!(scalar, F, <F as Float>::narrow(value).to_u64())
}
