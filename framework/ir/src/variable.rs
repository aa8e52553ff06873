//! Variables: those of one invocation, and those in memory.

use rspirv::spirv::BuiltIn;

use crate::{CallId, Ids, MemoryClass, SlotId};

/// A local or private variable, or a built-in. Each inlining of a function has its own.
pub struct Local {
    pub name: Option<String>,
    pub built_in: Option<BuiltIn>,
    /// The variable holds an argument during a call, and has the name of the function's parameter.
    pub is_parameter: bool,
    /// The call in whose function the source declares it. A global variable has none.
    pub call: Option<CallId>,
    /// There is a cell for each scalar. A matrix goes column by column.
    pub cells: Ids<SlotId>,
    pub members: Members,
}

/// How a local variable divides into scalars, from which each of its cells gets a name.
pub enum Members {
    Scalar {
        is_boolean: bool,
    },
    Vector {
        is_boolean: bool,
    },
    /// The elements of an array, or the columns of a matrix, with the scalars that each has.
    Elements {
        each: Box<Members>,
        scalars: usize,
    },
    /// The fields of a struct, in order.
    Fields(Vec<Field>),
}

/// One field of a struct in a local variable.
pub struct Field {
    pub name: String,
    /// The index of the field's first scalar among those of the struct.
    pub first: usize,
    pub members: Members,
}

impl Members {
    /// Returns what follows the variable's name for one of its scalars, such as `[2].x`.
    pub fn path(&self, scalar: usize) -> String {
        match self {
            Self::Scalar { .. } => String::new(),
            Self::Vector { .. } => format!(".{}", ['x', 'y', 'z', 'w'][scalar]),
            Self::Elements { each, scalars } => {
                format!("[{}]{}", scalar / scalars, each.path(scalar % scalars))
            }
            Self::Fields(fields) => {
                let Field { name, first, members } = Field::holding(fields, scalar);
                format!(".{name}{}", members.path(scalar - first))
            }
        }
    }

    /// Returns whether one of the variable's scalars is a `bool`.
    pub fn is_boolean(&self, scalar: usize) -> bool {
        match self {
            Self::Scalar { is_boolean } | Self::Vector { is_boolean } => *is_boolean,
            Self::Elements { each, scalars } => each.is_boolean(scalar % scalars),
            Self::Fields(fields) => {
                let Field { first, members, .. } = Field::holding(fields, scalar);
                members.is_boolean(scalar - first)
            }
        }
    }
}

impl Field {
    fn holding(fields: &[Self], scalar: usize) -> &Self {
        let field = fields.iter().rfind(|field| field.first <= scalar);
        field.expect("a struct's first field starts at 0")
    }
}

/// A variable in memory that invocations share: in LDS, in a buffer or among the push constants.
/// All `shared` blocks are views of one variable.
pub struct Variable {
    /// A block with no instance name has none.
    pub name: Option<String>,
    pub storage: Storage,
    /// The size of the smallest scalar that is accessed in it, up to 4.
    pub granularity: u32,
    /// So many bytes at its start are zero when a workgroup begins. Only shared memory has any.
    pub zeroed_bytes: u32,
    /// Some access in the program writes the variable.
    pub is_written: bool,
}

/// The storage class of a variable in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    /// Shared memory (LDS) of this many bytes.
    Shared { size: u32 },
    /// A storage buffer, with its index among the kernel's bindings.
    Buffer(usize),
    /// A uniform buffer, with its index among the kernel's bindings.
    Uniform(usize),
    /// The push constants.
    Push,
}

impl Storage {
    pub fn binding(self) -> Option<usize> {
        match self {
            Self::Buffer(binding) | Self::Uniform(binding) => Some(binding),
            Self::Shared { .. } | Self::Push => None,
        }
    }

    /// Returns the class of memory that barriers order. Push constants have none, since nothing
    /// writes them.
    #[inline]
    pub fn class(self) -> Option<MemoryClass> {
        match self {
            Self::Shared { .. } => Some(MemoryClass::Shared),
            Self::Buffer(_) | Self::Uniform(_) => Some(MemoryClass::Buffer),
            Self::Push => None,
        }
    }
}
