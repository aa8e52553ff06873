//! Loads, stores and atomics.

use crate::arithmetic::Combine;
use crate::{Fence, LineId, LocalId, Scope, Value, VariableId};

/// The variable that an access goes to. With every call inlined, it is always known.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Root {
    /// Offsets count its cells. Only an access with a dynamic index has this root.
    Local(LocalId),
    /// Offsets count bytes.
    Memory(VariableId),
}

/// The load, store or atomic of one SPIR-V instruction.
pub struct Access {
    pub kind: AccessKind,
    pub root: Root,
    /// Each lane adds this to the offset of every part.
    pub dynamic: Option<Value>,
    pub parts: Vec<Part>,
    /// From the start of the first part to the end of the last.
    pub extent: std::ops::Range<u32>,
    /// What it is counted as. It has none if an earlier access's request covers it.
    pub requests: Vec<Request>,
    pub path: Vec<Segment>,
    pub line: LineId,
    pub coherence: Coherence,
}

/// How far an access to a buffer passes data, once something orders it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Coherence {
    Private,
    /// It reaches as far as a fence that [flushes](Fence::flushes).
    NonPrivate,
    /// It reaches this far by itself, and is not private either.
    Within(Scope),
}

impl Access {
    /// Gives what it stores or combines, and its offset.
    pub fn operands(&self) -> impl Iterator<Item = Value> {
        let stored = self.parts.iter().filter(|_| self.kind == AccessKind::Store);
        let of_atomic = match self.kind {
            AccessKind::Atomic(Atomic { change, if_equal_to, .. }) => {
                [change.map(|(_, value)| value), if_equal_to]
            }
            _ => [None; 2],
        };
        stored.map(|part| part.value).chain(of_atomic.into_iter().flatten()).chain(self.dynamic)
    }

    pub fn results(&self) -> impl Iterator<Item = Value> {
        self.parts.iter().filter(|_| self.kind != AccessKind::Store).map(|part| part.value)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AccessKind {
    Load,
    Store,
    /// The access has one part, which gets the old value.
    Atomic(Atomic),
}

impl AccessKind {
    #[inline]
    pub fn writes(self) -> bool {
        !matches!(self, Self::Load | Self::Atomic(Atomic { change: None, .. }))
    }

    /// Gives the scope within which it is atomic.
    pub fn atomic_scope(self) -> Option<Scope> {
        let Self::Atomic(atomic) = self else { return None };
        Some(atomic.ordering.scope)
    }

    #[inline]
    pub fn is_atomic(self) -> bool {
        matches!(self, Self::Atomic(_))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Atomic {
    /// An atomic load has none.
    pub change: Option<(Combine, Value)>,
    /// A compare-and-swap changes only a location that holds this.
    pub if_equal_to: Option<Value>,
    /// The old value matters, to the new one or to the shader.
    pub reads: bool,
    pub is_result_used: bool,
    /// It is an `OpAtomicStore`, which unlike an exchange takes no part in what came before it.
    pub is_store: bool,
    /// Its scope, and what it acquires or releases itself.
    pub ordering: Fence,
    /// A compare-and-swap that changes nothing has this in place of `ordering`.
    pub ordering_if_unequal: Fence,
}

/// One scalar of an access.
#[derive(Clone, Copy)]
pub struct Part {
    pub offset: u32,
    pub value: Value,
}

/// Up to 16 bytes of each lane, which the hardware would fetch together.
#[derive(Clone, Copy)]
pub struct Request {
    pub offset: u32,
    /// A bit for each byte that is wanted.
    pub bytes: u16,
}

/// A step from a variable to one of its parts, which names that part in a message.
#[derive(Clone)]
pub enum Segment {
    Name(String),
    Index {
        index: Value,
        /// The array that a buffer ends with has none. Its stride and start tell how many fit.
        length: Option<u32>,
        stride: u32,
        start: u32,
    },
}

impl Segment {
    /// Gives a path as the shader would spell it, such as `particles[3].position[1]`.
    pub fn spell(path: &[Self], show_index: impl Fn(Value) -> String) -> String {
        let name = path.iter().fold(String::new(), |name, segment| match segment {
            Self::Name(part) if name.is_empty() => part.clone(),
            Self::Name(part) => format!("{name}.{part}"),
            Self::Index { index, .. } => format!("{name}[{}]", show_index(*index)),
        });
        if name.starts_with('[') || name.is_empty() { format!("unnamed{name}") } else { name }
    }
}
