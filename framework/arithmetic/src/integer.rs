//! Operations on integers and booleans.

use rspirv::spirv::{GlslStd450Op as Glsl, Op};
use vklab_device::Scalar;

use super::UseFunction;

/// The offset of an element that is out of bounds. Adding to it keeps it so.
pub const OUTSIDE: u32 = u32::MAX;

pub(super) fn core<W: UseFunction>(op: Op, scalar: Scalar, user: W) -> Option<W::Output> {
    Some(with_integers!(
        scalar,
        U,
        S,
        match op {
            Op::IAdd => function!(user, |a: U, b: U| a.wrapping_add(b)),
            Op::ISub => function!(user, |a: U, b: U| a.wrapping_sub(b)),
            Op::IMul => function!(user, |a: U, b: U| a.wrapping_mul(b)),
            Op::SNegate => function!(user, |a: U| a.wrapping_neg()),
            Op::UDiv => function!(user, |a: U, b: U| a.checked_div(b).unwrap_or(U::MAX)),
            Op::UMod => function!(user, |a: U, b: U| a.checked_rem(b).unwrap_or(U::MAX)),
            Op::SDiv => function!(user, |a: S, b: S| if b == 0 { -1 } else { a.wrapping_div(b) }),
            Op::SRem => function!(user, |a: S, b: S| if b == 0 { -1 } else { a.wrapping_rem(b) }),
            Op::SMod => function!(user, |a: S, b: S| match b {
                0 => -1,
                _ if a.wrapping_rem(b) != 0 && (a < 0) != (b < 0) =>
                    a.wrapping_rem(b).wrapping_add(b),
                _ => a.wrapping_rem(b),
            }),
            Op::ShiftLeftLogical => function!(user, |a: U, by: u32| a.wrapping_shl(by)),
            Op::ShiftRightLogical => function!(user, |a: U, by: u32| a.wrapping_shr(by)),
            Op::ShiftRightArithmetic => function!(user, |a: S, by: u32| a.wrapping_shr(by)),
            Op::BitwiseAnd => function!(user, |a: U, b: U| a & b),
            Op::BitwiseOr => function!(user, |a: U, b: U| a | b),
            Op::BitwiseXor => function!(user, |a: U, b: U| a ^ b),
            Op::Not => function!(user, |a: U| !a),
            Op::BitReverse => function!(user, |a: U| a.reverse_bits()),
            Op::BitCount => function!(user, |a: U| a.count_ones()),
            Op::BitFieldUExtract => function!(user, |a: U, at: u32, count: u32| {
                a.wrapping_shr(at) & U::MAX.unbounded_shr(U::BITS.saturating_sub(count))
            }),
            Op::BitFieldSExtract => function!(user, |a: S, at: u32, count: u32| {
                let spare = U::BITS.saturating_sub(count);
                a.wrapping_shr(at).unbounded_shl(spare).unbounded_shr(spare)
            }),
            Op::IEqual => function!(user, |a: U, b: U| a == b),
            Op::INotEqual => function!(user, |a: U, b: U| a != b),
            Op::ULessThan => function!(user, |a: U, b: U| a < b),
            Op::ULessThanEqual => function!(user, |a: U, b: U| a <= b),
            Op::UGreaterThan => function!(user, |a: U, b: U| a > b),
            Op::UGreaterThanEqual => function!(user, |a: U, b: U| a >= b),
            Op::SLessThan => function!(user, |a: S, b: S| a < b),
            Op::SLessThanEqual => function!(user, |a: S, b: S| a <= b),
            Op::SGreaterThan => function!(user, |a: S, b: S| a > b),
            Op::SGreaterThanEqual => function!(user, |a: S, b: S| a >= b),
            _ => return logical(op, user),
        }
    ))
}

fn logical<W: UseFunction>(op: Op, user: W) -> Option<W::Output> {
    Some(match op {
        Op::LogicalAnd => function!(user, |a: bool, b: bool| a & b),
        Op::LogicalOr => function!(user, |a: bool, b: bool| a | b),
        Op::LogicalEqual => function!(user, |a: bool, b: bool| a == b),
        Op::LogicalNotEqual => function!(user, |a: bool, b: bool| a != b),
        Op::LogicalNot => function!(user, |a: bool| !a),
        _ => return None,
    })
}

