//! Which values can control what a kernel does next: those that can reach a branch or an index.
//!
//! It follows data backwards, with no regard for the order of the program. A variable in memory, or
//! one with a dynamic index, counts as one value. So it errs on the side of yes.

use std::collections::{HashMap, HashSet};

use crate::{AccessKind, InstructionKind, LocalId, Program, Root, SlotId, Value, VariableId};

/// Something that holds data.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Holder {
    Slot(SlotId),
    Local(LocalId),
    Memory(VariableId),
}

pub struct Control(HashSet<Holder>);

impl Control {
    pub fn of(program: &Program) -> Self {
        let mut sources = HashMap::<Holder, Vec<Holder>>::new();
        let mut flow = |from, to| sources.entry(to).or_default().push(from);
        let deciders = program.blocks.entries().iter().filter_map(|block| block.exit.decider());
        let mut waiting = Vec::from_iter(deciders.map(|value| Holder::Slot(value.slot)));
        let mut indexed = HashSet::new();
        for instruction in program.instructions.entries() {
            let operands = instruction.operands(&program.accesses).into_iter().map(Holder::Slot);
            let results = instruction.results(&program.accesses).into_iter().map(Holder::Slot);
            let InstructionKind::Access(access) = instruction.kind else {
                results.for_each(|to| operands.clone().for_each(|from| flow(from, to)));
                continue;
            };
            let access = &program.accesses[access];
            waiting.extend(access.dynamic.map(|offset| Holder::Slot(offset.slot)));
            let variable = match access.root {
                Root::Local(local) => {
                    indexed.insert(local);
                    Holder::Local(local)
                }
                Root::Memory(variable) => Holder::Memory(variable),
            };
            results.for_each(|to| flow(variable, to));
            if access.kind != AccessKind::Load {
                operands.for_each(|from| flow(from, variable));
            }
        }
        for local in indexed {
            for cell in program.locals[local].cells.iter() {
                flow(Holder::Slot(cell), Holder::Local(local));
                flow(Holder::Local(local), Holder::Slot(cell));
            }
        }

        let mut reached = HashSet::new();
        while let Some(holder) = waiting.pop() {
            if reached.insert(holder) {
                waiting.extend(sources.remove(&holder).unwrap_or_default());
            }
        }
        Self(reached)
    }

    pub fn depends_on(&self, value: Value) -> bool {
        self.0.contains(&Holder::Slot(value.slot))
    }
}
