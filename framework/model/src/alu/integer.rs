//! Operations on integers and booleans.

use rspirv::spirv::{GlslStd450Op as Glsl, Op};
use vklab_device::Scalar;

use crate::registers::{Alu, Operands, Registers};

/// The offset of an element that is out of bounds. Adding to it keeps it so.
pub(crate) const OUTSIDE: u32 = u32::MAX;

/// `scalar` is the first operand's type. Shift counts, offsets and bit counts are 32-bit.
pub(crate) fn core(op: Op, scalar: Scalar) -> Option<Alu> {
    Some(with_integers!(
        scalar,
        U,
        S,
        match op {
            Op::IAdd => alu!(|a: U, b: U| a.wrapping_add(b)),
            Op::ISub => alu!(|a: U, b: U| a.wrapping_sub(b)),
            Op::IMul => alu!(|a: U, b: U| a.wrapping_mul(b)),
            Op::SNegate => alu!(|a: U| a.wrapping_neg()),
            Op::UDiv => alu!(|a: U, b: U| a.checked_div(b).unwrap_or(U::MAX)),
            Op::UMod => alu!(|a: U, b: U| a.checked_rem(b).unwrap_or(U::MAX)),
            Op::SDiv => alu!(|a: S, b: S| if b == 0 { -1 } else { a.wrapping_div(b) }),
            Op::SRem => alu!(|a: S, b: S| if b == 0 { -1 } else { a.wrapping_rem(b) }),
            Op::SMod => alu!(|a: S, b: S| match b {
                0 => -1,
                _ if a.wrapping_rem(b) != 0 && (a < 0) != (b < 0) =>
                    a.wrapping_rem(b).wrapping_add(b),
                _ => a.wrapping_rem(b),
            }),
            Op::ShiftLeftLogical => alu!(|a: U, by: u32| a.wrapping_shl(by)),
            Op::ShiftRightLogical => alu!(|a: U, by: u32| a.wrapping_shr(by)),
            Op::ShiftRightArithmetic => alu!(|a: S, by: u32| a.wrapping_shr(by)),
            Op::BitwiseAnd => alu!(|a: U, b: U| a & b),
            Op::BitwiseOr => alu!(|a: U, b: U| a | b),
            Op::BitwiseXor => alu!(|a: U, b: U| a ^ b),
            Op::Not => alu!(|a: U| !a),
            Op::BitReverse => alu!(|a: U| a.reverse_bits()),
            Op::BitCount => alu!(|a: U| a.count_ones()),
            Op::BitFieldUExtract => alu!(|a: U, at: u32, count: u32| {
                a.wrapping_shr(at) & U::MAX.unbounded_shr(U::BITS.saturating_sub(count))
            }),
            Op::BitFieldSExtract => alu!(|a: S, at: u32, count: u32| {
                let spare = U::BITS.saturating_sub(count);
                a.wrapping_shr(at).unbounded_shl(spare).unbounded_shr(spare)
            }),
            Op::IEqual => alu!(|a: U, b: U| a == b),
            Op::INotEqual => alu!(|a: U, b: U| a != b),
            Op::ULessThan => alu!(|a: U, b: U| a < b),
            Op::ULessThanEqual => alu!(|a: U, b: U| a <= b),
            Op::UGreaterThan => alu!(|a: U, b: U| a > b),
            Op::UGreaterThanEqual => alu!(|a: U, b: U| a >= b),
            Op::SLessThan => alu!(|a: S, b: S| a < b),
            Op::SLessThanEqual => alu!(|a: S, b: S| a <= b),
            Op::SGreaterThan => alu!(|a: S, b: S| a > b),
            Op::SGreaterThanEqual => alu!(|a: S, b: S| a >= b),
            _ => return None,
        }
    ))
}

pub(crate) fn logical(op: Op) -> Option<Alu> {
    Some(match op {
        Op::LogicalAnd => alu!(|a: bool, b: bool| a & b),
        Op::LogicalOr => alu!(|a: bool, b: bool| a | b),
        Op::LogicalEqual => alu!(|a: bool, b: bool| a == b),
        Op::LogicalNotEqual => alu!(|a: bool, b: bool| a != b),
        Op::LogicalNot => alu!(|a: bool| !a),
        _ => return None,
    })
}

