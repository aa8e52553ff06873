//! A shader in the form that the interpreter runs: scalar operations on registers, with every call
//! inlined.
//!
//! Blocks stand in structured order: a construct's merge block comes after all its other blocks.
//! A wave that always runs its earliest waiting block therefore reconverges as soon as it can.

use std::collections::HashMap;

use rspirv::spirv::BuiltIn;
use vklab_device::Scalar;

use crate::alu::combine::Combine;
use crate::registers::{Alu, Operands, Reg, Registers};

/// A place in [`Program::lines`].
pub(crate) type LineId = u32;
pub(crate) type BlockId = u32;

#[derive(Default)]
pub(crate) struct Program {
    pub blocks: Vec<Block>,
    pub accesses: Vec<Access>,
    pub variables: Vec<Variable>,
    /// Every register as a wave starts: constants have their values.
    pub registers: Registers,
    pub built_ins: Vec<(BuiltIn, Reg)>,
    /// The registers of each local variable, by its first.
    pub local_sizes: HashMap<Reg, u32>,
    pub workgroup: [u32; 3],
    /// File and line. A module with no debug information has no lines.
    pub lines: Vec<(String, Option<usize>)>,
    /// The first thing that depends on the wave size.
    pub subgroup_use: Option<LineId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Value {
    pub reg: Reg,
    /// A boolean is a `u32` that is 0 or 1.
    pub scalar: Scalar,
}

impl Value {
    pub fn registers(self) -> std::ops::Range<Reg> {
        self.reg..self.reg + words(self.scalar)
    }

    /// The same bits, read as `u`nsigned, s`i`gned or `f`loat.
    pub fn read_as(self, letter: char) -> Self {
        Self { scalar: Scalar::find(letter, self.scalar.size()).unwrap_or(self.scalar), ..self }
    }
}

pub(crate) fn words(scalar: Scalar) -> u32 {
    scalar.size().div_ceil(4) as u32
}

#[derive(Default)]
pub(crate) struct Block {
    pub steps: Vec<Step>,
    pub exit: Exit,
    /// Of the exit.
    pub line: LineId,
    pub costs: Vec<Cost>,
    /// What one execution takes from the step budget.
    pub charge: u64,
}

/// What one execution of a block counts on one line.
pub(crate) struct Cost {
    pub line: LineId,
    pub instructions: u64,
    /// In each active lane.
    pub flops: u64,
}

pub(crate) enum Step {
    Alu(Alu, Operands),
    /// In every lane.
    Copy {
        to: Reg,
        from: Reg,
    },
    /// In the active lanes.
    Move {
        to: Reg,
        from: Reg,
    },
    /// Poisons variables that come into being.
    Undefine {
        first: Reg,
        count: u32,
    },
    /// A place in [`Program::accesses`].
    Access(u32),
    ArrayLength {
        to: Reg,
        variable: u32,
        offset: u32,
        stride: u32,
    },
    Subgroup(Box<Subgroup>),
    Fence(Fence),
    WaveBarrier(Fence),
}

#[derive(Default)]
pub(crate) enum Exit {
    Jump(BlockId),
    Branch {
        condition: Reg,
        targets: [BlockId; 2],
    },
    /// The cases are sorted.
    Switch {
        selector: Value,
        cases: Vec<(u64, BlockId)>,
        default: BlockId,
    },
    Barrier {
        fence: Fence,
        next: BlockId,
    },
    #[default]
    Return,
}

impl Exit {
    pub fn targets(&self) -> Vec<BlockId> {
        match self {
            Self::Jump(next) | Self::Barrier { next, .. } => vec![*next],
            Self::Branch { targets, .. } => targets.to_vec(),
            Self::Switch { cases, default, .. } => {
                cases.iter().map(|case| case.1).chain([*default]).collect()
            }
            Self::Return => Vec::new(),
        }
    }

