//! The control-flow graph.

use crate::{BlockId, InstructionId, Program, Table};

/// The successors and predecessors of each block, and the block of each instruction.
pub struct ControlFlowGraph {
    successors: Table<BlockId, Vec<BlockId>>,
    predecessors: Table<BlockId, Vec<BlockId>>,
    blocks: Table<InstructionId, BlockId>,
}

impl ControlFlowGraph {
    pub fn of(program: &Program) -> Self {
        let successors = program.blocks.map(|block| {
            let mut targets = block.exit.targets();
            targets.sort_unstable();
            targets.dedup();
            targets
        });
        let mut predecessors = program.blocks.map(|_| Vec::new());
        for (from, targets) in successors.iter() {
            targets.iter().for_each(|&to| predecessors[to].push(from));
        }
        let blocks = program.blocks.iter();
        let blocks = blocks.flat_map(|(id, block)| block.instructions.iter().map(move |_| id));
        Self { successors, predecessors, blocks: blocks.collect() }
    }

    /// Returns all blocks, in structured order.
    pub fn blocks(&self) -> impl DoubleEndedIterator<Item = BlockId> + use<> {
        self.successors.ids().iter()
    }

    /// Returns each successor once, in ascending order.
    pub fn successors(&self, block: BlockId) -> &[BlockId] {
        &self.successors[block]
    }

    /// Returns each predecessor once, in ascending order.
    pub fn predecessors(&self, block: BlockId) -> &[BlockId] {
        &self.predecessors[block]
    }

    pub fn block_of(&self, instruction: InstructionId) -> BlockId {
        self.blocks[instruction]
    }
}
