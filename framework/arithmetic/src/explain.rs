//! The words for operands that lie outside their domain.

use rspirv::spirv::{GlslStd450Op as Glsl, Op};
use vklab_device::Scalar;

use crate::{Domain, Opcode, Violation};

/// The words for an undefined value: what has happened, and what would mend it.
pub struct Explanation {
    pub what: String,
    pub cure: String,
}

impl Explanation {
    pub fn new(what: impl Into<String>, cure: impl Into<String>) -> Self {
        Self { what: what.into(), cure: cure.into() }
    }
}

/// Returns a type's name in GLSL.
fn type_name(scalar: Scalar) -> String {
    let sign = if scalar.letter() == 'u' { "u" } else { "" };
    match scalar.size() {
        4 => format!("{sign}int"),
        size => format!("{sign}int{}_t", 8 * size),
    }
}

/// Returns a function's name in GLSL.
fn function_name(opcode: Opcode) -> String {
    match opcode {
        Opcode::Glsl(Glsl::FMin) => "min".into(),
        Opcode::Glsl(Glsl::FMax) => "max".into(),
        Opcode::Glsl(Glsl::Atan2) => "atan".into(),
        Opcode::Glsl(Glsl::FrexpStruct) => "frexp".into(),
        Opcode::Glsl(op) => format!("{op:?}").to_lowercase(),
        Opcode::Core(_) => "mod".into(),
    }
}

/// Says what the operation does, in words that follow "invocation 5", and what would mend it.
pub fn explain(violation: &Violation) -> Explanation {
    let [a, b, c] = [0, 1, 2].map(|index| violation.types[index].show(violation.operand(index)));
    let name = function_name(violation.opcode);
    let unary = format!("computes {name}({a})");
    let binary = format!("computes {name}({a}, {b})");
    let sign =
        if matches!(violation.opcode, Opcode::Core(Op::UDiv | Op::SDiv)) { "/" } else { "%" };
    let division = format!("computes {a} {sign} {b}");
    let reversed = |low, high| {
        (
            format!("clamps between {low} and {high}"),
            "The lower bound comes first: clamp(x, low, high)",
        )
    };
    let (what, cure) = match violation.domain {
        Domain::UnsignedDivision | Domain::SignedDivision | Domain::SignedRemainder
            if violation.operand(1).as_f64() == 0.0 =>
        {
            (division, "Test the divisor first")
        }
        Domain::UnsignedDivision | Domain::SignedDivision => {
            (division, "The quotient does not fit; use a wider type")
        }
        Domain::SignedRemainder => (
            division,
            "In Vulkan, % takes no negative operand; to wrap around, add the modulus first, as in (i - 1 + n) % n",
        ),
        Domain::FloatRemainder => (binary, "Test the divisor first"),
        Domain::Shift { bits } => {
            let cure =
                format!("Keep the count from 0 to {}, and treat a shift by {bits} apart", bits - 1);
            return Explanation::new(format!("shifts a {bits}-bit value by {a}"), cure);
        }
        Domain::BitField { bits } => {
            let cure = format!("Neither may be negative, and their sum may be {bits} at most");
            return Explanation::new(format!("takes a bit field of {b} bits at offset {a}"), cure);
        }
        Domain::Fits(to) if violation.operand(0).as_f64().is_nan() => {
            (format!("converts NaN to {}", type_name(to)), "Test with isnan first")
        }
        Domain::Fits(to) => (
            format!("converts {a} to {}", type_name(to)),
            match to.letter() == 'u' && violation.operand(0).as_f64() < 0.0 {
                true => "Take max(x, 0.0) first, or convert to a signed type",
                false => "Clamp the float to the integer's range first",
            },
        ),
        Domain::NotNegative => {
            (unary, "Take max(x, 0.0) first, since rounding can leave a value just below 0")
        }
        Domain::Positive => (unary, "Test that the operand is above 0 first"),
        Domain::UpToOne => (unary, "Take clamp(x, -1.0, 1.0) first"),
        Domain::BelowOne => (unary, "Keep the operand above -1 and below 1"),
        Domain::FromOne => (unary, "Take max(x, 1.0) first"),
        Domain::NotBothZero => (binary, "Treat the point (0, 0) apart"),
        Domain::Power if violation.operand(0).as_f64() < 0.0 => (
            binary,
            "The base may not be negative, even for a whole exponent: write x * x, or take abs(x)",
        ),
        Domain::Power => (binary, "A base of 0 needs an exponent above 0; treat it apart"),
        Domain::Comparable => (binary, "A driver may give either operand; test with isnan first"),
        Domain::Bounds(_) => reversed(a, b),
        Domain::NumberInBounds if violation.operand(1).as_f64() > violation.operand(2).as_f64() => {
            reversed(b, c)
        }
        Domain::NumberInBounds => {
            (format!("computes clamp({a}, {b}, {c})"), "Test with isnan first")
        }
        Domain::RisingEdges => (
            format!("takes a smoothstep from {a} to {b}"),
            "The first edge must be below the second; for a falling step, take 1.0 - smoothstep",
        ),
        Domain::Finite => (unary, "Test with isinf and isnan first"),
        Domain::Scaling => (binary, "The exponent and the result must fit the type"),
        Domain::Invertible => ("inverts a singular matrix".into(), "Test its determinant first"),
        Domain::Component { count } => (
            format!("picks component {a} of a vector of {count}"),
            "Keep the index within the vector",
        ),
        Domain::NoOverflow(_) => (
            format!("overflows within a saturating dot product, at {a} and {b}"),
            "Only its last addition saturates; use a wider result",
        ),
        Domain::FiniteHighWord => {
            ("packs an infinity or a NaN into a double".into(), "Make it with uint64BitsToDouble")
        }
    };
    Explanation::new(what, cure)
}
