//! Operations on floats. Each is computed in double precision and rounded once, which for the four
//! basic operations and the square root gives exactly the narrower type's IEEE result. Nothing is
//! fused but an explicit `fma`, and the `libm` crate makes the rest the same on every host.

use half::f16;
use rspirv::spirv::{GlslStd450Op as Glsl, Op};
use vklab_device::Scalar;

use crate::registers::{Alu, Lane};

pub(super) trait Float: Lane {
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

/// A float result from a function of doubles.
macro_rules! rounded {
    ($F:ty, |$($x:ident),*| $body:expr) => {
        alu!(|$($x: $F),*| {
            $(let $x = $x.wide();)*
            <$F>::narrow($body)
        })
    };
}

macro_rules! compared {
    ($F:ty, $($order:pat_param)|*) => {
        alu!(|a: $F, b: $F| matches!(a.wide().partial_cmp(&b.wide()), $($order)|*))
    };
}

/// The operation and its FLOPs.
pub(crate) fn core(op: Op, scalar: Scalar) -> Option<(Alu, u32)> {
    use std::cmp::Ordering::{Equal, Greater, Less};
    Some(with_float!(
        scalar,
        F,
        match op {
            Op::FAdd => (rounded!(F, |a, b| a + b), 1),
            Op::FSub => (rounded!(F, |a, b| a - b), 1),
            Op::FMul => (rounded!(F, |a, b| a * b), 1),
            Op::FDiv => (rounded!(F, |a, b| a / b), 1),
            Op::FNegate => (rounded!(F, |a| -a), 0),
            Op::QuantizeToF16 => (rounded!(F, |a| quantize(a)), 0),
            Op::IsNan => (alu!(|a: F| a.is_nan()), 0),
            Op::IsInf => (alu!(|a: F| a.is_infinite()), 0),
            Op::FOrdEqual => (compared!(F, Some(Equal)), 0),
            Op::FOrdNotEqual => (compared!(F, Some(Less | Greater)), 0),
            Op::FOrdLessThan => (compared!(F, Some(Less)), 0),
            Op::FOrdLessThanEqual => (compared!(F, Some(Less | Equal)), 0),
            Op::FOrdGreaterThan => (compared!(F, Some(Greater)), 0),
            Op::FOrdGreaterThanEqual => (compared!(F, Some(Greater | Equal)), 0),
            Op::FUnordEqual => (compared!(F, None | Some(Equal)), 0),
            Op::FUnordNotEqual => (compared!(F, None | Some(Less | Greater)), 0),
            Op::FUnordLessThan => (compared!(F, None | Some(Less)), 0),
            Op::FUnordLessThanEqual => (compared!(F, None | Some(Less | Equal)), 0),
            Op::FUnordGreaterThan => (compared!(F, None | Some(Greater)), 0),
            Op::FUnordGreaterThanEqual => (compared!(F, None | Some(Greater | Equal)), 0),
            _ => return None,
        }
    ))
}

/// The operation and its FLOPs.
pub(crate) fn glsl(op: Glsl, scalar: Scalar) -> Option<(Alu, u32)> {
    if (op, scalar) == (Glsl::Fma, Scalar::F32) {
        return Some((alu!(|a: f32, b: f32, c: f32| a.mul_add(b, c)), 2));
    }
    Some(with_float!(
        scalar,
        F,
        match op {
            Glsl::Round | Glsl::RoundEven => (rounded!(F, |x| libm::rint(x)), 0),
            Glsl::Trunc => (rounded!(F, |x| libm::trunc(x)), 0),
            Glsl::Floor => (rounded!(F, |x| libm::floor(x)), 0),
            Glsl::Ceil => (rounded!(F, |x| libm::ceil(x)), 0),
            Glsl::FAbs => (rounded!(F, |x| x.abs()), 0),
            Glsl::FSign => (rounded!(F, |x| if x == 0.0 { x } else { x.signum() }), 0),
            Glsl::FMin | Glsl::NMin => (rounded!(F, |a, b| minimum(a, b)), 0),
            Glsl::FMax | Glsl::NMax => (rounded!(F, |a, b| maximum(a, b)), 0),
            Glsl::FClamp | Glsl::NClamp =>
                (rounded!(F, |x, low, high| minimum(maximum(x, low), high)), 0),
            Glsl::Step => (rounded!(F, |edge, x| if x < edge { 0.0 } else { 1.0 }), 0),
            Glsl::Fract => (rounded!(F, |x| x - libm::floor(x)), 1),
            Glsl::Radians => (rounded!(F, |x| x.to_radians()), 1),
            Glsl::Degrees => (rounded!(F, |x| x.to_degrees()), 1),
            Glsl::Sin => (rounded!(F, |x| libm::sin(x)), 1),
            Glsl::Cos => (rounded!(F, |x| libm::cos(x)), 1),
            Glsl::Tan => (rounded!(F, |x| libm::tan(x)), 1),
            Glsl::Asin => (rounded!(F, |x| libm::asin(x)), 1),
            Glsl::Acos => (rounded!(F, |x| libm::acos(x)), 1),
            Glsl::Atan => (rounded!(F, |x| libm::atan(x)), 1),
            Glsl::Sinh => (rounded!(F, |x| libm::sinh(x)), 1),
            Glsl::Cosh => (rounded!(F, |x| libm::cosh(x)), 1),
            Glsl::Tanh => (rounded!(F, |x| libm::tanh(x)), 1),
            Glsl::Asinh => (rounded!(F, |x| libm::asinh(x)), 1),
            Glsl::Acosh => (rounded!(F, |x| libm::acosh(x)), 1),
            Glsl::Atanh => (rounded!(F, |x| libm::atanh(x)), 1),
            Glsl::Atan2 => (rounded!(F, |y, x| libm::atan2(y, x)), 1),
            // GPUs compute it as exp2(y log2 x), so a negative base is NaN there even for a whole power.
            Glsl::Pow => (rounded!(F, |x, y| if x < 0.0 { f64::NAN } else { libm::pow(x, y) }), 1),
            Glsl::Exp => (rounded!(F, |x| libm::exp(x)), 1),
            Glsl::Log => (rounded!(F, |x| libm::log(x)), 1),
            Glsl::Exp2 => (rounded!(F, |x| libm::exp2(x)), 1),
            Glsl::Log2 => (rounded!(F, |x| libm::log2(x)), 1),
            Glsl::Sqrt => (rounded!(F, |x| x.sqrt()), 1),
            Glsl::InverseSqrt => (rounded!(F, |x| 1.0 / x.sqrt()), 1),
            Glsl::Fma => (rounded!(F, |a, b, c| libm::fma(a, b, c)), 2),
            Glsl::Ldexp => (alu!(|x: F, power: i32| F::narrow(libm::ldexp(x.wide(), power))), 1),
            // Of these two, only the first result.
            Glsl::Modf => (rounded!(F, |x| libm::modf(x).0), 1),
            Glsl::Frexp => (rounded!(F, |x| libm::frexp(x).0), 0),
            _ => return None,
        }
    ))
}

/// The second result of `frexp`, as an `i32`.
pub(crate) fn exponent(scalar: Scalar) -> Alu {
    with_float!(scalar, F, alu!(|x: F| libm::frexp(x.wide()).1))
}

/// As on GPUs, a NaN loses to a number, and -0 is below 0.
pub(super) fn minimum(a: f64, b: f64) -> f64 {
    if b < a || a.is_nan() || (a == b && b.is_sign_negative()) { b } else { a }
}

pub(super) fn maximum(a: f64, b: f64) -> f64 {
    -minimum(-a, -b)
}

fn quantize(value: f64) -> f64 {
    let rounded = f16::narrow(value);
    if rounded.wide().abs() < f16::MIN_POSITIVE.wide() {
        0f64.copysign(value)
    } else {
        rounded.wide()
    }
}
