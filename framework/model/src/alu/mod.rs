//! What each arithmetic operation computes, for each type.
//!
//! Where SPIR-V leaves a result undefined, as for a division by zero, it is still the same on
//! every host.

/// An [`Alu`](crate::registers::Alu) from a function of one to three lanes' values.
macro_rules! alu {
    (|$a:ident: $A:ty| $body:expr) => {
        alu!(|$a: $A, _b: ()| $body)
    };
    (|$a:ident: $A:ty, $b:ident: $B:ty| $body:expr) => {
        alu!(|$a: $A, $b: $B, _c: ()| $body)
    };
    (|$a:ident: $A:ty, $b:ident: $B:ty, $c:ident: $C:ty| $body:expr) => {
        (|registers: &mut $crate::registers::Registers, operands: &$crate::registers::Operands| {
            registers.apply(operands, |$a: $A, $b: $B, $c: $C| $body)
        }) as $crate::registers::Alu
    };
}

/// Evaluates the body with `$U` and `$S` as the unsigned and signed integers of a scalar's size.
macro_rules! with_integers {
    ($scalar:expr, $U:ident, $S:ident, $body:expr) => {
        with_integers!(@ $scalar, $U, $S, $body, 1: u8 i8, 2: u16 i16, 4: u32 i32, _: u64 i64)
    };
    (@ $scalar:expr, $U:ident, $S:ident, $body:expr, $($size:tt: $unsigned:ident $signed:ident),*) => {
        match $scalar.size() {$(
            // A cast that one size does not need is needed by another.
            #[allow(dead_code, clippy::unnecessary_cast)]
            $size => {
                type $U = $unsigned;
                type $S = $signed;
                $body
            }
        )*}
    };
}

/// Evaluates the body with `$F` as the float of a scalar's size.
macro_rules! with_float {
    ($scalar:expr, $F:ident, $body:expr) => {
        match $scalar.size() {
            2 => {
                type $F = half::f16;
                $body
            }
            4 => {
                type $F = f32;
                $body
            }
            _ => {
                type $F = f64;
                $body
            }
        }
    };
}

pub(crate) mod combine;
pub(crate) mod convert;
pub(crate) mod float;
pub(crate) mod integer;
