//! Conversions between scalar types.

use vklab_device::Scalar;

use super::FunctionVisitor;
use super::float::Float;

/// Hands `visitor` the conversion between two types. A float that does not fit an integer
/// saturates.
pub(super) fn value<W: FunctionVisitor>(from: Scalar, to: Scalar, visitor: W) -> W::Output {
    match (from.letter(), to.letter()) {
        // Through a double, these would be rounded twice.
        _ if (from, to) == (Scalar::U64, Scalar::F32) => function!(visitor, |a: u64| a as f32),
        _ if (from, to) == (Scalar::I64, Scalar::F32) => function!(visitor, |a: i64| a as f32),
        ('f', 'f') => {
            with_float!(from, F, with_float!(to, G, function!(visitor, |a: F| G::narrow(a.wide()))))
        }
        ('f', 'u') => {
            with_float!(from, F, with_integers!(to, U, S, function!(visitor, |a: F| a.wide() as U)))
        }
        ('f', _) => {
            with_float!(from, F, with_integers!(to, U, S, function!(visitor, |a: F| a.wide() as S)))
        }
        ('u', 'f') => {
            with_integers!(
                from,
                U,
                S,
                with_float!(to, F, function!(visitor, |a: U| F::narrow(a as f64)))
            )
        }
        (_, 'f') => {
            with_integers!(
                from,
                U,
                S,
                with_float!(to, F, function!(visitor, |a: S| F::narrow(a as f64)))
            )
        }
        ('u', _) => {
            with_integers!(from, U, S, with_integers!(to, V, T, function!(visitor, |a: U| a as V)))
        }
        _ => {
            with_integers!(from, U, S, with_integers!(to, V, T, function!(visitor, |a: S| a as T)))
        }
    }
}
