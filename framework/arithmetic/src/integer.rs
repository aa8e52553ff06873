//! Operations on integers and booleans.

use rspirv::spirv::{GlslStd450Op as Glsl, Op};
use vklab_device::Scalar;

use super::FunctionVisitor;

/// The offset that stands for an element that is out of bounds. Further indexing keeps it so.
pub const OUT_OF_BOUNDS: u32 = u32::MAX;

pub(super) fn core<W: FunctionVisitor>(op: Op, scalar: Scalar, visitor: W) -> Option<W::Output> {
    Some(with_integers!(
        scalar,
        U,
        S,
        match op {
            Op::IAdd => function!(visitor, |a: U, b: U| a.wrapping_add(b)),
            Op::ISub => function!(visitor, |a: U, b: U| a.wrapping_sub(b)),
            Op::IMul => function!(visitor, |a: U, b: U| a.wrapping_mul(b)),
            Op::SNegate => function!(visitor, |a: U| a.wrapping_neg()),
            Op::UDiv => function!(visitor, |a: U, b: U| a.checked_div(b).unwrap_or(U::MAX)),
            Op::UMod => function!(visitor, |a: U, b: U| a.checked_rem(b).unwrap_or(U::MAX)),
            Op::SDiv =>
                function!(visitor, |a: S, b: S| if b == 0 { -1 } else { a.wrapping_div(b) }),
            Op::SRem =>
                function!(visitor, |a: S, b: S| if b == 0 { -1 } else { a.wrapping_rem(b) }),
            Op::SMod => function!(visitor, |a: S, b: S| match b {
                0 => -1,
                _ if a.wrapping_rem(b) != 0 && (a < 0) != (b < 0) =>
                    a.wrapping_rem(b).wrapping_add(b),
                _ => a.wrapping_rem(b),
            }),
            Op::ShiftLeftLogical => function!(visitor, |a: U, by: u32| a.wrapping_shl(by)),
            Op::ShiftRightLogical => function!(visitor, |a: U, by: u32| a.wrapping_shr(by)),
            Op::ShiftRightArithmetic => function!(visitor, |a: S, by: u32| a.wrapping_shr(by)),
            Op::BitwiseAnd => function!(visitor, |a: U, b: U| a & b),
            Op::BitwiseOr => function!(visitor, |a: U, b: U| a | b),
            Op::BitwiseXor => function!(visitor, |a: U, b: U| a ^ b),
            Op::Not => function!(visitor, |a: U| !a),
            Op::BitReverse => function!(visitor, |a: U| a.reverse_bits()),
            Op::BitCount => function!(visitor, |a: U| a.count_ones()),
            Op::BitFieldUExtract => function!(visitor, |a: U, at: u32, count: u32| {
                a.wrapping_shr(at) & U::MAX.unbounded_shr(U::BITS.saturating_sub(count))
            }),
            Op::BitFieldSExtract => function!(visitor, |a: S, at: u32, count: u32| {
                let spare = U::BITS.saturating_sub(count);
                a.wrapping_shr(at).unbounded_shl(spare).unbounded_shr(spare)
            }),
            Op::IEqual => function!(visitor, |a: U, b: U| a == b),
            Op::INotEqual => function!(visitor, |a: U, b: U| a != b),
            Op::ULessThan => function!(visitor, |a: U, b: U| a < b),
            Op::ULessThanEqual => function!(visitor, |a: U, b: U| a <= b),
            Op::UGreaterThan => function!(visitor, |a: U, b: U| a > b),
            Op::UGreaterThanEqual => function!(visitor, |a: U, b: U| a >= b),
            Op::SLessThan => function!(visitor, |a: S, b: S| a < b),
            Op::SLessThanEqual => function!(visitor, |a: S, b: S| a <= b),
            Op::SGreaterThan => function!(visitor, |a: S, b: S| a > b),
            Op::SGreaterThanEqual => function!(visitor, |a: S, b: S| a >= b),
            _ => return logical(op, visitor),
        }
    ))
}

fn logical<W: FunctionVisitor>(op: Op, visitor: W) -> Option<W::Output> {
    Some(match op {
        Op::LogicalAnd => function!(visitor, |a: bool, b: bool| a & b),
        Op::LogicalOr => function!(visitor, |a: bool, b: bool| a | b),
        Op::LogicalEqual => function!(visitor, |a: bool, b: bool| a == b),
        Op::LogicalNotEqual => function!(visitor, |a: bool, b: bool| a != b),
        Op::LogicalNot => function!(visitor, |a: bool| !a),
        _ => return None,
    })
}