pub(crate) fn glsl(op: Glsl, scalar: Scalar) -> Option<Alu> {
    Some(with_integers!(
        scalar,
        U,
        S,
        match op {
            Glsl::SAbs => alu!(|a: S| a.wrapping_abs()),
            Glsl::SSign => alu!(|a: S| a.signum()),
            Glsl::UMin => alu!(|a: U, b: U| a.min(b)),
            Glsl::UMax => alu!(|a: U, b: U| a.max(b)),
            Glsl::SMin => alu!(|a: S, b: S| a.min(b)),
            Glsl::SMax => alu!(|a: S, b: S| a.max(b)),
            Glsl::UClamp => alu!(|a: U, low: U, high: U| a.max(low).min(high)),
            Glsl::SClamp => alu!(|a: S, low: S, high: S| a.max(low).min(high)),
            Glsl::FindILsb => alu!(|a: U| if a == 0 { -1 } else { a.trailing_zeros() as S }),
            Glsl::FindUMsb => alu!(|a: U| a.checked_ilog2().map_or(-1, |bit| bit as S)),
            Glsl::FindSMsb => alu!(|a: S| a.max(!a).checked_ilog2().map_or(-1, |bit| bit as S)),
            _ => return None,
        }
    ))
}

/// The second member of the result of an extended operation.
pub(crate) fn overflow(op: Op, scalar: Scalar) -> Alu {
    with_integers!(
        scalar,
        U,
        S,
        match op {
            Op::IAddCarry => alu!(|a: U, b: U| U::from(a.overflowing_add(b).1)),
            Op::ISubBorrow => alu!(|a: U, b: U| U::from(a < b)),
            Op::UMulExtended =>
                alu!(|a: U, b: U| ((u128::from(a) * u128::from(b)) >> U::BITS) as U),
            _ => alu!(|a: S, b: S| ((i128::from(a) * i128::from(b)) >> U::BITS) as S),
        }
    )
}

pub(crate) fn saturating_add(scalar: Scalar, signed: bool) -> Alu {
    with_integers!(
        scalar,
        U,
        S,
        match signed {
            true => alu!(|a: S, b: S| a.saturating_add(b)),
            false => alu!(|a: U, b: U| a.saturating_add(b)),
        }
    )
}

/// The `i32` nearest to an `i64`.
pub(crate) fn saturate() -> Alu {
    alu!(|a: i64| a.clamp(i32::MIN.into(), i32::MAX.into()) as i32)
}

/// The mask of `count` bits from `at`.
pub(crate) fn bit_field(scalar: Scalar) -> Alu {
    with_integers!(
        scalar,
        U,
        S,
        alu!(|at: u32, count: u32| U::MAX
            .unbounded_shr(U::BITS.saturating_sub(count))
            .wrapping_shl(at))
    )
}

/// The bits of the second value where the mask has ones, and else of the first.
pub(crate) fn bit_select(scalar: Scalar) -> Alu {
    with_integers!(
        scalar,
        U,
        S,
        alu!(|base: U, inserted: U, mask: U| base & !mask | inserted & mask)
    )
}

/// Chooses between values of any type.
pub(crate) fn select(scalar: Scalar) -> Alu {
    match scalar.size() {
        8 => alu!(|condition: bool, a: u64, b: u64| if condition { a } else { b }),
        _ => alu!(|condition: bool, a: u32, b: u32| if condition { a } else { b }),
    }
}

/// An index of any integer type as 32 bits. One that is negative or larger stays out of bounds.
pub(crate) fn narrow_index(scalar: Scalar) -> Alu {
    with_integers!(
        scalar,
        U,
        S,
        match scalar.letter() {
            'i' => alu!(|index: S| u32::try_from(i128::from(index)).unwrap_or(OUTSIDE)),
            _ => alu!(|index: U| u32::try_from(u128::from(index)).unwrap_or(OUTSIDE)),
        }
    )
}

/// `offset + index × stride`. The immediates are the stride and the number of elements.
pub(crate) fn element(registers: &mut Registers, operands: &Operands) {
    let [stride, length] = operands.immediates;
    registers.apply(operands, move |offset: u32, index: u32, (): ()| {
        // With no branch, this becomes vector code.
        let sum = offset.wrapping_add(index.wrapping_mul(stride));
        sum | u32::from((index >= length) | (sum < offset)).wrapping_neg()
    });
}
