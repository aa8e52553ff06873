//! The loops of a program, and how they nest.

use super::ControlFlowGraph;
use crate::{BlockId, Id, Ids, Table};

/// One loop. In structured order it is a range of blocks, which includes those that `break` out of
/// it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Loop {
    pub header: BlockId,
    /// This block goes back to the header, and is the loop's last.
    pub latch: BlockId,
}

impl Loop {
    pub fn contains(self, block: BlockId) -> bool {
        (self.header..=self.latch).contains(&block)
    }

    pub fn blocks(self) -> Ids<BlockId> {
        Ids::new(self.header, BlockId::new(self.latch.index() + 1))
    }
}

/// The loops of a program, by the blocks that they contain.
pub struct Loops {
    innermost: Table<BlockId, Option<Loop>>,
    /// For each header, this has the loop around its own.
    outer: Table<BlockId, Option<Loop>>,
}

impl Loops {
    pub fn of(graph: &ControlFlowGraph) -> Self {
        let mut loops = Self { innermost: Table::default(), outer: Table::default() };
        let mut open = Vec::<Loop>::new();
        for block in graph.blocks() {
            while open.pop_if(|inner| inner.latch < block).is_some() {}
            loops.outer.push(open.last().copied());
            if let Some(&latch) = graph.predecessors(block).last().filter(|&&from| from >= block) {
                open.push(Loop { header: block, latch });
            }
            loops.innermost.push(open.last().copied());
        }
        loops
    }

    /// Returns the loops that a block is in, from the innermost to the outermost.
    pub fn around(&self, block: BlockId) -> impl Iterator<Item = Loop> {
        std::iter::successors(self.innermost[block], |inner| self.outer[inner.header])
    }

    pub fn with_header(&self, block: BlockId) -> Option<Loop> {
        self.innermost[block].filter(|inner| inner.header == block)
    }
}
