//! Instructions. Each works on scalars, so one instruction of SPIR-V may become several.

use arrayvec::ArrayVec;

use crate::arithmetic::{Domain, Operation, Signature, Violation};
use crate::{
    Access, AccessId, AccessKind, Cell, Fence, LineId, LocalId, Opcode, Root, SlotId, Subgroup,
    Table, Value, VariableId,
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
    pub fn operands(&self, accesses: &Table<AccessId, Access>) -> Vec<SlotId> {
        use InstructionKind::*;
        match &self.kind {
            Compute(compute) => slots(compute.sources.iter().copied()),
            Read { cell, .. } | Phi { cell, .. } => vec![cell.slot],
            Write { value, .. } | PhiInput { value, .. } | Keep { value, .. } => vec![value.slot],
            Access(access) => slots(accesses[*access].operands()),
            Subgroup(subgroup) => slots(subgroup.sources.iter().copied().chain(subgroup.index())),
            Undefined { .. } | Declare(_) | ArrayLength { .. } | Fence(_) | WaveBarrier(_) => {
                Vec::new()
            }
        }
    }

    /// Gives the values that it defines, or the one cell that it writes.
    pub fn results(&self, accesses: &Table<AccessId, Access>) -> Vec<SlotId> {
        use InstructionKind::*;
        match &self.kind {
            Compute(compute) => vec![compute.result.slot],
            Undefined { result, .. }
            | Read { result, .. }
            | Phi { result, .. }
            | Keep { result, .. }
            | ArrayLength { result, .. } => vec![result.slot],
            Write { cell, .. } | PhiInput { cell, .. } => vec![cell.slot],
            Access(access) => slots(accesses[*access].results()),
            Subgroup(subgroup) => slots(subgroup.results.iter().copied()),
            Declare(_) | Fence(_) | WaveBarrier(_) => Vec::new(),
        }
    }

    /// Gives the local variable that it loads from or stores to with a dynamic index.
    pub fn indexed_local(
        &self,
        accesses: &Table<AccessId, Access>,
    ) -> Option<(LocalId, AccessKind)> {
        let InstructionKind::Access(access) = self.kind else { return None };
        let access = &accesses[access];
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
