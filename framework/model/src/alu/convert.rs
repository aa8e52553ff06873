//! Conversions between scalar types.

use vklab_device::Scalar;

use super::float::Float;
use crate::registers::Alu;

/// Converts a value. The letters of both types count. A float that does not fit an integer saturates.
pub(crate) fn value(from: Scalar, to: Scalar) -> Alu {
    match (from.letter(), to.letter()) {
        // Through a double, these would be rounded twice.
        _ if (from, to) == (Scalar::U64, Scalar::F32) => alu!(|a: u64| a as f32),
        _ if (from, to) == (Scalar::I64, Scalar::F32) => alu!(|a: i64| a as f32),
        ('f', 'f') => with_float!(from, F, with_float!(to, G, alu!(|a: F| G::narrow(a.wide())))),
        ('f', 'u') => with_float!(from, F, with_integers!(to, U, S, alu!(|a: F| a.wide() as U))),
        ('f', _) => with_float!(from, F, with_integers!(to, U, S, alu!(|a: F| a.wide() as S))),
        ('u', 'f') => {
            with_integers!(from, U, S, with_float!(to, F, alu!(|a: U| F::narrow(a as f64))))
        }
        (_, 'f') => {
            with_integers!(from, U, S, with_float!(to, F, alu!(|a: S| F::narrow(a as f64))))
        }
        ('u', _) => with_integers!(from, U, S, with_integers!(to, V, T, alu!(|a: U| a as V))),
        _ => with_integers!(from, U, S, with_integers!(to, V, T, alu!(|a: S| a as T))),
    }
}
