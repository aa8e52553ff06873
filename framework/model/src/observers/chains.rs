//! Following chains of dependences through one wave's values and cells.
//!
//! What is summed along a chain is the caller's: rounds of loads, or cycles.

use vklab_interpreter::{Grid, MemoryAccess};
use vklab_ir::{AccessKind, Block, InstructionKind, Local, Program, SlotId, Table, Value};

/// The length of a chain.
pub(super) trait Length: Copy + Default {
    /// Gives the length of what waits for both.
    fn and(self, other: Self) -> Self;
}

pub(super) struct Chains<L> {
    /// The longest chain that ends in each slot.
    ends: Table<SlotId, L>,
    /// Every instruction waits for this, which comes from the branches and barriers before it.
    pub floor: L,
}

impl<L: Length> Chains<L> {
    pub fn new(program: &Program) -> Self {
        Self { ends: program.slots.map(|_| L::default()), floor: L::default() }
    }

    /// Gives what an instruction with these operands waits for.
    #[inline]
    pub fn start(&self, operands: impl IntoIterator<Item = Value>) -> L {
        operands.into_iter().map(|value| self.ends[value.slot]).fold(self.floor, L::and)
    }

    #[inline]
    pub fn finish(&mut self, results: impl IntoIterator<Item = Value>, length: L) {
        results.into_iter().for_each(|value| self.ends[value.slot] = length);
    }

    /// Follows an instruction that only copies a value, which waits for nothing.
    #[inline]
    pub fn copy(&mut self, instruction: &InstructionKind) {
        use InstructionKind::*;
        let (to, from) = match *instruction {
            Read { result, cell, .. } | Phi { result, cell, .. } => (result.slot, cell.slot),
            Write { cell, value } | PhiInput { cell, value } => (cell.slot, value.slot),
            Keep { result, value } => (result.slot, value.slot),
            _ => return,
        };
        self.ends[to] = self.ends[from];
    }

    /// Follows an access to a local array. The lane with the least index stands for all.
    pub fn local(&mut self, local: &Local, event: &MemoryAccess) {
        let access = event.access;
        for part in &access.parts {
            let place = part.offset as usize + *event.lanes.reach.start() as usize;
            let Some(cell) = local.cells.get(place) else { continue };
            let value = part.value.slot;
            let (to, from) =
                if access.kind == AccessKind::Load { (value, cell) } else { (cell, value) };
            self.ends[to] = self.start(access.dynamic).and(self.ends[from]);
        }
    }

    /// Gives what the instructions after a block wait for.
    #[inline]
    pub fn after_exit(&self, block: &Block) -> L {
        self.start(block.exit.decider())
    }
}

/// Says whether a workgroup is one of about `wanted` that are spread evenly over the grid.
pub(super) fn is_sampled(grid: &Grid, turn: u64, wanted: u64) -> bool {
    // The step is odd, so that the sample does not keep to one column of the grid.
    let step = (grid.workgroups() / u128::from(wanted)) | 1;
    u128::from(turn) % step == step / 2
}
