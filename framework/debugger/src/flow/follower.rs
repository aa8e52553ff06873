//! The observer that follows data through one dispatch.

use vklab_interpreter::{MemoryAccess, Observer, Wave, lanes};
use vklab_ir::arithmetic::CombineOp;
use vklab_ir::{
    Access, AccessKind, AccessPart, AccessRoot, BlockId, Id, Instruction, InstructionId,
    InstructionKind, LocalId, PathSegment, Storage,
};

use super::graph::Node;
use super::registers::{NO_NODES, Registers};
use super::shadow::{Cell, Shadow, Writer};
use super::{DataFlow, Store, Workgroup};
use crate::dispatch::DispatchFacts;

/// Where the cells of one region of the dispatch's memory are.
enum Region {
    /// This is an index into the buffers of the [`DataFlow`].
    Buffer(usize),
    /// Shared memory and push constants last only as long as the workgroup.
    Own(Shadow),
}

pub(super) struct Follower<'a> {
    flow: &'a mut DataFlow,
    facts: DispatchFacts<'a>,
    dispatch: usize,
    /// The dispatch's first access has this index among the stores of the flow.
    first_store: usize,
    regions: Vec<Region>,
    waves: Vec<Registers>,
    /// In a workgroup that is not followed, only the writers of buffers are noted.
    is_following: bool,
}

impl<'a> Follower<'a> {
    /// Gives no observer if the cells that the dispatch writes would be past the limit.
    pub fn new(flow: &'a mut DataFlow, facts: DispatchFacts<'a>, dispatch: usize) -> Option<Self> {
        let program = facts.program;
        let mut regions =
            Vec::from_iter(facts.buffers.iter().map(|key| Region::Buffer(flow.index_of(*key))));
        for (id, variable) in program.variables.iter() {
            let view = facts.views[id];
            let unit = variable.granularity as usize;
            match regions.get(view.region) {
                Some(&Region::Buffer(buffer)) => {
                    flow.make_room(buffer, unit, variable.is_written)?
                }
                _ => regions.push(Region::Own(Shadow::new(0, view.size as usize, unit))),
            }
        }
        let first_store = flow.stores.len();
        for access in program.accesses.entries() {
            let line = program.lines[access.line].clone();
            flow.stores.push(Store { dispatch, grid: facts.grid, line });
            if let AccessRoot::Memory(variable) = access.root
                && let Region::Buffer(buffer) = regions[facts.views[variable].region]
                && let [part, ..] = access.parts[..]
            {
                let seen = &mut flow.buffers[buffer].in_shader;
                seen.scalar = seen.scalar.or(Some(part.value.scalar));
                seen.array = seen.array.take().or_else(|| array_of_scalars(access, &part));
            }
        }
        let waves = Vec::from_iter((0..facts.grid.waves()).map(|_| Registers::new(program)));
        Some(Self { flow, facts, dispatch, first_store, regions, waves, is_following: false })
    }

    fn load(&mut self, event: &MemoryAccess, part: &AccessPart, lane: usize) -> Node {
        let shadow = match &self.regions[event.view.region] {
            Region::Buffer(buffer) => &self.flow.buffers[*buffer].shadow,
            Region::Own(shadow) => shadow,
        };
        let at = event.address(part, lane);
        let cells = shadow.cells(at..at + part.value.scalar.size());
        cells.fold(Node::NONE, |node, cell| self.flow.graph.join(node, cell.node))
    }

    fn store(
        &mut self,
        wave: &Wave,
        event: &MemoryAccess,
        part: &AccessPart,
        lane: usize,
        node: Node,
    ) {
        let shadow = match &mut self.regions[event.view.region] {
            Region::Buffer(buffer) => &mut self.flow.buffers[*buffer].shadow,
            Region::Own(shadow) => shadow,
        };
        let store = (self.first_store + event.id.index()) as u32;
        let writer = Writer::Shader { store, invocation: wave.invocation(lane) };
        let node = if self.is_following { node } else { Node::LOST };
        let at = event.address(part, lane);
        shadow.set(at..at + part.value.scalar.size(), Cell { node, writer });
    }

    /// Follows an access to a local variable with a dynamic index.
    fn access_local(&mut self, wave: &Wave, event: &MemoryAccess, local: LocalId) {
        let cells = self.facts.program.locals[local].cells;
        let registers = &mut self.waves[wave.index()];
        for part in &event.access.parts {
            for lane in lanes(event.lanes.in_bounds) {
                let cell = cells.get((part.offset + event.lanes.offsets[lane]) as usize);
                let cell = cell.expect("the lane's indices are in bounds");
                match event.access.kind {
                    AccessKind::Load => registers.copy(part.value.slot, cell, 1 << lane),
                    _ => registers.copy(cell, part.value.slot, 1 << lane),
                }
            }
        }
    }
}

