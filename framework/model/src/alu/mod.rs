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

#[cfg(test)]
mod tests {
    use rspirv::spirv::{GlslStd450Op as Glsl, Op};
    use vklab_device::Scalar;

    use super::{float, integer};
    use crate::registers::{MAX_LANES, Operands, Registers, Vectors};

    #[test]
    fn vector_instructions_give_the_bits_of_scalar_code() {
        let floats = [0.0, -0.0, 1.0, -2.5, 1e-40, 3e38, f32::INFINITY, f32::NAN, 1.000_000_1, 0.1];
        let edges = [floats.map(f32::to_bits), [1, 2, 31, 32, 33, !0, !0 >> 1, !1, 7, 0xffc0_0001]]
            .concat();
        let mut operations = Vec::new();
        for op in (0..400).filter_map(Op::from_u32) {
            operations.extend(float::core(op, Scalar::F32).map(|it| (format!("{op:?}"), it.0)));
            operations.extend(integer::core(op, Scalar::U32).map(|it| (format!("{op:?}"), it)));
        }
        for op in (0..100).filter_map(Glsl::from_u32) {
            operations.extend(float::glsl(op, Scalar::F32).map(|it| (format!("{op:?}"), it.0)));
            operations.extend(integer::glsl(op, Scalar::U32).map(|it| (format!("{op:?}"), it)));
        }
        assert!(operations.len() > 90);

        let mut registers = Registers::default();
        registers.grow(4);
        let mut registers = registers.for_wave(MAX_LANES);
        let operands = Operands { result: 3, sources: [0, 1, 2], ..Operands::default() };
        for first in (0..edges.len().pow(3)).step_by(MAX_LANES) {
            for reg in 0..3 {
                let pick = |lane| edges[(first + lane) / edges.len().pow(reg) % edges.len()];
                *registers.overwrite(reg) = std::array::from_fn(pick);
            }
            for (name, alu) in &operations {
                let [scalar, vector] = [Vectors::Scalar, Vectors::new()].map(|vectors| {
                    registers.vectors = vectors;
                    alu(&mut registers, &operands);
                    *registers.row(3)
                });
                assert_eq!(scalar, vector, "{name}");
            }
        }
    }
}
