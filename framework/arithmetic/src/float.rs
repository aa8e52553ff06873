//! Operations on floats. Each is computed in double precision and rounded once, which for the four
//! basic operations and the square root gives exactly the narrower type's IEEE result. Nothing is
//! fused but an explicit `fma`, and the `libm` crate makes the rest the same on every host.

use half::f16;
use rspirv::spirv::{GlslStd450Op as Glsl, Op};
use vklab_device::Scalar;

use super::{Bits, UseFunction};

pub(super) trait Float: Bits {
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
    ($user:ident, $F:ty, |$($x:ident),*| $body:expr) => {
        function!($user, |$($x: $F),*| {
            $(let $x = $x.wide();)*
            <$F>::narrow($body)
        })
    };
}

macro_rules! compared {
    ($user:ident, $F:ty, $($order:pat_param)|*) => {
        function!($user, |a: $F, b: $F| matches!(a.wide().partial_cmp(&b.wide()), $($order)|*))
    };
}

pub(super) fn core<W: UseFunction>(op: Op, scalar: Scalar, user: W) -> Option<W::Output> {
    use std::cmp::Ordering::{Equal, Greater, Less};
    Some(with_float!(
        scalar,
        F,
        match op {
            Op::FAdd => rounded!(user, F, |a, b| a + b),
            Op::FSub => rounded!(user, F, |a, b| a - b),
            Op::FMul => rounded!(user, F, |a, b| a * b),
            Op::FDiv => rounded!(user, F, |a, b| a / b),
            Op::FNegate => rounded!(user, F, |a| -a),
            Op::QuantizeToF16 => rounded!(user, F, |a| quantize(a)),
            Op::IsNan => function!(user, |a: F| a.is_nan()),
            Op::IsInf => function!(user, |a: F| a.is_infinite()),
            Op::FOrdEqual => compared!(user, F, Some(Equal)),
            Op::FOrdNotEqual => compared!(user, F, Some(Less | Greater)),
            Op::FOrdLessThan => compared!(user, F, Some(Less)),
            Op::FOrdLessThanEqual => compared!(user, F, Some(Less | Equal)),
            Op::FOrdGreaterThan => compared!(user, F, Some(Greater)),
            Op::FOrdGreaterThanEqual => compared!(user, F, Some(Greater | Equal)),
            Op::FUnordEqual => compared!(user, F, None | Some(Equal)),
            Op::FUnordNotEqual => compared!(user, F, None | Some(Less | Greater)),
            Op::FUnordLessThan => compared!(user, F, None | Some(Less)),
            Op::FUnordLessThanEqual => compared!(user, F, None | Some(Less | Equal)),
            Op::FUnordGreaterThan => compared!(user, F, None | Some(Greater)),
            Op::FUnordGreaterThanEqual => compared!(user, F, None | Some(Greater | Equal)),
            _ => return None,
        }
    ))
}

pub(super) fn glsl<W: UseFunction>(op: Glsl, scalar: Scalar, user: W) -> Option<W::Output> {
    if (op, scalar) == (Glsl::Fma, Scalar::F32) {
        return Some(function!(user, |a: f32, b: f32, c: f32| a.mul_add(b, c)));
    }
    Some(with_float!(
        scalar,
        F,
        match op {
            Glsl::Round | Glsl::RoundEven => rounded!(user, F, |x| libm::rint(x)),
            Glsl::Trunc => rounded!(user, F, |x| libm::trunc(x)),
            Glsl::Floor => rounded!(user, F, |x| libm::floor(x)),
            Glsl::Ceil => rounded!(user, F, |x| libm::ceil(x)),
            Glsl::FAbs => rounded!(user, F, |x| x.abs()),
            Glsl::FSign => rounded!(user, F, |x| if x == 0.0 { x } else { x.signum() }),
            Glsl::FMin | Glsl::NMin => rounded!(user, F, |a, b| minimum(a, b)),
            Glsl::FMax | Glsl::NMax => rounded!(user, F, |a, b| maximum(a, b)),
            Glsl::FClamp | Glsl::NClamp =>
                rounded!(user, F, |x, low, high| minimum(maximum(x, low), high)),
            Glsl::Step => rounded!(user, F, |edge, x| if x < edge { 0.0 } else { 1.0 }),
            Glsl::Fract => rounded!(user, F, |x| x - libm::floor(x)),
            Glsl::Radians => rounded!(user, F, |x| x.to_radians()),
            Glsl::Degrees => rounded!(user, F, |x| x.to_degrees()),
            Glsl::Sin => rounded!(user, F, |x| libm::sin(x)),
            Glsl::Cos => rounded!(user, F, |x| libm::cos(x)),
            Glsl::Tan => rounded!(user, F, |x| libm::tan(x)),
            Glsl::Asin => rounded!(user, F, |x| libm::asin(x)),
            Glsl::Acos => rounded!(user, F, |x| libm::acos(x)),
            Glsl::Atan => rounded!(user, F, |x| libm::atan(x)),
            Glsl::Sinh => rounded!(user, F, |x| libm::sinh(x)),
            Glsl::Cosh => rounded!(user, F, |x| libm::cosh(x)),
            Glsl::Tanh => rounded!(user, F, |x| libm::tanh(x)),
            Glsl::Asinh => rounded!(user, F, |x| libm::asinh(x)),
            Glsl::Acosh => rounded!(user, F, |x| libm::acosh(x)),
            Glsl::Atanh => rounded!(user, F, |x| libm::atanh(x)),
            Glsl::Atan2 => rounded!(user, F, |y, x| libm::atan2(y, x)),
            // GPUs compute it as exp2(y log2 x), so a negative base is NaN there even for a whole power.
            Glsl::Pow => rounded!(user, F, |x, y| if x < 0.0 { f64::NAN } else { libm::pow(x, y) }),
            Glsl::Exp => rounded!(user, F, |x| libm::exp(x)),
            Glsl::Log => rounded!(user, F, |x| libm::log(x)),
            Glsl::Exp2 => rounded!(user, F, |x| libm::exp2(x)),
            Glsl::Log2 => rounded!(user, F, |x| libm::log2(x)),
            Glsl::Sqrt => rounded!(user, F, |x| x.sqrt()),
            Glsl::InverseSqrt => rounded!(user, F, |x| 1.0 / x.sqrt()),
            Glsl::Fma => rounded!(user, F, |a, b, c| libm::fma(a, b, c)),
            Glsl::Ldexp =>
                function!(user, |x: F, power: i32| F::narrow(libm::ldexp(x.wide(), power))),
            Glsl::Modf => rounded!(user, F, |x| libm::modf(x).0),
            Glsl::Frexp => rounded!(user, F, |x| libm::frexp(x).0),
            _ => return None,
        }
    ))
}

pub(super) fn exponent<W: UseFunction>(scalar: Scalar, user: W) -> W::Output {
    with_float!(scalar, F, function!(user, |x: F| libm::frexp(x.wide()).1))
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
