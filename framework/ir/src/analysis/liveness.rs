//! A slot is live where some path leads to a read of it with no write on the way.
//!
//! Each question walks backwards from the slot's reads, so it costs as much as the slot's live
//! range is long, and nothing is stored for each block.

use std::collections::{BTreeSet, HashSet};

use super::ControlFlowGraph;
use crate::{AccessKind, BlockId, Id, InstructionId, InstructionKind, Program, SlotId, Table};

/// A variable with more cells than this is followed as a whole, which bounds the work.
const MAX_CELLS: usize = 64;

/// One read or write of a slot.
#[derive(Clone, Copy)]
struct Event {
    block: BlockId,
    /// The instruction, or `None` for the block's exit.
    instruction: Option<InstructionId>,
    is_read: bool,
}

/// The analysis that tells where a slot may still be read.
///
/// A large variable, or one with a dynamic index, is live as a whole. A write to one of its cells
/// does not end its live range, and only its declaration does.
pub struct Liveness<'a> {
    graph: &'a ControlFlowGraph,
    /// Each slot's owner is the slot whose liveness it shares: itself, or the first cell of such a
    /// variable.
    owners: Table<SlotId, SlotId>,
    /// Each owner's events are in the order of the program.
    events: Table<SlotId, Vec<Event>>,
}

impl<'a> Liveness<'a> {
    pub fn of(program: &Program, graph: &'a ControlFlowGraph) -> Self {
        let instructions = program.instructions.entries().iter();
        let indexed =
            instructions.filter_map(|instruction| instruction.indexed_local(&program.accesses));
        let indexed = HashSet::<_>::from_iter(indexed.map(|(local, _)| local));
        let mut owners = Table::from_iter(program.slots.ids().iter());
        let mut is_whole = program.slots.map(|_| false);
        for (id, local) in program.locals.iter() {
            if let Some(first) = local.cells.get(0)
                && (indexed.contains(&id) || local.cells.count() > MAX_CELLS)
            {
                for cell in local.cells.iter() {
                    owners[cell] = first;
                    is_whole[cell] = true;
                }
            }
        }

        let mut events = program.slots.map(|_| Vec::new());
        for (block, contents) in program.blocks.iter() {
            let mut note = |slot: SlotId, instruction, is_read| {
                events[owners[slot]].push(Event { block, instruction, is_read })
            };
            for id in contents.instructions.iter() {
                let instruction = &program.instructions[id];
                let mut read = instruction.operands(&program.accesses);
                let mut written = instruction.results(&program.accesses);
                written.retain(|&slot| !is_whole[slot]);
                if let Some((local, AccessKind::Load)) =
                    instruction.indexed_local(&program.accesses)
                {
                    read.extend(program.locals[local].cells.get(0));
                }
                if let InstructionKind::Declare(local) = instruction.kind {
                    let cells = program.locals[local].cells.iter();
                    written.extend(cells.filter(|&cell| owners[cell] == cell));
                }
                read.into_iter().for_each(|slot| note(slot, Some(id), true));
                written.into_iter().for_each(|slot| note(slot, Some(id), false));
            }
            if let Some(deciding_value) = contents.exit.deciding_value() {
                note(deciding_value.slot, None, true);
            }
        }
        Self { graph, owners, events }
    }

    /// Returns the slot whose liveness is this one's too.
    pub fn owner(&self, slot: SlotId) -> SlotId {
        self.owners[slot]
    }

    /// Returns the blocks at whose start the slot is live.
    pub fn live_in(&self, slot: SlotId) -> BTreeSet<BlockId> {
        let by_block = self.events[self.owners[slot]].chunk_by(|a, b| a.block == b.block);
        let firsts = by_block.map(|events| events[0]);
        let (reads, writes): (Vec<Event>, Vec<Event>) = firsts.partition(|event| event.is_read);
        let writes_first = |block| writes.binary_search_by_key(&block, |it| it.block).is_ok();

        let mut waiting = Vec::from_iter(reads.iter().map(|event| event.block));
        let mut live = BTreeSet::from_iter(waiting.iter().copied());
        while let Some(block) = waiting.pop() {
            for &from in self.graph.predecessors(block) {
                if !writes_first(from) && live.insert(from) {
                    waiting.push(from);
                }
            }
        }
        live
    }

    /// Returns whether what the slot holds after an instruction may still be read.
    pub fn is_live_after(&self, slot: SlotId, instruction: InstructionId) -> bool {
        let block = self.graph.block_of(instruction);
        let events = &self.events[self.owners[slot]];
        let position =
            |event: &Event| (event.block, event.instruction.map_or(usize::MAX, Id::index));
        let next = events.partition_point(|event| position(event) <= (block, instruction.index()));
        match events.get(next).filter(|event| event.block == block) {
            Some(event) => event.is_read,
            None => {
                let live = self.live_in(slot);
                self.graph.successors(block).iter().any(|successor| live.contains(successor))
            }
        }
    }
}
