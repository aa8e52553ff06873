//! A program: its blocks, and the values and cells that they work on.
//!
//! Blocks stand in structured order: a construct's merge block comes after all its other blocks.
//! A wave that always runs its earliest waiting block therefore reconverges as soon as it can.

use vklab_device::Scalar;

use crate::arithmetic::Combine;
use crate::{
    Access, AccessId, AccessKind, Atomic, BlockId, Fence, Ids, Instruction, InstructionId, LineId,
    Local, LocalId, SlotId, Table, Variable, VariableId,
};

/// One entry point with one set of specialization constants. Its `Display` is the IR's text.
#[derive(Default)]
pub struct Program {
    pub blocks: Table<BlockId, Block>,
    /// These are in the order of their blocks.
    pub instructions: Table<InstructionId, Instruction>,
    pub slots: Table<SlotId, Slot>,
    pub locals: Table<LocalId, Local>,
    pub variables: Table<VariableId, Variable>,
    pub accesses: Table<AccessId, Access>,
    pub lines: Table<LineId, SourceLine>,
    pub workgroup: [u32; 3],
    /// The line of the first thing that depends on the wave size.
    pub subgroup_use: Option<LineId>,
}

impl Program {
    /// Gives the name of the shader's main file.
    pub fn name(&self) -> &str {
        &self.lines[LineId::NONE].file
    }

    /// Gives the line of the atomic that most likely makes a result depend on the order of atomics:
    /// the first whose result is used or that replaces a value, or else the first of all.
    pub fn order_use(&self) -> Option<LineId> {
        let atomics = self.accesses.entries().iter().filter_map(|access| match access.kind {
            AccessKind::Atomic(atomic) => Some((atomic, access.line)),
            _ => None,
        });
        let commutes = |atomic: &Atomic| {
            !atomic.is_result_used && !matches!(atomic.change, Some((Combine::Replace, _)))
        };
        atomics.min_by_key(|(atomic, _)| commutes(atomic)).map(|(_, line)| line)
    }

    /// Gives the bits of a value that is a constant.
    pub fn constant(&self, value: Value) -> Option<u64> {
        match self.slots[value.slot].kind {
            SlotKind::Constant(bits) => Some(bits & value.scalar.mask()),
            _ => None,
        }
    }

    /// Gives a cell's name as the shader would spell it, such as `sums[2].x`.
    pub fn cell_name(&self, cell: SlotId) -> Option<String> {
        let SlotKind::Cell(local) = self.slots[cell].kind else { return None };
        let local = &self.locals[local];
        Some(local.name.clone()? + &local.members.path(local.cells.position(cell)?))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct SourceLine {
    pub file: String,
    /// A module with no debug information has no numbers.
    pub number: Option<usize>,
}

/// One scalar in each lane.
#[derive(Clone, Copy, Debug)]
pub struct Slot {
    pub scalar: Scalar,
    pub kind: SlotKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SlotKind {
    Constant(u64),
    /// Exactly one instruction defines it.
    Value,
    /// It is one scalar of this local variable.
    Cell(LocalId),
    /// It carries a phi's input from the end of one block to the start of the next.
    PhiCell,
}

/// A constant or an SSA value, with the type that it is read as. A bitcast between types of one
/// size needs no instruction, since it only changes that type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Value {
    pub slot: SlotId,
    /// A boolean is a `u32` that is 0 or 1.
    pub scalar: Scalar,
}

impl Value {
    /// Gives the same bits, read as `u`nsigned, s`i`gned or `f`loat.
    pub fn read_as(self, letter: char) -> Self {
        Self { scalar: self.scalar.with_letter(letter), ..self }
    }
}

/// A slot that can be written many times. Arithmetic never uses one: it must be read into a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cell {
    pub slot: SlotId,
}

/// Gives the 32-bit words that a scalar takes in a register file.
#[inline]
pub fn words(scalar: Scalar) -> u32 {
    scalar.size().div_ceil(4) as u32
}

pub struct Block {
    pub instructions: Ids<InstructionId>,
    pub exit: Exit,
    pub exit_line: LineId,
    /// What the shader as written does here, which includes operations on constants.
    pub costs: Vec<Cost>,
    /// What one execution takes from the step budget.
    pub steps: u64,
}

/// What one execution of a block counts on one line.
pub struct Cost {
    pub line: LineId,
    pub instructions: u64,
    /// Each active lane does this many.
    pub flops: u64,
}

/// How a block ends.
pub enum Exit {
    Jump(BlockId),
    Branch {
        condition: Value,
        /// The first is taken where the condition is true.
        targets: [BlockId; 2],
    },
    Switch {
        selector: Value,
        /// The cases are sorted by their values.
        cases: Vec<(u64, BlockId)>,
        default: BlockId,
    },
    /// The wave waits for the rest of its workgroup.
    Barrier {
        fence: Fence,
        next: BlockId,
    },
    Return,
}

impl Exit {
    pub fn targets(&self) -> Vec<BlockId> {
        match self {
            Self::Jump(next) | Self::Barrier { next, .. } => vec![*next],
            Self::Branch { targets, .. } => targets.to_vec(),
            Self::Switch { cases, default, .. } => {
                cases.iter().map(|&(_, target)| target).chain([*default]).collect()
            }
            Self::Return => Vec::new(),
        }
    }

    /// Gives the value that decides where the exit goes.
    #[inline]
    pub fn decider(&self) -> Option<Value> {
        match *self {
            Self::Branch { condition, .. } => Some(condition),
            Self::Switch { selector, .. } => Some(selector),
            _ => None,
        }
    }
}
