//! Which values can control what a kernel does next: those that can reach a branch or an index.
//!
//! The analysis follows data backwards, with no regard for the order of the program. A variable in
//! memory, or one with a dynamic index, counts as one value. So it may include a value that
//! controls nothing, but it never leaves out one that does.

use std::collections::{HashMap, HashSet};

use crate::{AccessKind, AccessRoot, InstructionKind, LocalId, Program, SlotId, Value, VariableId};

/// A node of the data-flow graph.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Node {
    Slot(SlotId),
    Local(LocalId),
    Memory(VariableId),
}

/// The set of values that can flow into a branch's condition or into an index.
pub struct ControllingValues(HashSet<Node>);

impl ControllingValues {
    pub fn of(program: &Program) -> Self {
        let mut sources = HashMap::<Node, Vec<Node>>::new();
        let mut flow = |from, to| sources.entry(to).or_default().push(from);
        let deciding_values =
            program.blocks.entries().iter().filter_map(|block| block.exit.deciding_value());
        let mut waiting = Vec::from_iter(deciding_values.map(|value| Node::Slot(value.slot)));
        let mut indexed = HashSet::new();
        for instruction in program.instructions.entries() {
            let operands = instruction.operands(&program.accesses).into_iter().map(Node::Slot);
            let results = instruction.results(&program.accesses).into_iter().map(Node::Slot);
            let InstructionKind::Access(access) = instruction.kind else {
                results.for_each(|to| operands.clone().for_each(|from| flow(from, to)));
                continue;
            };
            let access = &program.accesses[access];
            waiting.extend(access.dynamic.map(|offset| Node::Slot(offset.slot)));
            let variable = match access.root {
                AccessRoot::Local(local) => {
                    indexed.insert(local);
                    Node::Local(local)
                }
                AccessRoot::Memory(variable) => Node::Memory(variable),
            };
            results.for_each(|to| flow(variable, to));
            if access.kind != AccessKind::Load {
                operands.for_each(|from| flow(from, variable));
            }
        }
        for local in indexed {
            for cell in program.locals[local].cells.iter() {
                flow(Node::Slot(cell), Node::Local(local));
                flow(Node::Local(local), Node::Slot(cell));
            }
        }

        let mut reached = HashSet::new();
        while let Some(node) = waiting.pop() {
            if reached.insert(node) {
                waiting.extend(sources.remove(&node).unwrap_or_default());
            }
        }
        Self(reached)
    }

    pub fn contains(&self, value: Value) -> bool {
        self.0.contains(&Node::Slot(value.slot))
    }
}