pub(super) fn glsl<W: UseFunction>(op: Glsl, scalar: Scalar, user: W) -> Option<W::Output> {
    Some(with_integers!(
        scalar,
        U,
        S,
        match op {
            Glsl::SAbs => function!(user, |a: S| a.wrapping_abs()),
            Glsl::SSign => function!(user, |a: S| a.signum()),
            Glsl::UMin => function!(user, |a: U, b: U| a.min(b)),
            Glsl::UMax => function!(user, |a: U, b: U| a.max(b)),
            Glsl::SMin => function!(user, |a: S, b: S| a.min(b)),
            Glsl::SMax => function!(user, |a: S, b: S| a.max(b)),
            Glsl::UClamp => function!(user, |a: U, low: U, high: U| a.max(low).min(high)),
            Glsl::SClamp => function!(user, |a: S, low: S, high: S| a.max(low).min(high)),
            Glsl::FindILsb =>
                function!(user, |a: U| if a == 0 { -1 } else { a.trailing_zeros() as S }),
            Glsl::FindUMsb => function!(user, |a: U| a.checked_ilog2().map_or(-1, |bit| bit as S)),
            Glsl::FindSMsb =>
                function!(user, |a: S| a.max(!a).checked_ilog2().map_or(-1, |bit| bit as S)),
            _ => return None,
        }
    ))
}

pub(super) fn overflow<W: UseFunction>(op: Op, scalar: Scalar, user: W) -> W::Output {
    with_integers!(
        scalar,
        U,
        S,
        match op {
            Op::IAddCarry => function!(user, |a: U, b: U| U::from(a.overflowing_add(b).1)),
            Op::ISubBorrow => function!(user, |a: U, b: U| U::from(a < b)),
            Op::UMulExtended =>
                function!(user, |a: U, b: U| ((u128::from(a) * u128::from(b)) >> U::BITS) as U),
            _ => function!(user, |a: S, b: S| ((i128::from(a) * i128::from(b)) >> U::BITS) as S),
        }
    )
}

pub(super) fn saturating_add<W: UseFunction>(scalar: Scalar, user: W) -> W::Output {
    with_integers!(
        scalar,
        U,
        S,
        match scalar.letter() {
            'i' => function!(user, |a: S, b: S| a.saturating_add(b)),
            _ => function!(user, |a: U, b: U| a.saturating_add(b)),
        }
    )
}

pub(super) fn saturate<W: UseFunction>(user: W) -> W::Output {
    function!(user, |a: i64| a.clamp(i32::MIN.into(), i32::MAX.into()) as i32)
}

pub(super) fn field_mask<W: UseFunction>(scalar: Scalar, user: W) -> W::Output {
    with_integers!(
        scalar,
        U,
        S,
        function!(user, |at: u32, count: u32| U::MAX
            .unbounded_shr(U::BITS.saturating_sub(count))
            .wrapping_shl(at))
    )
}

pub(super) fn bit_select<W: UseFunction>(scalar: Scalar, user: W) -> W::Output {
    with_integers!(
        scalar,
        U,
        S,
        function!(user, |base: U, inserted: U, mask: U| base & !mask | inserted & mask)
    )
}

pub(super) fn select<W: UseFunction>(scalar: Scalar, user: W) -> W::Output {
    match scalar.size() {
        8 => function!(user, |condition: bool, a: u64, b: u64| if condition { a } else { b }),
        _ => function!(user, |condition: bool, a: u32, b: u32| if condition { a } else { b }),
    }
}

pub(super) fn narrow_index<W: UseFunction>(scalar: Scalar, user: W) -> W::Output {
    with_integers!(
        scalar,
        U,
        S,
        match scalar.letter() {
            'i' => function!(user, |index: S| u32::try_from(i128::from(index)).unwrap_or(OUTSIDE)),
            _ => function!(user, |index: U| u32::try_from(u128::from(index)).unwrap_or(OUTSIDE)),
        }
    )
}

pub(super) fn element<W: UseFunction>(stride: u32, length: u32, user: W) -> W::Output {
    function!(user, |offset: u32, index: u32| {
        // With no branch, this becomes vector code.
        let sum = offset.wrapping_add(index.wrapping_mul(stride));
        sum | u32::from((index >= length) | (sum < offset)).wrapping_neg()
    })
}
