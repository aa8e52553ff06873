//! What each operation takes of a SIMD's time, as a compiler would emit it.

use std::collections::HashSet;

use vklab_device::Scalar;
use vklab_ir::arithmetic::Operation;
use vklab_ir::{Compute, InstructionId, InstructionKind, Op, Program, SlotId, Table};

/// What an operation takes, unless its lanes all agree.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Issue {
    /// It is addressing, a part of another operation, or no arithmetic at all.
    Free,
    Plain,
    Double,
    /// It is a transcendental function, a float's division, or an integer's by a constant.
    Slow,
    /// It divides an integer by a variable.
    Division,
}

pub(crate) fn of_instructions(program: &Program) -> Table<InstructionId, Issue> {
    let mut products = HashSet::new();
    program.instructions.map(|instruction| match &instruction.kind {
        InstructionKind::Compute(compute) if compute.is_counted => {
            match of_operation(program, compute, &mut products) {
                Issue::Free => Issue::Free,
                _ if compute.result.scalar == Scalar::F64 => Issue::Double,
                issue => issue,
            }
        }
        _ => Issue::Free,
    })
}

/// `products` has the results of multiplications that no addition has fused with yet.
fn of_operation(program: &Program, compute: &Compute, products: &mut HashSet<SlotId>) -> Issue {
    let Operation::Core(op) = compute.operation else {
        return if compute.operation.is_transcendental() { Issue::Slow } else { Issue::Plain };
    };
    match op {
        Op::FMul => {
            products.insert(compute.result.slot);
            Issue::Plain
        }
        Op::FAdd | Op::FSub if compute.sources.iter().any(|it| products.remove(&it.slot)) => {
            Issue::Free
        }
        Op::FNegate => Issue::Free,
        Op::FDiv => Issue::Slow,
        Op::UDiv | Op::SDiv | Op::UMod | Op::SMod | Op::SRem => {
            match program.constant(compute.sources[1]) {
                Some(divisor) if divisor.is_power_of_two() => Issue::Plain,
                Some(_) => Issue::Slow,
                None => Issue::Division,
            }
        }
        _ => Issue::Plain,
    }
}
