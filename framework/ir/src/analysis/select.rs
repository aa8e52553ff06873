//! Branches that only choose among values, as in `if (other < least) least = other;`.
//!
//! Such a branch does what a select does, and compilers turn it into one. With an undefined
//! condition it makes the variables that its arms write undefined, and is a finding only if one of
//! those shows. The upper lanes of a shuffle reduction take such branches all the time.

use crate::{
    AccessKind, AccessRoot, BlockId, Exit, Id, Ids, InstructionKind, Program, SlotId, Storage,
};

/// A branch with more blocks than this is not looked into, which bounds the work.
const MAX_BLOCKS: usize = 64;

/// One branch whose arms only set local variables, so that it acts as a select. If its condition is
/// undefined, those variables become undefined, and the branch itself is not reported.
pub struct SelectBranch {
    /// The branch's own block and those of its arms. All lanes meet again in the next one.
    pub blocks: Ids<BlockId>,
    /// The cells that the arms write.
    pub cells: Vec<SlotId>,
}

impl SelectBranch {
    /// Returns the select-like branch that a block ends in. There is none if an arm has a loop,
    /// leaves the kernel, or does anything that memory or another lane could notice.
    pub fn at(program: &Program, branch: BlockId) -> Option<Self> {
        program.blocks[branch].exit.deciding_value()?;
        let mut cells = Vec::new();
        let mut end = branch;
        for id in (branch.index()..).map(BlockId::new).take(MAX_BLOCKS) {
            if id == end && id != branch {
                cells.sort_unstable();
                cells.dedup();
                return Some(Self { blocks: Ids::new(branch, end), cells });
            }
            let block = &program.blocks[id];
            let targets = block.exit.targets();
            if matches!(block.exit, Exit::Barrier { .. } | Exit::Return)
                || targets.iter().any(|&to| to <= id)
            {
                return None;
            }
            end = targets.into_iter().fold(end, BlockId::max);
            if id == branch {
                continue;
            }
            for instruction in block.instructions.iter() {
                use InstructionKind::*;
                match program.instructions[instruction].kind {
                    Write { cell, .. } | PhiInput { cell, .. } => cells.push(cell.slot),
                    Access(access) => {
                        let access = &program.accesses[access];
                        let is_pushed = matches!(access.root, AccessRoot::Memory(it) if program.variables[it].storage == Storage::Push);
                        if !is_pushed || access.kind != AccessKind::Load || access.dynamic.is_some()
                        {
                            return None;
                        }
                    }
                    Subgroup(_) | Fence(_) | WaveBarrier(_) | Print(_) | Keep { .. } => {
                        return None;
                    }
                    Compute(_)
                    | Undefined { .. }
                    | Declare(_)
                    | Read { .. }
                    | Phi { .. }
                    | ArrayLength { .. } => {}
                }
            }
        }
        None
    }
}
