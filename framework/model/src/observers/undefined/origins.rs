//! The instructions at which an undefined value can begin.

use vklab_interpreter::{DomainTest, Executable};
use vklab_ir::analysis::{ControlFlowGraph, Liveness};
use vklab_ir::{BlockId, InstructionId, InstructionKind, SlotId, Table};

pub(super) enum Origin {
    /// It declares a variable, and some path reads these cells before it sets them.
    Variable(Vec<SlotId>),
    /// It is an undefined constant that something uses.
    Constant,
    Domain(DomainTest),
    Subgroup,
}

pub(crate) struct Origins {
    pub(super) instructions: Table<InstructionId, Option<Origin>>,
    /// It says for each block whether that has any.
    pub(super) blocks: Table<BlockId, bool>,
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
                let live = Vec::from_iter(live.flatten().copied());
                (!live.is_empty()).then_some(Origin::Variable(live))
            }
            InstructionKind::Undefined { result, .. } => {
                liveness.is_live_after(result.slot, id).then_some(Origin::Constant)
            }
            InstructionKind::Compute(ref compute) => {
                Some(Origin::Domain(DomainTest::new(executable, compute.precondition.as_ref()?)))
            }
            InstructionKind::Subgroup(_) => Some(Origin::Subgroup),
            _ => None,
        };
        let instructions = Table::from_iter(program.instructions.ids().iter().map(origin));
        let has_any = |id: InstructionId| Option::is_some(&instructions[id]);
        let blocks = program.blocks.map(|block| block.instructions.iter().any(has_any));
        Self { instructions, blocks }
    }
}
