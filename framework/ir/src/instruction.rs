//! Instructions. Each works on scalars, so one instruction of SPIR-V may become several.

use arrayvec::ArrayVec;

use crate::arithmetic::{Combine, Domain, Operation, Signature, Violation};
use crate::{
    AccessId, AccessKind, Cell, LineId, LocalId, Opcode, Program, Root, SlotId, Value, VariableId,
};

pub struct Instruction {
    pub kind: InstructionKind,
    /// The SPIR-V instruction that this is, or is a part of.
    pub opcode: Opcode,
    pub line: LineId,
}

/// A phi comes in two halves, as in WebKit's B3 compiler: each predecessor ends with a `PhiInput`
/// that fills the phi's cell, and the `Phi` reads it. That suits waves, whose lanes come from
/// different predecessors at different times.
pub enum InstructionKind {
    Compute(Compute),
    /// It is a constant that is undefined. The bits are only what the interpreter goes on with.
    Undefined {
        result: Value,
        bits: u64,
        cause: Undefined,
    },
    /// A variable with no initializer comes into being.
    Declare(LocalId),
    Read {
        result: Value,
        cell: Cell,
        /// Nothing writes the cell while the result is in use, so no copy is needed.
        in_place: bool,
    },
    Write {
        cell: Cell,
        value: Value,
    },
    Phi {
        result: Value,
        cell: Cell,
        /// The same holds as for a `Read`.
        in_place: bool,
    },
    PhiInput {
        cell: Cell,
        value: Value,
    },
    /// It copies a value that is used after its loop. A lane keeps the copy once it has left the
    /// loop, while other lanes go on and compute the value anew.
    Keep {
        result: Value,
        value: Value,
    },
    Access(AccessId),
    ArrayLength {
        result: Value,
        variable: VariableId,
        offset: u32,
        stride: u32,
    },
    Subgroup(Box<Subgroup>),
    Fence(Fence),
    /// A control barrier among the active lanes of a wave. A workgroup's barrier ends its block.
    WaveBarrier(Fence),
}

impl Instruction {
    /// Gives the slots that it reads. A load with a dynamic index may read any cell of its
    /// variable, which [`indexed_local`](Self::indexed_local) tells.
    pub fn operands(&self, program: &Program) -> Vec<SlotId> {
        use InstructionKind::*;
        match &self.kind {
            Compute(compute) => slots(compute.sources.iter().copied()),
            Read { cell, .. } | Phi { cell, .. } => vec![cell.slot],
            Write { value, .. } | PhiInput { value, .. } | Keep { value, .. } => vec![value.slot],
            Access(access) => slots(program.accesses[*access].operands()),
            Subgroup(subgroup) => slots(subgroup.sources.iter().copied().chain(subgroup.index())),
            Undefined { .. } | Declare(_) | ArrayLength { .. } | Fence(_) | WaveBarrier(_) => {
                Vec::new()
            }
        }
    }

    /// Gives the values that it defines, or the one cell that it writes.
    pub fn results(&self, program: &Program) -> Vec<SlotId> {
        use InstructionKind::*;
        match &self.kind {
            Compute(compute) => vec![compute.result.slot],
            Undefined { result, .. }
            | Read { result, .. }
            | Phi { result, .. }
            | Keep { result, .. }
            | ArrayLength { result, .. } => vec![result.slot],
            Write { cell, .. } | PhiInput { cell, .. } => vec![cell.slot],
            Access(access) => slots(program.accesses[*access].results()),
            Subgroup(subgroup) => slots(subgroup.results.iter().copied()),
            Declare(_) | Fence(_) | WaveBarrier(_) => Vec::new(),
        }
    }

    /// Gives the local variable that it loads from or stores to with a dynamic index.
    pub fn indexed_local(&self, program: &Program) -> Option<(LocalId, AccessKind)> {
        let InstructionKind::Access(access) = self.kind else { return None };
        let access = &program.accesses[access];
        let Root::Local(local) = access.root else { return None };
        Some((local, access.kind))
    }

