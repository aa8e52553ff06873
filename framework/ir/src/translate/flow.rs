//! What translation must know of a function before it starts: the order of its blocks, and how long
//! its values live.

use std::collections::{HashMap, HashSet};

use crate::spirv::word;
use rspirv::dr::{Block, Function, Instruction, Operand};
use rspirv::spirv::{Op, Word};

pub(super) struct Flow<'m> {
    /// In structured order, each with its label.
    pub blocks: Vec<(Word, &'m Block)>,
    /// Values that are made in a loop and used after it.
    pub escaping: HashSet<Word>,
    /// Loads after which nothing is stored while their value is in use. Such a load of a local
    /// variable needs no copy.
    pub transient: HashSet<Word>,
}

fn ids(instruction: &Instruction) -> impl DoubleEndedIterator<Item = Word> {
    instruction.operands.iter().filter_map(Operand::id_ref_any)
}

/// The blocks that a terminator can go to.
pub(super) fn targets(terminator: &Instruction) -> Vec<Word> {
    match terminator.class.opcode {
        Op::Branch => ids(terminator).collect(),
        Op::BranchConditional | Op::Switch => ids(terminator).skip(1).collect(),
        _ => Vec::new(),
    }
}

fn merge(block: &Block) -> Option<&Instruction> {
    block
        .instructions
        .iter()
        .rfind(|step| matches!(step.class.opcode, Op::LoopMerge | Op::SelectionMerge))
}

impl<'m> Flow<'m> {
    pub fn of(function: &'m Function) -> Self {
        let blocks = structured_order(function);
        let positions: HashMap<Word, usize> =
            blocks.iter().map(|(label, _)| *label).zip(0..).collect();

        // The block of each value's last use. A phi uses its values where they come from.
        let mut last_use = HashMap::new();
        for (position, (_, block)) in blocks.iter().enumerate() {
            for step in &block.instructions {
                let used: Vec<_> = ids(step).collect();
                for (index, &id) in used.iter().enumerate() {
                    let from = used.get(index + 1).filter(|_| step.class.opcode == Op::Phi);
                    let position =
                        from.and_then(|label| positions.get(label)).map_or(position, |&from| from);
                    let last: &mut usize = last_use.entry(id).or_default();
                    *last = position.max(*last);
                }
            }
        }

        let (mut escaping, mut transient, mut loop_ends) =
            (HashSet::new(), HashSet::new(), Vec::new());
        let in_phis = blocks
            .iter()
            .flat_map(|(_, block)| &block.instructions)
            .filter(|step| step.class.opcode == Op::Phi);
        let in_phis: HashSet<_> = in_phis.flat_map(ids).collect();
        for (position, (_, block)) in blocks.iter().enumerate() {
            loop_ends.retain(|&end| end > position);
            let header = merge(block).filter(|merge| merge.class.opcode == Op::LoopMerge);
            loop_ends.extend(header.and_then(|merge| positions.get(&word(merge, 0)?)));
            let used_from =
                |id: &Word, end: usize| last_use.get(id).is_some_and(|&last| last >= end);
            if let Some(&end) = loop_ends.last() {
                escaping.extend(
                    block
                        .instructions
                        .iter()
                        .filter_map(|step| step.result_id)
                        .filter(|id| used_from(id, end)),
                );
            }
            transient.extend(transient_loads(block, |id| {
                used_from(&id, position + 1) || in_phis.contains(&id)
            }));
        }
        Self { blocks, escaping, transient }
    }
}

/// Reverse post-order, in which a header's merge block and continue target are visited first.
fn structured_order(function: &Function) -> Vec<(Word, &Block)> {
    let by_label: HashMap<Word, &Block> =
        function.blocks.iter().filter_map(|block| Some((block.label_id()?, block))).collect();
    let (mut order, mut seen) = (Vec::new(), HashSet::new());
    let mut stack = Vec::from_iter(
        function.blocks.first().and_then(Block::label_id).map(|entry| (entry, false)),
    );
    while let Some((label, is_done)) = stack.pop() {
        let Some(&block) = by_label.get(&label) else { continue };
        if is_done {
            order.push((label, block));
        } else if seen.insert(label) {
            stack.push((label, true));
            let successors = block.instructions.last().map(targets).unwrap_or_default();
            let later = merge(block).into_iter().flat_map(|merge| ids(merge).rev());
            stack.extend(successors.into_iter().chain(later).map(|label| (label, false)));
        }
    }
    order.reverse();
    order
}

fn transient_loads(block: &Block, outlives_block: impl Fn(Word) -> bool) -> Vec<Word> {
    let (mut last_use, mut next_store, mut loads) =
        (HashMap::<Word, usize>::new(), usize::MAX - 1, Vec::new());
    for (position, step) in block.instructions.iter().enumerate().rev() {
        let own = step.result_id.map(|id| {
            if outlives_block(id) {
                usize::MAX
            } else {
                last_use.get(&id).copied().unwrap_or(position)
            }
        });
        // These results are made of their operands' own values, which must last as long.
        let until = match step.class.opcode {
            Op::AccessChain
            | Op::InBoundsAccessChain
            | Op::Bitcast
            | Op::CompositeConstruct
            | Op::CompositeExtract
            | Op::CompositeInsert
            | Op::CopyLogical
            | Op::CopyObject
            | Op::Transpose
            | Op::VectorShuffle => own.unwrap_or(position),
            Op::FunctionCall => usize::MAX,
            _ => position,
        };
        for id in ids(step) {
            last_use.entry(id).and_modify(|last| *last = until.max(*last)).or_insert(until);
        }
        match step.class.opcode {
            // A store of several scalars could overwrite one that it has yet to read, as in `v = v.yx`.
            Op::Load if own.is_some_and(|until| until < next_store) => loads.extend(step.result_id),
            Op::Store | Op::CopyMemory | Op::FunctionCall => next_store = position,
            Op::ExtInst if super::glsl::stores(step) => next_store = position,
            _ => {}
        }
    }
    loads
}
