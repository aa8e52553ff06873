//! Following chains of dependences through one wave's values and cells.
//!
//! What is summed along a chain is the caller's: rounds of loads, or cycles.

use vklab_interpreter::{Grid, MemoryAccess};
use vklab_ir::{
    AccessKind, Block, InstructionId, InstructionKind, Local, Program, SlotId, Subgroup, Table,
    Value,
};

use super::Context;
use super::links::{Link, LinkKind, Links};

/// The length of a chain.
pub(super) trait Length: Copy + Default {
    /// Gives the length of what waits for both.
    fn and(self, other: Self) -> Self;

    /// Gives the length of a copy, which no branch holds up unless the caller says so.
    #[inline]
    fn copied(self, _floor: Self) -> Self {
        self
    }
}

/// An operation that a chain goes through.
pub(super) enum Operation<'a> {
    Compute(InstructionId),
    Subgroup(&'a Subgroup),
}

pub(super) struct Chains<'a, L> {
    program: &'a Program,
    links: &'a Links,
    /// The longest chain that ends in each slot.
    ends: Table<SlotId, L>,
    /// Every instruction waits for this, which comes from the branches and barriers before it.
    pub floor: L,
}

impl<'a, L: Length> Chains<'a, L> {
    pub fn new(Context { program, links, .. }: Context<'a>) -> Self {
        Self { program, links, ends: program.slots.map(|_| L::default()), floor: L::default() }
    }

    /// Gives what an instruction with these operands waits for.
    #[inline]
    pub fn start(&self, operands: impl IntoIterator<Item = Value>) -> L {
        let ends = operands.into_iter().map(|value| self.ends[self.links.holder(value.slot)]);
        ends.fold(self.floor, L::and)
    }

    #[inline]
    pub fn finish(&mut self, results: impl IntoIterator<Item = Value>, length: L) {
        results.into_iter().for_each(|value| self.ends[value.slot] = length);
    }

    /// Follows links that have just run. `lengthen` takes what an operation waits for, and gives
    /// what its results do.
    #[inline]
    pub fn follow(&mut self, links: &[Link], mut lengthen: impl FnMut(Operation, L) -> L) {
        for link in links {
            match link.kind {
                LinkKind::Copy { to, from } => self.ends[to] = self.ends[from].copied(self.floor),
                LinkKind::Compute { result, sources: [a, b, c] } => {
                    let start = self.ends[a].and(self.ends[b]).and(self.ends[c].and(self.floor));
                    self.ends[result] = lengthen(Operation::Compute(link.instruction), start);
                }
                LinkKind::Subgroup => {
                    let InstructionKind::Subgroup(subgroup) =
                        &self.program.instructions[link.instruction].kind
                    else {
                        unreachable!("the link was made from this instruction")
                    };
                    let start = self.start(subgroup.sources.iter().copied());
                    let end = lengthen(Operation::Subgroup(subgroup), start);
                    self.finish(subgroup.results.iter().copied(), end);
                }
            }
        }
    }

    /// Follows an access to a local array. The lane with the least index stands for all.
    #[inline]
    pub fn local(&mut self, local: &Local, event: &MemoryAccess) {
        let access = event.access;
        for part in &access.parts {
            let place = part.offset as usize + *event.lanes.offset_range.start() as usize;
            let Some(cell) = local.cells.get(place) else { continue };
            let value = self.links.holder(part.value.slot);
            let (to, from) =
                if access.kind == AccessKind::Load { (value, cell) } else { (cell, value) };
            self.ends[to] = self.start(access.dynamic).and(self.ends[from]);
        }
    }

    /// Gives what the instructions after a block wait for.
    #[inline]
    pub fn after_exit(&self, block: &Block) -> L {
        self.start(block.exit.deciding_value())
    }
}

/// Says whether a workgroup is one of about `wanted` that are spread evenly over the grid.
pub(super) fn is_sampled(grid: &Grid, turn: u64, wanted: u64) -> bool {
    // The step is odd, so that the sample does not keep to one column of the grid.
    let step = (grid.workgroups() / u128::from(wanted)) | 1;
    u128::from(turn) % step == step / 2
}