    /// Gives its result and the cell, if it reads a cell and needs no copy.
    pub fn alias(&self) -> Option<(Value, Cell)> {
        match self.kind {
            InstructionKind::Read { result, cell, in_place: true }
            | InstructionKind::Phi { result, cell, in_place: true } => Some((result, cell)),
            _ => None,
        }
    }
}

fn slots(values: impl Iterator<Item = Value>) -> Vec<SlotId> {
    values.map(|value| value.slot).collect()
}

/// An operation that each lane does by itself.
pub struct Compute {
    pub operation: Operation,
    pub sources: ArrayVec<Value, 3>,
    pub result: Value,
    /// Addressing is not counted as an instruction, nor is a part of an operation that is.
    pub is_counted: bool,
    /// The last operation of a SPIR-V instruction has that instruction's, unless it always holds.
    pub precondition: Option<Box<Precondition>>,
}

/// The result is undefined in the lanes where these operands lie outside the domain.
pub struct Precondition {
    pub domain: Domain,
    pub operands: ArrayVec<Value, 3>,
}

/// Why a constant is undefined.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Undefined {
    /// The module says so, with `OpUndef` or in a shuffle.
    Declared,
    Computed(Violation),
}

impl Compute {
    pub fn signature(&self) -> Signature {
        Signature { source: self.sources[0].scalar, result: self.result.scalar }
    }
}

/// The two kinds of memory that barriers order apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Shared,
    Buffer,
}

impl Class {
    pub const ALL: [Self; 2] = [Self::Shared, Self::Buffer];
}

/// How far an ordering reaches, from the nearest to the farthest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scope {
    Wave,
    Workgroup,
    Device,
}

/// The memory scope and the semantics of a barrier.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fence {
    pub scope: Scope,
    /// Whether it orders each [`Class`].
    pub classes: [bool; 2],
    pub acquire: bool,
    pub release: bool,
    /// It makes writes available or visible, as a shader can ask under the Vulkan memory model.
    pub flushes: bool,
}

impl Fence {
    #[inline]
    pub fn orders(self, class: Class) -> bool {
        self.classes[class as usize]
    }
}

/// An operation across the active lanes of a wave.
pub struct Subgroup {
    pub kind: SubgroupKind,
    pub sources: Vec<Value>,
    pub results: Vec<Value>,
}

impl Subgroup {
    /// Gives the operand that picks a lane.
    pub fn index(&self) -> Option<Value> {
        match self.kind {
            SubgroupKind::Shuffle(_, index) => Some(index),
            SubgroupKind::BallotBit(index) => index,
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub enum SubgroupKind {
    Elect,
    AllEqual,
    Ballot,
    /// With no index, each lane takes its own bit.
    BallotBit(Option<Value>),
    BallotCount(Lanes),
    BallotFirst,
    BallotLast,
    BroadcastFirst,
    Shuffle(Shuffle, Value),
    Reduce(Combine, Lanes),
}

/// How a lane finds the lane to read from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shuffle {
    Lane,
    Xor,
    Up,
    Down,
    InQuad,
}

impl Shuffle {
    /// Gives the lane that `lane` reads from. It may lie outside the wave.
    pub fn source(self, lane: usize, index: u64) -> u64 {
        let own = lane as u64;
        match self {
            Self::Lane => index,
            Self::Xor => own ^ index,
            Self::Up => own.wrapping_sub(index),
            Self::Down => own.saturating_add(index),
            Self::InQuad => (own & !3).saturating_add(index),
        }
    }
}

/// The lanes that count for a lane's result.
#[derive(Clone, Copy, Debug)]
pub enum Lanes {
    Wave,
    Cluster(u32),
    Inclusive,
    Exclusive,
}

impl Lanes {
    /// Gives a bit for each of them.
    pub fn of(self, lane: usize) -> u64 {
        match self {
            Self::Wave => u64::MAX,
            Self::Cluster(size) if size >= u64::BITS => u64::MAX,
            Self::Cluster(size) => (u64::MAX >> (64 - size)) << (lane - lane % size as usize),
            Self::Inclusive => u64::MAX >> (63 - lane),
            Self::Exclusive => (1 << lane) - 1,
        }
    }
}
