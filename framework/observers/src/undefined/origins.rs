//! The instructions at which an undefined value can begin, worked out once for each kernel.

use std::cell::Cell;
use std::rc::Rc;

use vklab_interpreter::{DomainTest, Executable};
use vklab_ir::analysis::{ControlFlowGraph, Liveness};
use vklab_ir::{BlockId, InstructionId, InstructionKind, LineId, SlotId, Table};

use super::branches::Choice;
use super::subgroup;
use super::taint::{Cause, Taint};

pub(super) enum Origin {
    /// It declares a variable, and some path reads these cells before it sets them.
    Variable(Vec<(SlotId, Taint)>),
    /// It is an undefined constant that something uses.
    Constant,
    Domain(DomainTest),
    Subgroup,
}

pub(crate) struct Origins {
    pub(super) instructions: Table<InstructionId, Option<Origin>>,
    /// It says for each block whether that has any.
    pub(super) blocks: Table<BlockId, bool>,
    /// It has the blocks that end in a branch which only chooses among values.
    pub(super) choices: Table<BlockId, Option<Choice>>,
}

impl Origins {
    pub fn of(executable: &Executable) -> Self {
        let program = executable.program();
        let graph = ControlFlowGraph::of(program);
        let liveness = Liveness::of(program, &graph);
        let origin = |id: InstructionId| match program.instructions[id].kind {
            InstructionKind::Declare(local) => {
                let cells = Vec::from_iter(program.locals[local].cells.iter());
                let together = cells.chunk_by(|&a, &b| liveness.owner(a) == liveness.owner(b));
                let live = together.filter(|cells| liveness.is_live_after(cells[0], id));
                let first_read = Rc::new(Cell::new(LineId::NONE));
                let unset = |&cell: &SlotId| {
                    let cause = Cause::Unset { cell, first_read: first_read.clone() };
                    (cell, Taint::new(cause, LineId::NONE))
                };
                let live = Vec::from_iter(live.flatten().map(unset));
                (!live.is_empty()).then_some(Origin::Variable(live))
            }
            InstructionKind::Undefined { result, .. } => {
                liveness.is_live_after(result.slot, id).then_some(Origin::Constant)
            }
            InstructionKind::Compute(ref compute) => {
                Some(Origin::Domain(DomainTest::new(executable, compute.precondition.as_ref()?)))
            }
            InstructionKind::Subgroup(ref operation) => {
                subgroup::can_fail(operation).then_some(Origin::Subgroup)
            }
            _ => None,
        };
        let instructions = Table::from_iter(program.instructions.ids().iter().map(origin));
        let has_any = |id: InstructionId| Option::is_some(&instructions[id]);
        let blocks = program.blocks.map(|block| block.instructions.iter().any(has_any));
        let choices = program.blocks.ids().iter().map(|block| Choice::at(program, block)).collect();
        Self { instructions, blocks, choices }
    }
}
