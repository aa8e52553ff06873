//! Writing a module again without its prints, as its compiler would have without those statements.

use std::collections::{HashMap, HashSet};

use rspirv::dr::{self, Builder, Instruction, Operand};
use rspirv::spirv::{Op, Word};
use vklab_ir::spirv::Module;

use super::code::{Code, Node, ids, is_merge};
use super::declarations::{prune, used_ids};
use super::kept::Kept;
use super::variables::Variables;

/// Gives the module without its prints, and without all that exists only for them.
pub(super) fn strip(module: &Module) -> dr::Module {
    let code = Code::of(module);
    let variables = Variables::of(&code);
    let is_print = |&node: &Node| super::is_print(module, code.instructions[node]);
    let prints = Vec::from_iter((0..code.instructions.len()).filter(is_print));
    let kept = Kept::of(&code, &variables, &prints);

    let mut writer = Writer {
        code: &code,
        kept: &kept,
        labels: (module.raw.functions.iter().flat_map(|function| &function.blocks))
            .filter_map(|block| block.label.as_ref())
            .collect(),
        joined: joined_blocks(&code, &kept),
        used: used_ids(&module.raw),
        builder: Builder::new_from_module(module.raw.clone()),
    };
    let mut functions = Vec::new();
    for (index, function) in module.raw.functions.iter().enumerate() {
        if kept.functions.contains(&index) {
            functions.push(dr::Function { blocks: writer.blocks(index), ..function.clone() });
        }
    }
    prune(dr::Module { functions, ..writer.builder.module() }, module)
}

/// Gives the module without the print instructions alone.
pub(super) fn strip_only_prints(module: &Module) -> dr::Module {
    let mut raw = module.raw.clone();
    for block in raw.functions.iter_mut().flat_map(|function| &mut function.blocks) {
        block.instructions.retain(|instruction| !super::is_print(module, instruction));
    }
    prune(raw, module)
}

/// Finds the blocks that only a selection or a loop which goes has parted from the block before.
/// Each has the first block of the run that it joins. Loads merge within a block, so counts depend
/// on this.
fn joined_blocks(code: &Code, kept: &Kept) -> HashMap<usize, usize> {
    let mut mentions = HashMap::<usize, usize>::new();
    for &block in &kept.blocks {
        for named in kept.successors(block).into_iter().chain(kept.declared_by(block)) {
            *mentions.entry(named).or_default() += 1;
        }
    }
    let mut joined = HashMap::new();
    for block in (0..code.blocks.len()).filter(|block| kept.blocks.contains(block)) {
        let [next] = kept.successors(block)[..] else { continue };
        let is_loop = code.blocks[next].construct.is_some_and(|it| it.continue_target.is_some());
        let was_parted = kept.bypass(block).is_some() || (is_loop && kept.bypass(next).is_some());
        if was_parted && mentions[&next] == 1 && kept.declared_by(block).next().is_none() {
            joined.insert(next, joined.get(&block).copied().unwrap_or(block));
        }
    }
    joined
}

/// Writes the blocks that stay.
struct Writer<'a> {
    code: &'a Code<'a>,
    kept: &'a Kept<'a>,
    /// This has the `OpLabel` of each block.
    labels: Vec<&'a Instruction>,
    joined: HashMap<usize, usize>,
    /// The module as written uses these ids.
    used: HashSet<Word>,
    /// This takes new constants.
    builder: Builder,
}

impl Writer<'_> {
    fn blocks(&mut self, function: usize) -> Vec<dr::Block> {
        let mut blocks = Vec::<dr::Block>::new();
        let mut positions = HashMap::<usize, usize>::new();
        for block in self.code.functions[function].blocks.clone() {
            if !self.kept.blocks.contains(&block) {
                continue;
            }
            let instructions = self.instructions(block);
            if let Some(first) = self.joined.get(&block) {
                let earlier = &mut blocks[positions[first]].instructions;
                earlier.pop();
                earlier.extend(instructions);
            } else {
                positions.insert(block, blocks.len());
                blocks.push(dr::Block { label: Some(self.labels[block].clone()), instructions });
            }
        }
        blocks
    }

    fn label(&self, block: usize) -> Operand {
        Operand::IdRef(self.labels[block].result_id.expect("a label has an id"))
    }

    fn instructions(&mut self, block: usize) -> Vec<Instruction> {
        let code = self.code;
        let mut instructions = Vec::new();
        for node in code.blocks[block].nodes.clone() {
            let instruction = code.instructions[node];
            let was_unused = code.opcode(node) == Op::Variable
                && instruction.result_id.is_some_and(|id| !self.used.contains(&id));
            if self.kept.has(node) || was_unused {
                instructions.push(match code.opcode(node) {
                    Op::Phi => self.phi(instruction),
                    Op::FunctionCall => self.call(instruction),
                    _ => instruction.clone(),
                });
            }
        }
        if let Some(merge) = self.kept.bypass(block) {
            instructions.pop();
            instructions.retain(|instruction| !is_merge(instruction));
            instructions.push(Instruction::new(Op::Branch, None, None, vec![self.label(merge)]));
        }
        instructions
    }

    fn phi(&self, phi: &Instruction) -> Instruction {
        let mut operands = Vec::new();
        for pair in Vec::from_iter(ids(phi)).chunks_exact(2) {
            let from = self.code.block_with_label[&pair[1]];
            if self.kept.blocks.contains(&from) {
                let from = self.joined.get(&from).copied().unwrap_or(from);
                operands.extend([Operand::IdRef(pair[0]), self.label(from)]);
            }
        }
        Instruction { operands, ..phi.clone() }
    }

    /// Passes zero for an argument that was only printed.
    fn call(&mut self, call: &Instruction) -> Instruction {
        let mut call = call.clone();
        for operand in &mut call.operands {
            let node = operand.id_ref_any().and_then(|id| self.code.node_of.get(&id));
            let gone = node.filter(|&&node| !self.kept.has(node));
            if let Some(ty) = gone.and_then(|&node| self.code.instructions[node].result_type) {
                *operand = Operand::IdRef(self.builder.constant_null(ty));
            }
        }
        call
    }
}
