//! What each operation takes of a SIMD's time, as a compiler would emit it.

use std::collections::HashSet;

use crate::arithmetic::Operation;
use crate::{Compute, InstructionId, InstructionKind, Op, Program, SlotId, Table};
use vklab_device::Scalar;

/// What an operation takes of a SIMD's time. One on which all lanes agree takes none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IssueCost {
    /// Addressing, a part of another operation, or no arithmetic at all.
    Free,
    Plain,
    /// An operation on doubles.
    Double,
    /// A transcendental function, a division of floats, or a division of an integer by a constant.
    Slow,
    /// A division of an integer by a variable.
    Division,
}

/// Returns the cost of each instruction of a program.
pub fn issue_costs(program: &Program) -> Table<InstructionId, IssueCost> {
    let mut products = HashSet::new();
    program.instructions.map(|instruction| match &instruction.kind {
        InstructionKind::Compute(compute) if compute.is_counted => {
            match of_operation(program, compute, &mut products) {
                IssueCost::Free => IssueCost::Free,
                _ if compute.result.scalar == Scalar::F64 => IssueCost::Double,
                issue => issue,
            }
        }
        _ => IssueCost::Free,
    })
}

/// `products` has the results of multiplications that no addition has fused with yet.
fn of_operation(program: &Program, compute: &Compute, products: &mut HashSet<SlotId>) -> IssueCost {
    let Operation::Core(op) = compute.operation else {
        return if compute.operation.is_transcendental() {
            IssueCost::Slow
        } else {
            IssueCost::Plain
        };
    };
    match op {
        Op::FMul => {
            products.insert(compute.result.slot);
            IssueCost::Plain
        }
        Op::FAdd | Op::FSub if compute.sources.iter().any(|it| products.remove(&it.slot)) => {
            IssueCost::Free
        }
        Op::FNegate => IssueCost::Free,
        Op::FDiv => IssueCost::Slow,
        Op::UDiv | Op::SDiv | Op::UMod | Op::SMod | Op::SRem => {
            match program.constant(compute.sources[1]) {
                Some(divisor) if divisor.is_power_of_two() => IssueCost::Plain,
                Some(_) => IssueCost::Slow,
                None => IssueCost::Division,
            }
        }
        _ => IssueCost::Plain,
    }
}
