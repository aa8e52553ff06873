//! A summary of the ways in which a program orders memory. A race detector can leave out the work
//! that it rules out.

use super::ControllingValues;
use crate::{
    AccessId, AccessKind, Exit, Fence, InstructionKind, MemoryClass, Program, Scope, Table,
};

/// Facts about a program's fences and atomics, found without running it, by which the race detector
/// skips work that this program cannot need.
pub struct SyncSummary {
    /// This says which accesses are atomics whose result can reach a branch or an index. Only such
    /// an atomic can tell an invocation that a release has come.
    pub tests_a_flag: Table<AccessId, bool>,
    /// For each [`MemoryClass`], something can order the accesses of some lanes of a wave and not
    /// the rest.
    pub orders_in_part: [bool; 2],
    /// The widest scope of a fence that makes writes available or visible.
    pub widest_flush: Option<Scope>,
}

impl SyncSummary {
    pub fn of(program: &Program) -> Self {
        let atomics = program.accesses.entries().iter().filter_map(|access| match access.kind {
            AccessKind::Atomic(atomic) => Some(atomic),
            _ => None,
        });
        let control =
            atomics.clone().any(|it| it.is_result_used).then(|| ControllingValues::of(program));
        let tests_a_flag = program.accesses.map(|access| {
            let controls = |value| control.as_ref().is_some_and(|it| it.contains(value));
            access.kind.is_atomic() && access.results().any(controls)
        });

        let instructions = program.instructions.entries().iter();
        let of_lanes = instructions.filter_map(|instruction| match instruction.kind {
            InstructionKind::Fence(fence) | InstructionKind::WaveBarrier(fence) => Some(fence),
            _ => None,
        });
        let of_lanes = of_lanes.chain(atomics.map(|atomic| atomic.ordering));
        let of_barriers = program.blocks.entries().iter().filter_map(|block| match block.exit {
            Exit::Barrier { fence, .. } => Some(fence),
            _ => None,
        });
        let releases = |class| of_lanes.clone().any(|it: Fence| it.release && it.orders(class));
        let flushes = of_lanes.clone().chain(of_barriers).filter(|fence| fence.flushes);
        Self {
            tests_a_flag,
            orders_in_part: MemoryClass::ALL.map(releases),
            widest_flush: flushes.map(|fence| fence.scope).max(),
        }
    }
}
