//! The branches that a compiler flattens into selects.
//!
//! The arms of such a branch only compute and set local variables. They touch no memory, have no
//! loop or barrier, and rejoin, as in `if (x > most) most = x;`.

use crate::{AccessRoot, BlockId, Exit, Id, InstructionKind, Program, Storage, Table};

/// The branches of a program that a compiler would turn into selects.
pub struct FlatBranches {
    /// For the block of each such branch and those of its arms, this has where the arms rejoin.
    joins: Table<BlockId, Option<BlockId>>,
}

impl FlatBranches {
    pub fn of(program: &Program) -> Self {
        let mut joins = Table::default();
        let mut open = None;
        for block in program.blocks.ids().iter() {
            open = open.filter(|&join| block < join).or_else(|| join_of(program, block));
            joins.push(open);
        }
        Self { joins }
    }

    /// Returns where the outermost such branch rejoins, if the block ends in one or lies within
    /// one.
    #[inline]
    pub fn join(&self, block: BlockId) -> Option<BlockId> {
        self.joins[block]
    }
}

/// Returns the block in which a branch's arms rejoin, if it can be flattened. In structured order,
/// the arms are all blocks up to the first that nothing jumps past.
fn join_of(program: &Program, branch: BlockId) -> Option<BlockId> {
    program.blocks[branch].exit.deciding_value()?;
    let mut join = branch;
    let mut block = branch;
    loop {
        let exit = &program.blocks[block].exit;
        let targets = exit.targets();
        if matches!(exit, Exit::Barrier { .. }) || *targets.iter().min()? <= block {
            return None;
        }
        join = targets.into_iter().fold(join, BlockId::max);
        block = BlockId::new(block.index() + 1);
        if block == join {
            return Some(join);
        }
        if !only_computes(program, block) {
            return None;
        }
    }
}

fn only_computes(program: &Program, block: BlockId) -> bool {
    program.blocks[block].instructions.iter().all(|id| match program.instructions[id].kind {
        InstructionKind::Access(access) => match program.accesses[access].root {
            AccessRoot::Local(_) => true,
            AccessRoot::Memory(variable) => {
                matches!(program.variables[variable].storage, Storage::Push)
            }
        },
        InstructionKind::Subgroup(_) | InstructionKind::Fence(_) => false,
        InstructionKind::WaveBarrier(_) => false,
        _ => true,
    })
}