pub(super) fn glsl<W: FunctionVisitor>(op: Glsl, scalar: Scalar, visitor: W) -> Option<W::Output> {
    Some(with_integers!(
        scalar,
        U,
        S,
        match op {
            Glsl::SAbs => function!(visitor, |a: S| a.wrapping_abs()),
            Glsl::SSign => function!(visitor, |a: S| a.signum()),
            Glsl::UMin => function!(visitor, |a: U, b: U| a.min(b)),
            Glsl::UMax => function!(visitor, |a: U, b: U| a.max(b)),
            Glsl::SMin => function!(visitor, |a: S, b: S| a.min(b)),
            Glsl::SMax => function!(visitor, |a: S, b: S| a.max(b)),
            Glsl::UClamp => function!(visitor, |a: U, low: U, high: U| a.max(low).min(high)),
            Glsl::SClamp => function!(visitor, |a: S, low: S, high: S| a.max(low).min(high)),
            Glsl::FindILsb =>
                function!(visitor, |a: U| if a == 0 { -1 } else { a.trailing_zeros() as S }),
            Glsl::FindUMsb =>
                function!(visitor, |a: U| a.checked_ilog2().map_or(-1, |bit| bit as S)),
            Glsl::FindSMsb =>
                function!(visitor, |a: S| a.max(!a).checked_ilog2().map_or(-1, |bit| bit as S)),
            _ => return None,
        }
    ))
}

pub(super) fn overflow<W: FunctionVisitor>(op: Op, scalar: Scalar, visitor: W) -> W::Output {
    with_integers!(
        scalar,
        U,
        S,
        match op {
            Op::IAddCarry => function!(visitor, |a: U, b: U| U::from(a.overflowing_add(b).1)),
            Op::ISubBorrow => function!(visitor, |a: U, b: U| U::from(a < b)),
            Op::UMulExtended =>
                function!(visitor, |a: U, b: U| ((u128::from(a) * u128::from(b)) >> U::BITS) as U),
            _ => function!(visitor, |a: S, b: S| ((i128::from(a) * i128::from(b)) >> U::BITS) as S),
        }
    )
}

pub(super) fn saturating_add<W: FunctionVisitor>(scalar: Scalar, visitor: W) -> W::Output {
    with_integers!(
        scalar,
        U,
        S,
        match scalar.letter() {
            'i' => function!(visitor, |a: S, b: S| a.saturating_add(b)),
            _ => function!(visitor, |a: U, b: U| a.saturating_add(b)),
        }
    )
}

pub(super) fn saturate<W: FunctionVisitor>(visitor: W) -> W::Output {
    function!(visitor, |a: i64| a.clamp(i32::MIN.into(), i32::MAX.into()) as i32)
}

pub(super) fn field_mask<W: FunctionVisitor>(scalar: Scalar, visitor: W) -> W::Output {
    with_integers!(
        scalar,
        U,
        S,
        function!(visitor, |at: u32, count: u32| U::MAX
            .unbounded_shr(U::BITS.saturating_sub(count))
            .wrapping_shl(at))
    )
}

pub(super) fn bit_select<W: FunctionVisitor>(scalar: Scalar, visitor: W) -> W::Output {
    with_integers!(
        scalar,
        U,
        S,
        function!(visitor, |base: U, inserted: U, mask: U| base & !mask | inserted & mask)
    )
}

pub(super) fn select<W: FunctionVisitor>(scalar: Scalar, visitor: W) -> W::Output {
    match scalar.size() {
        8 => function!(visitor, |condition: bool, a: u64, b: u64| if condition { a } else { b }),
        _ => function!(visitor, |condition: bool, a: u32, b: u32| if condition { a } else { b }),
    }
}

pub(super) fn narrow_index<W: FunctionVisitor>(scalar: Scalar, visitor: W) -> W::Output {
    with_integers!(
        scalar,
        U,
        S,
        match scalar.letter() {
            'i' => function!(visitor, |index: S| u32::try_from(i128::from(index))
                .unwrap_or(OUT_OF_BOUNDS)),
            _ => function!(visitor, |index: U| u32::try_from(u128::from(index))
                .unwrap_or(OUT_OF_BOUNDS)),
        }
    )
}

pub(super) fn element<W: FunctionVisitor>(stride: u32, length: u32, visitor: W) -> W::Output {
    function!(visitor, |offset: u32, index: u32| {
        // With no branch, this becomes vector code.
        let sum = offset.wrapping_add(index.wrapping_mul(stride));
        sum | u32::from((index >= length) | (sum < offset)).wrapping_neg()
    })
}
