//! Emitting steps. An operation on constants is done at once, which also evaluates specialization.

use std::collections::{HashMap, HashSet};

use rspirv::spirv::Op;
use vklab_device::Scalar;

use super::{Lowered, Refusal};
use crate::alu::combine::float_bits;
use crate::program::{
    Access, AccessKind, Block, BlockId, Cost, Exit, LineId, Program, Step, Value, words,
};
use crate::registers::{Alu, Issue, Operands, Reg};

/// Registers, steps and blocks, once every call is inlined.
const MAX_SIZE: usize = 1 << 19;
/// Atomics and fences are followed lane by lane, so they take more from the step budget.
const ORDERING_STEPS: u64 = 32;

pub(super) struct Builder {
    pub program: Program,
    pub line: LineId,
    /// The block that is being filled.
    block: Block,
    /// Where each label ended up. Until `finish`, exits hold labels.
    labels: Vec<BlockId>,
    line_ids: HashMap<(String, Option<usize>), LineId>,
    constants: HashMap<(u64, u32), Reg>,
    known: HashSet<Reg>,
    /// The results of multiplications, which a compiler fuses with an addition.
    products: HashSet<Reg>,
    /// The next step is a counted instruction.
    is_counted: bool,
    /// All that has been emitted or looked at.
    size: usize,
}

impl Builder {
    pub fn new(file: &str, workgroup: [u32; 3]) -> Self {
        let program = Program { workgroup, lines: vec![(file.into(), None)], ..Program::default() };
        let (block, labels, line_ids, constants, known, products) = Default::default();
        Self {
            program,
            line: 0,
            block,
            labels,
            line_ids,
            constants,
            known,
            products,
            is_counted: false,
            size: 0,
        }
    }

    pub fn finish(mut self) -> Program {
        for block in &mut self.program.blocks {
            let targets: Vec<&mut BlockId> = match &mut block.exit {
                Exit::Jump(next) | Exit::Barrier { next, .. } => vec![next],
                Exit::Branch { targets, .. } => targets.iter_mut().collect(),
                Exit::Switch { cases, default, .. } => {
                    cases.iter_mut().map(|(_, target)| target).chain([default]).collect()
                }
                Exit::Return => Vec::new(),
            };
            targets.into_iter().for_each(|target| *target = self.labels[*target as usize]);
        }
        self.program
    }

    pub fn check_size(&mut self) -> Lowered<()> {
        self.size += 1;
        if self.size + self.program.registers.count() > MAX_SIZE {
            return Err(Refusal::TooLarge(format!(
                "over {MAX_SIZE} operations and registers, once its calls are inlined"
            )));
        }
        Ok(())
    }

    pub fn place(&self) -> (String, Option<usize>) {
        self.program.lines[self.line as usize].clone()
    }

    pub fn set_place(&mut self, file: &str, line: usize) {
        let lines = &mut self.program.lines;
        self.line = *self.line_ids.entry((file.into(), Some(line))).or_insert_with_key(|place| {
            lines.push(place.clone());
            lines.len() as LineId - 1
        });
    }

    /// A built-in is declared on no line, so an operation takes its place.
    pub fn note_subgroup_use(&mut self) {
        let first = &mut self.program.subgroup_use;
        *first = first.filter(|&line| line != 0).or(Some(self.line));
    }

    pub fn label(&mut self) -> BlockId {
        self.labels.push(0);
        self.labels.len() as BlockId - 1
    }

    /// Gives a label to the block that is being filled, which must be empty.
    pub fn start(&mut self, label: BlockId) {
        self.labels[label as usize] = self.position();
    }

    pub fn position(&self) -> BlockId {
        self.program.blocks.len() as BlockId
    }

    pub fn end(&mut self, exit: Exit) {
        let block = std::mem::take(&mut self.block);
        self.program.blocks.push(Block {
            exit,
            line: self.line,
            charge: block.charge + 1,
            ..block
        });
    }

    pub fn step(&mut self, step: Step) {
        self.block.charge += match &step {
            Step::Undefine { count, .. } => 1 + u64::from(count / 16),
            Step::Access(site) => match &self.program.accesses[*site as usize] {
                Access { kind: AccessKind::Atomic { .. }, .. } => ORDERING_STEPS,
                access => access.parts.len() as u64,
            },
            Step::Fence(_) | Step::WaveBarrier(_) => ORDERING_STEPS,
            _ => 1,
        };
        (self.size, self.is_counted) = (self.size + 1, false);
        self.block.steps.push(step);
    }

    /// Counts one instruction on the current line.
    pub fn count(&mut self, flops: u32) {
        self.is_counted = true;
        let costs = &mut self.block.costs;
        if costs.last().is_none_or(|cost| cost.line != self.line) {
            costs.push(Cost { line: self.line, instructions: 0, flops: 0 });
        }
        if let Some(cost) = costs.last_mut() {
            (cost.instructions, cost.flops) =
                (cost.instructions + 1, cost.flops + u64::from(flops));
        }
    }

