//! The operands for which SPIR-V, GLSL.std.450 and Vulkan define an operation's result.
//!
//! GLSL.std.450 gives NaN or an infinity for a root, a logarithm or an inverse function outside its
//! domain. Vulkan lets a driver assume that these functions never do, and GLSL calls the result
//! undefined, so they are listed here.

use std::ops::Range;

use rspirv::spirv::{GlslStd450Op as Glsl, Op};
use vklab_device::{Number, Scalar};

use super::float::Float;
use super::{Evaluate, FunctionVisitor};
use crate::Opcode;

/// The operands for which an operation has a defined result, as a condition on up to three of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Domain {
    /// The second operand is not zero.
    UnsignedDivision,
    /// The second operand is not zero, and the quotient fits the type.
    SignedDivision,
    /// The first operand is not negative, and the second is positive.
    SignedRemainder,
    /// The second operand is not zero.
    FloatRemainder,
    /// The count is below the bits of the shifted value.
    Shift { bits: u8 },
    /// The offset and the count lie within so many bits.
    BitField { bits: u8 },
    /// A float without its fraction fits this integer type.
    Fits(Scalar),
    /// The operand is 0 or more.
    NotNegative,
    /// The operand is above 0.
    Positive,
    /// The operand is from -1 to 1.
    UpToOne,
    /// The operand is between -1 and 1, and is neither.
    BelowOne,
    /// The operand is 1 or more.
    FromOne,
    /// At least one of two operands is not zero.
    NotBothZero,
    /// The base is positive, or it is zero and the exponent is positive.
    Power,
    /// Both operands are NaN, or neither is.
    Comparable,
    /// A value's bounds are in order. They are read as `u`nsigned, s`i`gned or `f`loat.
    Bounds(char),
    /// A float and its bounds are numbers, and the bounds are in order.
    NumberInBounds,
    /// The first edge is below the second.
    RisingEdges,
    /// The operand is neither infinite nor NaN.
    Finite,
    /// A float times a power of two is finite, and the exponent is not too large.
    Scaling,
    /// A matrix's determinant is not zero.
    Invertible,
    /// The index is below this number of components.
    Component { count: u8 },
    /// The sum or the product of two integers fits their type, which is signed or not as the first
    /// is.
    NoOverflow(Op),
    /// The high word of a double is that of a finite one.
    FiniteHighWord,
}

/// The operands of one operation that lie outside its domain, kept so that a finding can show them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Violation {
    pub domain: Domain,
    pub opcode: Opcode,
    pub types: [Scalar; 3],
    pub bits: [u64; 3],
}

impl Violation {
    /// Each operand is a type with its bits.
    pub fn new(
        domain: Domain,
        opcode: Opcode,
        operands: impl Iterator<Item = (Scalar, u64)>,
    ) -> Self {
        let mut violation = Self { domain, opcode, types: [Scalar::U32; 3], bits: [0; 3] };
        for (position, (scalar, bits)) in operands.enumerate() {
            violation.types[position] = scalar;
            violation.bits[position] = bits;
        }
        violation
    }

    /// Returns a violation if the operands are outside the domain.
    pub fn find(
        domain: Domain,
        opcode: Opcode,
        operands: impl Iterator<Item = (Scalar, u64)>,
    ) -> Option<Self> {
        let operands = Self::new(domain, opcode, operands);
        (domain.excludes(&operands.types, Evaluate(operands.bits)) != 0).then_some(operands)
    }

    pub fn operand(&self, position: usize) -> Number {
        self.types[position].value(self.bits[position])
    }
}

/// Makes a test of floats from one of doubles.
macro_rules! of_floats {
    ($visitor:ident, $scalar:expr, |$($x:ident),*| $body:expr) => {
        with_float!($scalar, F, function!($visitor, |$($x: F),*| {
            $(let $x = $x.wide();)*
            $body
        }))
    };
}

impl Domain {
    /// Returns the domain of an instruction that works component by component, and the range of its
    /// operands that the domain restricts. `first` is the type of its first operand.
    pub fn of(opcode: Opcode, first: Scalar, result: Scalar) -> Option<(Self, Range<usize>)> {
        let bits = 8 * first.size() as u8;
        Some(match opcode {
            Opcode::Core(op) => match op {
                Op::UDiv | Op::UMod => (Self::UnsignedDivision, 0..2),
                Op::SDiv => (Self::SignedDivision, 0..2),
                Op::SRem | Op::SMod => (Self::SignedRemainder, 0..2),
                Op::FRem | Op::FMod => (Self::FloatRemainder, 0..2),
                Op::ShiftLeftLogical | Op::ShiftRightLogical | Op::ShiftRightArithmetic => {
                    (Self::Shift { bits }, 1..2)
                }
                Op::BitFieldUExtract | Op::BitFieldSExtract => (Self::BitField { bits }, 1..3),
                Op::BitFieldInsert => (Self::BitField { bits }, 2..4),
                Op::ConvertFToU => (Self::Fits(result.with_letter('u')), 0..1),
                Op::ConvertFToS => (Self::Fits(result.with_letter('i')), 0..1),
                _ => return None,
            },
            Opcode::Glsl(op) => match op {
                Glsl::Sqrt => (Self::NotNegative, 0..1),
                Glsl::Log | Glsl::Log2 | Glsl::InverseSqrt => (Self::Positive, 0..1),
                Glsl::Asin | Glsl::Acos => (Self::UpToOne, 0..1),
                Glsl::Atanh => (Self::BelowOne, 0..1),
                Glsl::Acosh => (Self::FromOne, 0..1),
                Glsl::Atan2 => (Self::NotBothZero, 0..2),
                Glsl::Pow => (Self::Power, 0..2),
                Glsl::FMin | Glsl::FMax => (Self::Comparable, 0..2),
                Glsl::UClamp => (Self::Bounds('u'), 1..3),
                Glsl::SClamp => (Self::Bounds('i'), 1..3),
                Glsl::NClamp => (Self::Bounds('f'), 1..3),
                Glsl::FClamp => (Self::NumberInBounds, 0..3),
                Glsl::SmoothStep => (Self::RisingEdges, 0..2),
                Glsl::Ldexp => (Self::Scaling, 0..2),
                _ => return None,
            },
        })
    }

