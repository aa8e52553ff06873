//! Block A dominates block B if every path from the entry to B goes through A.
//!
//! This is the algorithm of Cooper, Harvey and Kennedy. Structured order is a reverse post-order of
//! a reducible graph, so one pass over the blocks is enough.

use super::ControlFlowGraph;
use crate::{BlockId, Table};

/// The dominator tree of a program's blocks.
pub struct Dominators {
    /// The entry is its own parent here. A block that nothing reaches has none.
    parents: Table<BlockId, Option<BlockId>>,
}

impl Dominators {
    pub fn of(graph: &ControlFlowGraph) -> Self {
        let mut tree = Self { parents: graph.blocks().map(|_| None).collect() };
        tree.parents[BlockId::ENTRY] = Some(BlockId::ENTRY);
        for block in graph.blocks().skip(1) {
            let reached = graph.predecessors(block).iter().copied();
            let reached = reached.filter(|&from| tree.is_reachable(from));
            // From the latest to the earliest, no stretch of the tree is climbed twice.
            tree.parents[block] = reached.rev().reduce(|a, b| tree.common(a, b));
        }
        tree
    }

    pub fn is_reachable(&self, block: BlockId) -> bool {
        self.parents[block].is_some()
    }

    /// Returns the nearest other block that dominates this one.
    pub fn immediate(&self, block: BlockId) -> Option<BlockId> {
        self.parents[block].filter(|_| block != BlockId::ENTRY)
    }

    /// Returns whether every path from the entry to `lower` goes through `upper`. A block dominates
    /// itself.
    pub fn dominates(&self, upper: BlockId, lower: BlockId) -> bool {
        let mut above = std::iter::successors(Some(lower), |&block| self.immediate(block));
        above.find(|&block| block <= upper) == Some(upper)
    }

    /// Returns the nearest block that dominates both.
    fn common(&self, mut a: BlockId, mut b: BlockId) -> BlockId {
        while a != b {
            let later = if a > b { &mut a } else { &mut b };
            *later = self.parents[*later].expect("both blocks are reachable");
        }
        a
    }
}