    /// The register that decides where it goes.
    pub fn decider(&self) -> Option<Reg> {
        match self {
            Self::Branch { condition, .. } => Some(*condition),
            Self::Switch { selector, .. } => Some(selector.reg),
            _ => None,
        }
    }
}

/// The two kinds of memory that barriers order apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Class {
    Shared,
    Buffer,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Scope {
    Wave,
    Workgroup,
    Device,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Fence {
    pub scope: Scope,
    /// By [`Class`].
    pub classes: [bool; 2],
    pub acquire: bool,
    pub release: bool,
}

/// Memory outside the registers.
pub(crate) struct Variable {
    pub home: Home,
    /// The size of the smallest scalar that is accessed in it, up to 4.
    pub grain: u32,
    pub is_written: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Home {
    Shared {
        size: u32,
    },
    /// A place among the kernel's bindings.
    Storage(usize),
    Uniform(usize),
    Push,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Root {
    /// A local or private variable, from its first register. Its offsets count registers.
    Registers(Reg),
    /// A place in [`Program::variables`]. Its offsets count bytes.
    Memory(u32),
}

/// A load, store or atomic of one SPIR-V instruction.
pub(crate) struct Access {
    pub kind: AccessKind,
    pub root: Root,
    /// What is added to each part's offset in each lane.
    pub dynamic: Option<Reg>,
    pub parts: Vec<Part>,
    /// The least offset of the parts, and the end of the last.
    pub extent: (u32, u32),
    /// What it is counted as. Empty where an earlier access's request covers it.
    pub requests: Vec<Request>,
    pub path: Vec<Segment>,
    pub line: LineId,
    pub coherent: bool,
}

impl Access {
    /// The registers of its address and of what it stores.
    pub fn read(&self) -> impl Iterator<Item = Reg> {
        let (stored, operands) = match self.kind {
            AccessKind::Load => (&[][..], [None; 2]),
            AccessKind::Store => (&self.parts[..], [None; 2]),
            AccessKind::Atomic { change, if_equal_to, .. } => {
                (&[][..], [change.map(|change| change.1), if_equal_to])
            }
        };
        let values = stored.iter().map(|part| part.value).chain(operands.into_iter().flatten());
        values.flat_map(Value::registers).chain(self.dynamic)
    }

    pub fn written(&self) -> impl Iterator<Item = Reg> {
        let loaded = self.parts.iter().filter(|_| self.kind != AccessKind::Store);
        loaded.flat_map(|part| part.value.registers())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum AccessKind {
    Load,
    Store,
    /// The one part gets the old value. With no `change`, it is an atomic load.
    Atomic {
        change: Option<(Combine, Value)>,
        if_equal_to: Option<Value>,
        reads: bool,
    },
}

#[derive(Clone, Copy)]
pub(crate) struct Part {
    pub offset: u32,
    pub value: Value,
}

/// Up to 16 bytes of each lane.
#[derive(Clone, Copy)]
pub(crate) struct Request {
    pub offset: u32,
    /// A bit for each byte that is wanted.
    pub bytes: u16,
}

/// A step from a variable to one of its parts, to name that part in a message.
#[derive(Clone)]
pub(crate) enum Segment {
    Name(String),
    /// An array that a buffer ends with has no length of its own, but a stride and a start.
    Index {
        index: Value,
        length: Option<u32>,
        stride: u32,
        start: u32,
    },
}

pub(crate) struct Subgroup {
    pub kind: SubgroupKind,
    pub sources: Vec<Value>,
    pub results: Vec<Value>,
    pub line: LineId,
}

#[derive(Clone, Copy)]
pub(crate) enum SubgroupKind {
    Elect,
    AllEqual,
    Ballot,
    /// With no index, the lane's own bit.
    BallotBit(Option<Value>),
    BallotCount(Span),
    BallotFirst,
    BallotLast,
    BroadcastFirst,
    Shuffle(Shuffle, Value),
    Reduce(Combine, Span),
}

/// How a lane finds the lane to read from.
#[derive(Clone, Copy)]
pub(crate) enum Shuffle {
    Lane,
    Xor,
    Up,
    Down,
    InQuad,
}

/// The lanes that count for a lane's result.
#[derive(Clone, Copy)]
pub(crate) enum Span {
    Cluster(u32),
    Inclusive,
    Exclusive,
}