/// Gives the name of the array that an access goes to, if its elements are all the buffer's scalars.
fn array_of_scalars(access: &Access, part: &AccessPart) -> Option<String> {
    let (&PathSegment::Index { stride, start: 0, .. }, names) = access.path.split_last()? else {
        return None;
    };
    let is_flat = names.iter().all(|segment| matches!(segment, PathSegment::Name(_)));
    let is_scalar = stride as usize == part.value.scalar.size();
    (is_flat && is_scalar && !names.is_empty())
        .then(|| PathSegment::spell(names, |_| String::new()))
}

impl Observer for Follower<'_> {
    fn workgroup_began(&mut self, ordinal: u64) {
        let id = self.facts.grid.workgroup_at(ordinal);
        self.is_following = match self.flow.only {
            Some(only) => only == Workgroup { dispatch: self.dispatch, id },
            None => !self.flow.graph.is_full(),
        };
        for region in &mut self.regions {
            if let Region::Own(shadow) = region {
                shadow.set(0..shadow.size, Cell::UNWRITTEN);
            }
        }
    }

    fn wants_instructions(&self, _: &Wave, _: BlockId) -> bool {
        self.is_following
    }

    fn instruction_ran(&mut self, wave: &Wave, _: InstructionId, instruction: &Instruction) {
        use InstructionKind::*;
        if !self.is_following {
            return;
        }
        let registers = &mut self.waves[wave.index()];
        let active = wave.active();
        match instruction.kind {
            Compute(ref compute) => registers.compute(&mut self.flow.graph, wave, compute),
            Subgroup(ref operation) => registers.subgroup(&mut self.flow.graph, wave, operation),
            Read { result, cell, .. } | Phi { result, cell, .. } => {
                registers.copy(result.slot, cell.slot, active)
            }
            Write { cell, value } | PhiInput { cell, value } => {
                registers.copy(cell.slot, value.slot, active)
            }
            Keep { result, value } => registers.copy(result.slot, value.slot, active),
            Declare(local) => {
                let cells = self.facts.program.locals[local].cells;
                cells.iter().for_each(|cell| registers.clear(cell, active));
            }
            // An access is followed by `access`, and no input reaches the results of the rest.
            _ => {}
        }
    }

    fn access(&mut self, wave: &Wave, event: &MemoryAccess) {
        let access = event.access;
        let is_to_buffer = matches!(self.facts.program.storage(access), Some(Storage::Buffer(_)));
        if !(self.is_following || is_to_buffer && access.kind == AccessKind::Store) {
            return;
        }
        for result in access.results() {
            self.waves[wave.index()].clear(result.slot, wave.active());
        }
        if let AccessRoot::Local(local) = access.root {
            return self.access_local(wave, event, local);
        }
        let in_bounds = event.lanes.in_bounds;
        for part in &access.parts {
            match access.kind {
                AccessKind::Load => {
                    let mut nodes = NO_NODES;
                    lanes(in_bounds).for_each(|lane| nodes[lane] = self.load(event, part, lane));
                    self.waves[wave.index()].set(part.value.slot, in_bounds, &nodes);
                }
                AccessKind::Store => {
                    let nodes = *self.waves[wave.index()].get(part.value.slot);
                    lanes(in_bounds)
                        .for_each(|lane| self.store(wave, event, part, lane, nodes[lane]));
                }
                AccessKind::Atomic(_) => {}
            }
        }
    }

    /// The value that a compare-and-swap expects is a condition, and does not flow.
    fn atomic(&mut self, wave: &Wave, event: &MemoryAccess, lane: usize, writes: bool) {
        let AccessKind::Atomic(atomic) = event.access.kind else { return };
        let part = &event.access.parts[0];
        let old = if self.is_following { self.load(event, part, lane) } else { Node::LOST };
        let registers = &mut self.waves[wave.index()];
        let new = atomic.change.filter(|_| writes).map(|(combine, operand)| {
            let operand = registers.get(operand.slot)[lane];
            if combine == CombineOp::Replace { operand } else { self.flow.graph.join(old, operand) }
        });
        registers.set(part.value.slot, 1 << lane, &[old; _]);
        if let Some(new) = new {
            self.store(wave, event, part, lane, new);
        }
    }
}
