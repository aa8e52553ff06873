//! Deciding what is left of a shader once its prints are gone.
//!
//! What the shader's effects and [assignments](super::assignments) depend on stays. What only its
//! prints depend on goes. The rest is dead code, which counts as in any other shader, unless it
//! stands in a branch or a function that goes.

use std::collections::HashSet;

use rspirv::spirv::Op;
use vklab_ir::spirv::word;

use super::code::{Code, Node};
use super::slice::Slice;
use super::variables::{Variables, is_structure};
use super::{assignments, loops};

/// The parts of a module that stay.
pub(super) struct Kept<'a> {
    code: &'a Code<'a>,
    slice: Slice<'a>,
    pub functions: HashSet<usize>,
    pub blocks: HashSet<usize>,
}

impl<'a> Kept<'a> {
    pub fn of(code: &'a Code, variables: &'a Variables, prints: &[Node]) -> Self {
        let mut needed = Slice::new(code, variables);
        needed.add_effects(variables.effects(code));
        needed.add_effects(loops::not_counting(code, variables));
        let for_prints = for_prints(code, variables, &needed, prints);
        let within = blocks_for_prints(code, &needed, &for_prints);
        needed.add(assignments::that_stay(code, variables, &for_prints, &within));
        let dead =
            dead_code(code, &needed, &for_prints, &blocks_for_prints(code, &needed, &for_prints));

        let mut kept =
            Self { code, slice: needed, functions: HashSet::new(), blocks: HashSet::new() };
        let entries = code.module.raw.entry_points.iter().filter_map(|entry| word(entry, 1));
        let entries = HashSet::<_>::from_iter(entries.map(|id| code.function_with_id[&id]));
        loop {
            let runs = |&it: &usize| entries.contains(&it) || kept.slice.calls(it);
            kept.functions = (0..code.functions.len()).filter(runs).collect();
            kept.blocks = kept.reached_blocks();
            let dead = dead.iter().filter(|&&it| kept.functions.contains(&code.function_of(it)));
            // A branch that does not matter still stays, if there is no way round it.
            let is_unavoidable = |&&it: &&usize| code.decides(it) && kept.bypass(it).is_none();
            let branches = kept.blocks.iter().filter(is_unavoidable);
            let all = dead.copied().chain(branches.map(|&it| code.blocks[it].terminator()));
            let missing = Vec::from_iter(all.filter(|&node| !kept.slice.has(node)));
            if missing.is_empty() {
                return kept;
            }
            kept.slice.add(missing);
        }
    }

    pub fn has(&self, node: Node) -> bool {
        self.slice.has(node) || is_structure(self.code, node)
    }

    /// Gives the merge block of a header whose selection or loop goes.
    pub fn bypass(&self, header: usize) -> Option<usize> {
        let block = &self.code.blocks[header];
        let merge = block.construct.filter(|_| !self.slice.has(block.terminator()))?.merge;
        (!self.code.blocks[merge].predecessors.is_empty()).then_some(merge)
    }

    /// Gives the blocks that a block still branches to.
    pub fn successors(&self, block: usize) -> Vec<usize> {
        self.bypass(block).map_or_else(|| self.code.blocks[block].successors.clone(), |it| vec![it])
    }

    /// Gives the merge block and the continue target of a header whose selection or loop stays.
    pub fn declared_by(&self, block: usize) -> impl Iterator<Item = usize> + use<> {
        let construct = self.code.blocks[block].construct.filter(|_| self.bypass(block).is_none());
        construct.into_iter().flat_map(|it| it.continue_target.into_iter().chain([it.merge]))
    }

    fn reached_blocks(&self) -> HashSet<usize> {
        let functions = self.functions.iter().map(|&function| &self.code.functions[function]);
        let mut waiting = Vec::from_iter(functions.filter_map(|it| it.blocks.clone().next()));
        let mut reached = HashSet::new();
        while let Some(block) = waiting.pop() {
            if reached.insert(block) {
                waiting.extend(self.successors(block).into_iter().chain(self.declared_by(block)));
            }
        }
        reached
    }
}

/// Gives the prints, what they depend on, and every write of a variable that only they read.
fn for_prints<'a>(
    code: &'a Code,
    variables: &'a Variables,
    needed: &Slice,
    prints: &[Node],
) -> Slice<'a> {
    let mut slice = Slice::new(code, variables);
    slice.add_effects(prints.iter().copied());
    loop {
        let writers = slice.read.difference(&needed.read).flat_map(|&it| variables.writers(it));
        let writers = writers.map(|writer| writer.node).filter(|&node| !needed.has(node));
        let missing = Vec::from_iter(writers.filter(|&node| !slice.has(node)));
        if missing.is_empty() {
            return slice;
        }
        slice.add(missing);
    }
}

/// Gives the blocks under the branches that serve only prints, and those of the functions that do.
fn blocks_for_prints(code: &Code, needed: &Slice, for_prints: &Slice) -> HashSet<usize> {
    let mut controlled = vec![Vec::new(); code.blocks.len()];
    for (index, block) in code.blocks.iter().enumerate() {
        block.controllers.iter().for_each(|&controller| controlled[controller].push(index));
    }
    let serves_only_prints = |&block: &usize| {
        let branch = code.blocks[block].terminator();
        for_prints.has(branch) && !needed.has(branch)
    };
    let mut waiting = Vec::from_iter((0..code.blocks.len()).filter(serves_only_prints));
    let mut within = HashSet::new();
    while let Some(block) = waiting.pop() {
        waiting.extend(controlled[block].iter().filter(|&&inner| within.insert(inner)));
    }
    let functions =
        (0..code.functions.len()).filter(|&it| for_prints.calls(it) && !needed.calls(it));
    within.extend(functions.flat_map(|function| code.functions[function].blocks.clone()));
    within
}

/// Gives the instructions that serve neither an effect nor a print, outside the blocks `within`.
fn dead_code(
    code: &Code,
    needed: &Slice,
    for_prints: &Slice,
    within: &HashSet<usize>,
) -> Vec<Node> {
    let is_dead = |&node: &Node| {
        let block = code.block_of[node];
        let is_branch = node == code.blocks[block].terminator() && code.decides(block);
        // A variable stays or goes with its uses.
        (is_branch || !is_structure(code, node))
            && code.opcode(node) != Op::Variable
            && !needed.has(node)
            && !for_prints.has(node)
            && !within.contains(&block)
    };
    (0..code.instructions.len()).filter(is_dead).collect()
}
