//! Operations on floats. Each is computed in double precision and rounded once, which for the four
//! basic operations and the square root gives exactly the narrower type's IEEE result. Nothing is
//! fused but an explicit `fma`, and the `libm` crate makes the rest the same on every host.

use half::f16;
use rspirv::spirv::{GlslStd450Op as Glsl, Op};
use vklab_device::Scalar;

use super::{FunctionVisitor, LaneValue};

/// A float type, with its conversions to and from `f64`.
pub(super) trait Float: LaneValue {
    fn wide(self) -> f64;
    fn narrow(value: f64) -> Self;
}

impl Float for f16 {
    fn wide(self) -> f64 {
        self.to_f64_const()
    }

    /// The conversion looks only at the upper half of the bits, so the rest is folded into that.
    fn narrow(value: f64) -> Self {
        let bits = value.to_bits();
        Self::from_f64_const(f64::from_bits(bits | u64::from(bits as u32 != 0) << 32))
    }
}

impl Float for f32 {
    #[inline]
    fn wide(self) -> f64 {
        self.into()
    }

    #[inline]
    fn narrow(value: f64) -> Self {
        value as f32
    }
}

impl Float for f64 {
    fn wide(self) -> f64 {
        self
    }

    fn narrow(value: f64) -> Self {
        value
    }
}

/// Makes a function of floats from one of doubles.
macro_rules! rounded {
    ($visitor:ident, $F:ty, |$($x:ident),*| $body:expr) => {
        function!($visitor, |$($x: $F),*| {
            $(let $x = $x.wide();)*
            <$F>::narrow($body)
        })
    };
}

macro_rules! compared {
    ($visitor:ident, $F:ty, $($order:pat_param)|*) => {
        function!($visitor, |a: $F, b: $F| matches!(a.wide().partial_cmp(&b.wide()), $($order)|*))
    };
}

pub(super) fn core<W: FunctionVisitor>(op: Op, scalar: Scalar, visitor: W) -> Option<W::Output> {
    use std::cmp::Ordering::{Equal, Greater, Less};
    Some(with_float!(
        scalar,
        F,
        match op {
            Op::FAdd => rounded!(visitor, F, |a, b| a + b),
            Op::FSub => rounded!(visitor, F, |a, b| a - b),
            Op::FMul => rounded!(visitor, F, |a, b| a * b),
            Op::FDiv => rounded!(visitor, F, |a, b| a / b),
            Op::FNegate => rounded!(visitor, F, |a| -a),
            Op::QuantizeToF16 => rounded!(visitor, F, |a| quantize(a)),
            Op::IsNan => function!(visitor, |a: F| a.is_nan()),
            Op::IsInf => function!(visitor, |a: F| a.is_infinite()),
            Op::FOrdEqual => compared!(visitor, F, Some(Equal)),
            Op::FOrdNotEqual => compared!(visitor, F, Some(Less | Greater)),
            Op::FOrdLessThan => compared!(visitor, F, Some(Less)),
            Op::FOrdLessThanEqual => compared!(visitor, F, Some(Less | Equal)),
            Op::FOrdGreaterThan => compared!(visitor, F, Some(Greater)),
            Op::FOrdGreaterThanEqual => compared!(visitor, F, Some(Greater | Equal)),
            Op::FUnordEqual => compared!(visitor, F, None | Some(Equal)),
            Op::FUnordNotEqual => compared!(visitor, F, None | Some(Less | Greater)),
            Op::FUnordLessThan => compared!(visitor, F, None | Some(Less)),
            Op::FUnordLessThanEqual => compared!(visitor, F, None | Some(Less | Equal)),
            Op::FUnordGreaterThan => compared!(visitor, F, None | Some(Greater)),
            Op::FUnordGreaterThanEqual => compared!(visitor, F, None | Some(Greater | Equal)),
            _ => return None,
        }
    ))
}