    pub fn allocate(&mut self, scalar: Scalar) -> Value {
        Value { reg: self.program.registers.grow(words(scalar) as usize), scalar }
    }

    /// Consecutive registers.
    pub fn allocate_all(&mut self, scalars: &[Scalar]) -> Vec<Value> {
        scalars.iter().map(|&scalar| self.allocate(scalar)).collect()
    }

    pub fn constant(&mut self, scalar: Scalar, bits: u64) -> Value {
        if let Some(&reg) = self.constants.get(&(bits, words(scalar))) {
            return Value { reg, scalar };
        }
        let value = self.allocate(scalar);
        for (reg, word) in value.registers().zip([bits as u32, (bits >> 32) as u32]) {
            self.program.registers.set_uniform(reg, word);
        }
        self.constants.insert((bits, words(scalar)), value.reg);
        self.known.insert(value.reg);
        value
    }

    pub fn float(&mut self, scalar: Scalar, value: f64) -> Value {
        self.constant(scalar, float_bits(scalar, value))
    }

    /// The bits of a constant.
    pub fn known(&self, value: Value) -> Option<u64> {
        self.known
            .contains(&value.reg)
            .then(|| self.program.registers.bits(value.reg, value.scalar.size(), 0))
    }

    /// An operation that counts as one instruction.
    pub fn op(&mut self, (alu, flops): (Alu, u32), sources: &[Value], result: Scalar) -> Value {
        self.count(flops);
        self.free_op(alu, sources, [0; 2], result)
    }

    /// An operation that is not counted: addressing, or a part of one that is.
    pub fn free_op(
        &mut self,
        alu: Alu,
        sources: &[Value],
        immediates: [u32; 2],
        result: Scalar,
    ) -> Value {
        let result = self.allocate(result);
        let issue = match (std::mem::take(&mut self.is_counted), result.scalar) {
            (false, _) => Issue::Free,
            (true, Scalar::F64) => Issue::Double,
            (true, _) => Issue::Plain,
        };
        let result_words = words(result.scalar) as u8;
        let mut operands =
            Operands { result: result.reg, immediates, result_words, issue, ..Operands::default() };
        for (place, source) in sources.iter().enumerate().take(3) {
            operands.sources[place] = source.reg;
            operands.source_words[place] = words(source.scalar) as u8;
        }
        if sources.iter().all(|source| self.known.contains(&source.reg)) {
            alu(&mut self.program.registers, &operands);
            self.known.insert(result.reg);
        } else {
            self.step(Step::Alu(alu, operands));
        }
        result
    }

    /// Corrects what the last operation takes of a SIMD, if it made `result` and is not of doubles.
    pub fn price(&mut self, result: Value, issue: Issue) -> Value {
        if let Some(Step::Alu(_, operands)) = self.block.steps.last_mut()
            && operands.result == result.reg
            && (operands.issue != Issue::Double || issue == Issue::Free)
        {
            operands.issue = issue;
        }
        result
    }

    /// Prices a core operation as a compiler would emit it.
    pub fn price_core(&mut self, op: Op, sources: &[Value], result: Value) -> Value {
        let issue = match op {
            Op::FMul => {
                self.products.insert(result.reg);
                return result;
            }
            Op::FAdd | Op::FSub
                if sources.iter().any(|source| self.products.remove(&source.reg)) =>
            {
                Issue::Free
            }
            Op::FNegate => Issue::Free,
            Op::FDiv => Issue::Slow,
            Op::UDiv | Op::SDiv | Op::UMod | Op::SMod | Op::SRem => match self.known(sources[1]) {
                Some(divisor) if divisor.is_power_of_two() => return result,
                Some(_) => Issue::Slow,
                None => Issue::Division,
            },
            _ => return result,
        };
        self.price(result, issue)
    }

    /// Forgets what the constants of a module cost.
    pub fn clear_costs(&mut self) {
        self.block.costs.clear();
        self.is_counted = false;
    }

    /// A copy that later stores to `from` do not change.
    pub fn snapshot(&mut self, from: Value) -> Value {
        let to = self.allocate(from.scalar);
        to.registers()
            .zip(from.registers())
            .for_each(|(to, from)| self.step(Step::Copy { to, from }));
        to
    }

    /// Changes only the active lanes.
    pub fn assign(&mut self, to: &[Value], from: &[Value]) {
        for (to, from) in to.iter().zip(from) {
            to.registers()
                .zip(from.registers())
                .for_each(|(to, from)| self.step(Step::Move { to, from }));
        }
    }

    /// A copy that each lane keeps after it has left a loop in which other lanes go on.
    pub fn keep(&mut self, from: Value) -> Value {
        if self.known(from).is_some() {
            return from;
        }
        let to = self.allocate(from.scalar);
        self.assign(&[to], &[from]);
        to
    }
}
