//! What translation must know of a function before it starts: the order of its blocks, and how long
//! its values live.

use std::collections::{HashMap, HashSet};

use crate::spirv::word;
use rspirv::dr::{Block, Function, Instruction, Operand};
use rspirv::spirv::{Op, Word};

/// The order of one function's blocks, and the values that need special care in translation.
pub(super) struct FunctionFlow<'m> {
    /// The blocks in structured order, each with its label.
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

/// Returns the blocks that a terminator can go to.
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
        .rfind(|instruction| matches!(instruction.class.opcode, Op::LoopMerge | Op::SelectionMerge))
}

impl<'m> FunctionFlow<'m> {
    pub fn of(function: &'m Function) -> Self {
        let blocks = structured_order(function);
        let positions: HashMap<Word, usize> =
            blocks.iter().map(|(label, _)| *label).zip(0..).collect();

        // Find the block of each value's last use. A phi uses a value in the block that it comes
        // from.
        let mut last_use = HashMap::new();
        for (position, (_, block)) in blocks.iter().enumerate() {
            for instruction in &block.instructions {
                let used: Vec<_> = ids(instruction).collect();
                for (index, &id) in used.iter().enumerate() {
                    let from = used.get(index + 1).filter(|_| instruction.class.opcode == Op::Phi);
                    let position =
                        from.and_then(|label| positions.get(label)).map_or(position, |&from| from);
                    let last: &mut usize = last_use.entry(id).or_default();
                    *last = position.max(*last);
                }
            }
        }

        let mut escaping = HashSet::new();
        let mut transient = HashSet::new();
        let mut loop_ends = Vec::new();
        let in_phis = blocks
            .iter()
            .flat_map(|(_, block)| &block.instructions)
            .filter(|instruction| instruction.class.opcode == Op::Phi);
        let in_phis: HashSet<_> = in_phis.flat_map(ids).collect();
        for (position, (_, block)) in blocks.iter().enumerate() {
            loop_ends.retain(|&end| end > position);
            let header = merge(block).filter(|merge| merge.class.opcode == Op::LoopMerge);
            if let Some(&end) = header.and_then(|merge| positions.get(&word(merge, 0)?)) {
                loop_ends.push(end);
            }
            let used_from =
                |id: &Word, end: usize| last_use.get(id).is_some_and(|&last| last >= end);
            if let Some(&end) = loop_ends.last() {
                escaping.extend(
                    block
                        .instructions
                        .iter()
                        .filter_map(|instruction| instruction.result_id)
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

/// Returns the blocks in reverse post-order. The search visits a header's merge block and continue
/// target first, so that they come last.
fn structured_order(function: &Function) -> Vec<(Word, &Block)> {
    let by_label: HashMap<Word, &Block> =
        function.blocks.iter().filter_map(|block| Some((block.label_id()?, block))).collect();
    let mut order = Vec::new();
    let mut seen = HashSet::new();
    let mut stack = Vec::from_iter(
        function.blocks.first().and_then(Block::label_id).map(|entry| (entry, false)),
    );
    while let Some((label, is_done)) = stack.pop() {
        let Some(&block) = by_label.get(&label) else { continue };
        if is_done {
            order.push((label, block));
        } else if seen.insert(label) {
            stack.push((label, true));
            let successors = targets(block.instructions.last().expect("a block has a terminator"));
            let later = merge(block).into_iter().flat_map(|merge| ids(merge).rev());
            stack.extend(successors.into_iter().chain(later).map(|label| (label, false)));
        }
    }
    order.reverse();
    order
}

/// Returns the loads of a block whose values are last used before the next store.
fn transient_loads(block: &Block, outlives_block: impl Fn(Word) -> bool) -> Vec<Word> {
    let mut last_use = HashMap::<Word, usize>::new();
    let mut next_store = usize::MAX - 1;
    let mut loads = Vec::new();
    for (position, instruction) in block.instructions.iter().enumerate().rev() {
        let own = instruction.result_id.map(|id| {
            if outlives_block(id) {
                usize::MAX
            } else {
                last_use.get(&id).copied().unwrap_or(position)
            }
        });
        // These results are made of their operands' own values, which must last as long.
        let until = match instruction.class.opcode {
            Op::AccessChain
            | Op::InBoundsAccessChain
            | Op::Bitcast
            | Op::CompositeConstruct
            | Op::CompositeExtract
            | Op::CompositeInsert
            | Op::CopyLogical
            | Op::CopyObject
            | Op::ExpectKHR
            | Op::Transpose
            | Op::VectorShuffle => own.unwrap_or(position),
            Op::FunctionCall => usize::MAX,
            _ => position,
        };
        for id in ids(instruction) {
            last_use.entry(id).and_modify(|last| *last = until.max(*last)).or_insert(until);
        }
        match instruction.class.opcode {
            // A store of several scalars could overwrite one that it has yet to read, as in `v =
            // v.yx`.
            Op::Load if own.is_some_and(|until| until < next_store) => {
                loads.extend(instruction.result_id)
            }
            Op::Store | Op::CopyMemory | Op::FunctionCall => next_store = position,
            Op::ExtInst if super::glsl::stores(instruction) => next_store = position,
            _ => {}
        }
    }
    loads
}