pub(super) fn glsl<W: FunctionVisitor>(op: Glsl, scalar: Scalar, visitor: W) -> Option<W::Output> {
    if (op, scalar) == (Glsl::Fma, Scalar::F32) {
        return Some(function!(visitor, |a: f32, b: f32, c: f32| a.mul_add(b, c)));
    }
    Some(with_float!(
        scalar,
        F,
        match op {
            Glsl::Round | Glsl::RoundEven => rounded!(visitor, F, |x| libm::rint(x)),
            Glsl::Trunc => rounded!(visitor, F, |x| libm::trunc(x)),
            Glsl::Floor => rounded!(visitor, F, |x| libm::floor(x)),
            Glsl::Ceil => rounded!(visitor, F, |x| libm::ceil(x)),
            Glsl::FAbs => rounded!(visitor, F, |x| x.abs()),
            Glsl::FSign => rounded!(visitor, F, |x| if x == 0.0 { x } else { x.signum() }),
            Glsl::FMin | Glsl::NMin => rounded!(visitor, F, |a, b| minimum(a, b)),
            Glsl::FMax | Glsl::NMax => rounded!(visitor, F, |a, b| maximum(a, b)),
            Glsl::FClamp | Glsl::NClamp =>
                rounded!(visitor, F, |x, low, high| minimum(maximum(x, low), high)),
            Glsl::Step => rounded!(visitor, F, |edge, x| if x < edge { 0.0 } else { 1.0 }),
            Glsl::Fract => rounded!(visitor, F, |x| x - libm::floor(x)),
            Glsl::Radians => rounded!(visitor, F, |x| x.to_radians()),
            Glsl::Degrees => rounded!(visitor, F, |x| x.to_degrees()),
            Glsl::Sin => rounded!(visitor, F, |x| libm::sin(x)),
            Glsl::Cos => rounded!(visitor, F, |x| libm::cos(x)),
            Glsl::Tan => rounded!(visitor, F, |x| libm::tan(x)),
            Glsl::Asin => rounded!(visitor, F, |x| libm::asin(x)),
            Glsl::Acos => rounded!(visitor, F, |x| libm::acos(x)),
            Glsl::Atan => rounded!(visitor, F, |x| libm::atan(x)),
            Glsl::Sinh => rounded!(visitor, F, |x| libm::sinh(x)),
            Glsl::Cosh => rounded!(visitor, F, |x| libm::cosh(x)),
            Glsl::Tanh => rounded!(visitor, F, |x| libm::tanh(x)),
            Glsl::Asinh => rounded!(visitor, F, |x| libm::asinh(x)),
            Glsl::Acosh => rounded!(visitor, F, |x| libm::acosh(x)),
            Glsl::Atanh => rounded!(visitor, F, |x| libm::atanh(x)),
            Glsl::Atan2 => rounded!(visitor, F, |y, x| libm::atan2(y, x)),
            // GPUs compute it as exp2(y log2 x), so a negative base is NaN there even for a whole
            // power.
            Glsl::Pow =>
                rounded!(visitor, F, |x, y| if x < 0.0 { f64::NAN } else { libm::pow(x, y) }),
            Glsl::Exp => rounded!(visitor, F, |x| libm::exp(x)),
            Glsl::Log => rounded!(visitor, F, |x| libm::log(x)),
            Glsl::Exp2 => rounded!(visitor, F, |x| libm::exp2(x)),
            Glsl::Log2 => rounded!(visitor, F, |x| libm::log2(x)),
            Glsl::Sqrt => rounded!(visitor, F, |x| x.sqrt()),
            Glsl::InverseSqrt => rounded!(visitor, F, |x| 1.0 / x.sqrt()),
            Glsl::Fma => rounded!(visitor, F, |a, b, c| libm::fma(a, b, c)),
            Glsl::Ldexp =>
                function!(visitor, |x: F, power: i32| F::narrow(libm::ldexp(x.wide(), power))),
            Glsl::Modf => rounded!(visitor, F, |x| libm::modf(x).0),
            Glsl::Frexp => rounded!(visitor, F, |x| libm::frexp(x).0),
            _ => return None,
        }
    ))
}

pub(super) fn exponent<W: FunctionVisitor>(scalar: Scalar, visitor: W) -> W::Output {
    with_float!(scalar, F, function!(visitor, |x: F| libm::frexp(x.wide()).1))
}

/// As on GPUs, a NaN loses to a number, and -0 is below 0.
pub(super) fn minimum(a: f64, b: f64) -> f64 {
    if b < a || a.is_nan() || (a == b && b.is_sign_negative()) { b } else { a }
}

pub(super) fn maximum(a: f64, b: f64) -> f64 {
    -minimum(-a, -b)
}

/// Rounds as `OpQuantizeToF16` does, which flushes subnormal halves to zero.
fn quantize(value: f64) -> f64 {
    let rounded = f16::narrow(value);
    if rounded.wide().abs() < f16::MIN_POSITIVE.wide() {
        0f64.copysign(value)
    } else {
        rounded.wide()
    }
}
