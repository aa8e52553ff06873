//! The rules that every program keeps, and that the interpreter relies on.

use super::{ControlFlowGraph, Dominators, Loops};
use crate::{BlockId, InstructionKind, Program, SlotId, SlotKind};

/// A way in which a program is not in SSA form or not in structured order. It is a bug in the
/// translation.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum BrokenRule {
    #[error("{0:?} is defined twice")]
    DefinedTwice(SlotId),
    #[error("{0:?} is used in {1:?}, which its definition does not dominate")]
    NotDominated(SlotId, BlockId),
    #[error("{0:?} is used after its loop, in {1:?}, and no lane keeps it")]
    NotKept(SlotId, BlockId),
    #[error("{0:?} goes back to {1:?}, which is not the header of a loop around it")]
    OutOfOrder(BlockId, BlockId),
}

/// Where a value is defined.
#[derive(Clone, Copy)]
struct Definition {
    block: BlockId,
    /// The instruction is a `Keep`, so the value may be used after its loop.
    is_kept: bool,
}

/// Checks that a program is in SSA form and in structured order.
pub fn verify(program: &Program) -> Result<(), BrokenRule> {
    let graph = ControlFlowGraph::of(program);
    let dominators = Dominators::of(&graph);
    let loops = Loops::of(&graph);
    let is_value = |slot: &SlotId| program.slots[*slot].kind == SlotKind::Value;
    let mut definitions = program.slots.map(|_| None);

    for (block, contents) in program.blocks.iter().filter(|(id, _)| dominators.is_reachable(*id)) {
        let check_use = |definition: Option<Definition>, slot| match definition {
            Some(Definition { block: defined_in, is_kept })
                if dominators.dominates(defined_in, block) =>
            {
                let has_left = loops.around(defined_in).any(|around| !around.contains(block));
                if has_left && !is_kept { Err(BrokenRule::NotKept(slot, block)) } else { Ok(()) }
            }
            _ => Err(BrokenRule::NotDominated(slot, block)),
        };
        for instruction in contents.instructions.iter().map(|id| &program.instructions[id]) {
            for slot in instruction.operands(&program.accesses).into_iter().filter(is_value) {
                check_use(definitions[slot], slot)?;
            }
            let is_kept = matches!(instruction.kind, InstructionKind::Keep { .. });
            for slot in instruction.results(&program.accesses).into_iter().filter(is_value) {
                if definitions[slot].replace(Definition { block, is_kept }).is_some() {
                    return Err(BrokenRule::DefinedTwice(slot));
                }
            }
        }
        if let Some(slot) = contents.exit.deciding_value().map(|value| value.slot).filter(is_value)
        {
            check_use(definitions[slot], slot)?;
        }
        let mut backwards = graph.successors(block).iter().filter(|&&to| to <= block);
        if let Some(&to) = backwards.find(|&&to| !dominators.dominates(to, block)) {
            return Err(BrokenRule::OutOfOrder(block, to));
        }
    }
    Ok(())
}