    /// Returns whether the domain is that of a division or a remainder, whose operands are the
    /// dividend and the divisor.
    pub fn is_of_division(self) -> bool {
        use Domain::*;
        matches!(self, UnsignedDivision | SignedDivision | SignedRemainder | FloatRemainder)
    }

    /// Hands `visitor` a function of the operands that is true outside the domain.
    pub fn excludes<W: FunctionVisitor>(self, types: &[Scalar], visitor: W) -> W::Output {
        let first = types[0];
        match self {
            Self::UnsignedDivision => {
                with_integers!(first, U, S, function!(visitor, |_a: U, b: U| b == 0))
            }
            Self::SignedDivision => with_integers!(first, U, S, {
                function!(visitor, |a: S, b: S| (b == 0) | (a == S::MIN) & (b == -1))
            }),
            Self::SignedRemainder => {
                with_integers!(first, U, S, function!(visitor, |a: S, b: S| (a < 0) | (b <= 0)))
            }
            Self::FloatRemainder => of_floats!(visitor, first, |_a, b| b == 0.0),
            Self::Shift { bits: end } | Self::Component { count: end } => {
                with_integers!(
                    first,
                    U,
                    S,
                    function!(visitor, |count: U| count as u64 >= end.into())
                )
            }
            Self::BitField { bits } => with_integers!(first, U, S, {
                with_integers!(types[1], V, T, {
                    function!(visitor, |at: U, count: V| {
                        (at as u64).saturating_add(count as u64) > bits.into()
                    })
                })
            }),
            Self::Fits(to) => {
                let count = to.mask() as f64 + 1.0;
                let least = if to.letter() == 'i' { -count / 2.0 } else { 0.0 };
                let end = least + count;
                // For the least `i64`, taking 1 away is lost in the rounding.
                of_floats!(visitor, first, |x| !(((x > least - 1.0) | (x == least)) & (x < end)))
            }
            Self::NotNegative => of_floats!(visitor, first, |x| x < 0.0),
            Self::Positive => of_floats!(visitor, first, |x| x <= 0.0),
            Self::UpToOne => of_floats!(visitor, first, |x| x.abs() > 1.0),
            Self::BelowOne => of_floats!(visitor, first, |x| x.abs() >= 1.0),
            Self::FromOne => of_floats!(visitor, first, |x| x < 1.0),
            Self::NotBothZero => of_floats!(visitor, first, |y, x| (y == 0.0) & (x == 0.0)),
            Self::Power => of_floats!(visitor, first, |x, y| (x < 0.0) | (x == 0.0) & (y <= 0.0)),
            Self::Comparable => of_floats!(visitor, first, |a, b| a.is_nan() != b.is_nan()),
            Self::Bounds('f') => of_floats!(visitor, first, |low, high| low > high),
            Self::Bounds('i') => {
                with_integers!(first, U, S, function!(visitor, |low: S, high: S| low > high))
            }
            Self::Bounds(_) => {
                with_integers!(first, U, S, function!(visitor, |low: U, high: U| low > high))
            }
            Self::NumberInBounds => of_floats!(visitor, first, |x, low, high| {
                x.is_nan() | low.is_nan() | high.is_nan() | (low > high)
            }),
            Self::RisingEdges => of_floats!(visitor, first, |low, high| low >= high),
            Self::Finite => of_floats!(visitor, first, |x| !x.is_finite()),
            Self::Scaling => with_float!(first, F, {
                with_integers!(types[1], U, S, {
                    function!(visitor, |x: F, power: S| {
                        let power = (power as i64).clamp(i32::MIN.into(), i32::MAX.into()) as i32;
                        let scaled = F::narrow(libm::ldexp(x.wide(), power));
                        power > F::MAX_EXP || scaled.is_infinite()
                    })
                })
            }),
            Self::Invertible => of_floats!(visitor, first, |determinant| determinant == 0.0),
            Self::NoOverflow(op) => with_integers!(first, U, S, {
                let is_signed = first.letter() == 'i';
                function!(visitor, |a: U, b: U| match (op == Op::IMul, is_signed) {
                    (true, true) => (a as S).checked_mul(b as S).is_none(),
                    (true, false) => a.checked_mul(b).is_none(),
                    (false, true) => (a as S).checked_add(b as S).is_none(),
                    (false, false) => a.checked_add(b).is_none(),
                })
            }),
            Self::FiniteHighWord => function!(visitor, |high: u32| high >> 20 & 0x7ff == 0x7ff),
        }
    }
}
