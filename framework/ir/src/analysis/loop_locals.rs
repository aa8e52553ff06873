//! The loop in whose body a variable may have been declared.
//!
//! SPIR-V declares every variable at the start of its function. One that is used in a single loop
//! and nowhere else may have stood in that loop's body in the source.

use super::Loops;
use crate::{AccessRoot, BlockId, InstructionKind, LocalId, Program, SlotKind, Table};

/// For each loop's header, the local variables that only this loop uses.
pub struct LoopLocals(Table<BlockId, Vec<LocalId>>);

impl LoopLocals {
    pub fn of(program: &Program, loops: &Loops) -> Self {
        let mut declared = program.locals.map(|_| None);
        let mut used = program.locals.map(|_| None::<[BlockId; 2]>);
        for (id, block) in program.blocks.iter() {
            for instruction in block.instructions.iter() {
                let kind = &program.instructions[instruction].kind;
                if let InstructionKind::Declare(local) = *kind {
                    declared[local] = Some(id);
                } else if let Some(local) = local_of(program, kind) {
                    used[local].get_or_insert([id; 2])[1] = id;
                }
            }
        }
        let mut by_header = program.blocks.map(|_| Vec::new());
        for (local, &used) in used.iter() {
            let Some(([first, last], declared)) = used.zip(declared[local]) else { continue };
            let innermost = loops.around(first).find(|around| around.contains(last));
            if let Some(around) = innermost.filter(|around| !around.contains(declared)) {
                by_header[around.header].push(local);
            }
        }
        Self(by_header)
    }

    /// Returns the variables for which this block heads the innermost loop around all their uses.
    pub fn within(&self, header: BlockId) -> &[LocalId] {
        &self.0[header]
    }
}

fn local_of(program: &Program, instruction: &InstructionKind) -> Option<LocalId> {
    match *instruction {
        InstructionKind::Read { cell, .. } | InstructionKind::Write { cell, .. } => {
            match program.slots[cell.slot].kind {
                SlotKind::Cell(local) => Some(local),
                _ => None,
            }
        }
        InstructionKind::Access(access) => match program.accesses[access].root {
            AccessRoot::Local(local) => Some(local),
            AccessRoot::Memory(_) => None,
        },
        _ => None,
    }
}
