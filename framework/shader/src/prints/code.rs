//! A module's functions as flat tables of instructions and blocks, with their control flow.

use std::collections::HashMap;
use std::ops::Range;

use rspirv::dr::{self, Instruction, Operand};
use rspirv::spirv::{Op, Word};
use vklab_ir::spirv::{Module, word};

/// The index of an instruction among those of all blocks.
pub(super) type Node = usize;

/// The instructions, blocks and functions of a module, each numbered in the module's order.
pub(super) struct Code<'m> {
    pub module: &'m Module,
    pub instructions: Vec<&'m Instruction>,
    /// This has the block of each instruction.
    pub block_of: Vec<usize>,
    pub blocks: Vec<Block>,
    pub functions: Vec<Function>,
    pub node_of: HashMap<Word, Node>,
    pub block_with_label: HashMap<Word, usize>,
    pub function_with_id: HashMap<Word, usize>,
    pub parameters: HashMap<Word, Parameter>,
}

#[derive(Default)]
pub(super) struct Block {
    pub function: usize,
    pub nodes: Range<Node>,
    pub successors: Vec<usize>,
    pub predecessors: Vec<usize>,
    /// The header of a selection or a loop has this.
    pub construct: Option<Construct>,
    /// The branches that end these blocks decide whether this one runs.
    pub controllers: Vec<usize>,
}

/// A selection or a loop, as its header declares it.
#[derive(Clone, Copy)]
pub(super) struct Construct {
    pub merge: usize,
    /// Only a loop has one.
    pub continue_target: Option<usize>,
}

pub(super) struct Function {
    pub blocks: Range<usize>,
    pub parameters: Vec<Word>,
    /// These instructions call it.
    pub calls: Vec<Node>,
}

#[derive(Clone, Copy)]
pub(super) struct Parameter {
    pub function: usize,
    pub position: usize,
}

impl Block {
    pub fn terminator(&self) -> Node {
        self.nodes.end - 1
    }
}

/// Gives the ids among an instruction's operands.
pub(super) fn ids(instruction: &Instruction) -> impl Iterator<Item = Word> {
    instruction.operands.iter().filter_map(Operand::id_ref_any)
}

pub(super) fn is_merge(instruction: &Instruction) -> bool {
    matches!(instruction.class.opcode, Op::SelectionMerge | Op::LoopMerge)
}

/// Sets the `controllers` of one function's blocks, of which the first has the number `first`.
fn find_controllers(blocks: &mut [Block], first: usize) {
    // A header also leads straight to its merge block. Every block then reaches the exit, even in an
    // endless loop, and each depends on the constructs that hold it.
    let successors = Vec::from_iter(blocks.iter().map(|block| {
        let merge = block.construct.map(|construct| construct.merge);
        let next = Vec::from_iter(block.successors.iter().chain(&merge).map(|next| next - first));
        if next.is_empty() { vec![blocks.len()] } else { next }
    }));
    for (block, controllers) in blocks.iter_mut().zip(super::control::controllers(&successors)) {
        block.controllers = controllers.into_iter().map(|branch| first + branch).collect();
    }
}

impl<'m> Code<'m> {
    pub fn of(module: &'m Module) -> Self {
        let mut code = Self {
            module,
            instructions: Vec::new(),
            block_of: Vec::new(),
            blocks: Vec::new(),
            functions: Vec::new(),
            node_of: HashMap::new(),
            block_with_label: HashMap::new(),
            function_with_id: HashMap::new(),
            parameters: HashMap::new(),
        };
        module.raw.functions.iter().for_each(|function| code.add_function(function));
        (0..code.blocks.len()).for_each(|block| code.link(block));
        for node in 0..code.instructions.len() {
            if let Some(callee) = code.callee(node) {
                code.functions[callee].calls.push(node);
            }
        }
        for function in &code.functions {
            find_controllers(&mut code.blocks[function.blocks.clone()], function.blocks.start);
        }
        code
    }

    fn add_function(&mut self, raw: &'m dr::Function) {
        let function = self.functions.len();
        let first_block = self.blocks.len();
        for block in &raw.blocks {
            let first = self.instructions.len();
            for instruction in &block.instructions {
                self.node_of.extend(instruction.result_id.map(|id| (id, self.instructions.len())));
                self.instructions.push(instruction);
                self.block_of.push(self.blocks.len());
            }
            self.block_with_label.extend(block.label_id().map(|id| (id, self.blocks.len())));
            let nodes = first..self.instructions.len();
            self.blocks.push(Block { function, nodes, ..Block::default() });
        }
        let parameters = Vec::from_iter(raw.parameters.iter().filter_map(|it| it.result_id));
        for (position, &id) in parameters.iter().enumerate() {
            self.parameters.insert(id, Parameter { function, position });
        }
        self.function_with_id.extend(raw.def_id().map(|id| (id, function)));
        let blocks = first_block..self.blocks.len();
        self.functions.push(Function { blocks, parameters, calls: Vec::new() });
    }

    /// Gives the blocks that an instruction names.
    pub fn named_blocks(&self, node: Node) -> Vec<usize> {
        let labels = ids(self.instructions[node]);
        labels.filter_map(|id| self.block_with_label.get(&id).copied()).collect()
    }

    fn link(&mut self, block: usize) {
        let successors = self.named_blocks(self.blocks[block].terminator());
        successors.iter().for_each(|&next| self.blocks[next].predecessors.push(block));
        self.blocks[block].successors = successors;
        let merge = self.blocks[block].nodes.clone().rfind(|&it| is_merge(self.instructions[it]));
        let named = merge.map(|node| self.named_blocks(node));
        self.blocks[block].construct = named
            .map(|named| Construct { merge: named[0], continue_target: named.get(1).copied() });
    }

    pub fn opcode(&self, node: Node) -> Op {
        self.instructions[node].class.opcode
    }

    pub fn function_of(&self, node: Node) -> usize {
        self.blocks[self.block_of[node]].function
    }

    /// Gives the function that an instruction calls, if it is a call.
    pub fn callee(&self, node: Node) -> Option<usize> {
        let call =
            Some(self.instructions[node]).filter(|it| it.class.opcode == Op::FunctionCall)?;
        self.function_with_id.get(&word(call, 0)?).copied()
    }

    /// Gives what a call passes for one parameter.
    pub fn argument(&self, call: Node, position: usize) -> Word {
        word(self.instructions[call], 1 + position).expect("a valid call has all its arguments")
    }

    /// Says whether a block ends in a choice, or is the header of a loop.
    pub fn decides(&self, block: usize) -> bool {
        self.blocks[block].construct.is_some() || self.blocks[block].successors.len() > 1
    }
}
