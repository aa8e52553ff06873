//! A program as the links of chains: what each instruction waits for, in a compact form.
//!
//! An observer that follows chains need not hear of every instruction. Between two accesses the
//! links are always the same, so it catches up on them at each access and at each block's end.

use std::ops::Range;

use vklab_ir::{AccessId, BlockId, InstructionId, InstructionKind, Program, SlotId, Table};

pub(super) struct Link {
    pub instruction: InstructionId,
    pub kind: LinkKind,
}

pub(super) enum LinkKind {
    /// It takes no turn of its own, so no branch holds it up.
    Copy {
        to: SlotId,
        from: SlotId,
    },
    /// An operation with fewer sources repeats its last one.
    Compute {
        result: SlotId,
        sources: [SlotId; 3],
    },
    Subgroup,
}

pub(super) struct Links {
    /// A value that is read in place needs no link, since its cell stands for it.
    holders: Table<SlotId, SlotId>,
    all: Vec<Link>,
    before_access: Table<AccessId, Range<usize>>,
    before_exit: Table<BlockId, Range<usize>>,
}

impl Links {
    pub fn of(program: &Program) -> Self {
        use InstructionKind::*;
        let mut holders = Table::from_iter(program.slots.ids().iter());
        for (value, cell) in program.instructions.entries().iter().filter_map(|it| it.alias()) {
            holders[value.slot] = cell.slot;
        }
        let copy = |to, from: SlotId| LinkKind::Copy { to, from: holders[from] };
        let mut all = Vec::new();
        let mut before_access = program.accesses.map(|_| 0..0);
        let before_exit = program.blocks.map(|block| {
            let mut start = all.len();
            for id in block.instructions.iter() {
                let kind = match program.instructions[id].kind {
                    Read { in_place: true, .. } | Phi { in_place: true, .. } => continue,
                    Read { result, cell, .. } | Phi { result, cell, .. } => {
                        copy(result.slot, cell.slot)
                    }
                    Write { cell, value } | PhiInput { cell, value } => copy(cell.slot, value.slot),
                    Keep { result, value } => copy(result.slot, value.slot),
                    Compute(ref compute) => {
                        let last = compute.sources.len() - 1;
                        let sources =
                            [0, 1, 2].map(|place| holders[compute.sources[last.min(place)].slot]);
                        LinkKind::Compute { result: compute.result.slot, sources }
                    }
                    Subgroup(_) => LinkKind::Subgroup,
                    Access(access) => {
                        before_access[access] = start..all.len();
                        start = all.len();
                        continue;
                    }
                    _ => continue,
                };
                all.push(Link { instruction: id, kind });
            }
            start..all.len()
        });
        Self { holders, all, before_access, before_exit }
    }

    /// Gives the slot in which the chain to a value ends.
    #[inline]
    pub fn holder(&self, slot: SlotId) -> SlotId {
        self.holders[slot]
    }

    /// Gives the links since the block's start, or since the access before this one.
    #[inline]
    pub fn before_access(&self, access: AccessId) -> &[Link] {
        &self.all[self.before_access[access].clone()]
    }

    /// Gives the links after a block's last access.
    #[inline]
    pub fn before_exit(&self, block: BlockId) -> &[Link] {
        &self.all[self.before_exit[block].clone()]
    }
}
