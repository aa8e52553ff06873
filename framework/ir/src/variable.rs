//! Variables: those of one invocation, and those in memory.

use rspirv::spirv::BuiltIn;

use crate::{Class, Ids, SlotId};

/// A local or private variable, or a built-in. Each inlining of a function has its own.
pub struct Local {
    pub name: Option<String>,
    pub built_in: Option<BuiltIn>,
    /// It holds an argument during a call, and has the name of the function's parameter.
    pub is_parameter: bool,
    /// It has a cell for each scalar. A matrix goes column by column.
    pub cells: Ids<SlotId>,
    pub members: Members,
}

/// How a variable divides into its scalars, which gives each a name.
pub enum Members {
    Scalar,
    Vector,
    /// The elements of an array, or the columns of a matrix, with the scalars that each has.
    Elements {
        each: Box<Members>,
        scalars: usize,
    },
    /// The fields of a struct, each with its name and the place of its first scalar.
    Fields(Vec<(String, usize, Members)>),
}

impl Members {
    /// Gives what follows the variable's name for one of its scalars, such as `[2].x`.
    pub fn path(&self, scalar: usize) -> String {
        match self {
            Self::Scalar => String::new(),
            Self::Vector => format!(".{}", ['x', 'y', 'z', 'w'][scalar]),
            Self::Elements { each, scalars } => {
                format!("[{}]{}", scalar / scalars, each.path(scalar % scalars))
            }
            Self::Fields(fields) => {
                let field = fields.iter().rfind(|(_, first, _)| *first <= scalar);
                let (name, first, members) = field.expect("a struct's first field starts at 0");
                format!(".{name}{}", members.path(scalar - first))
            }
        }
    }
}

/// A variable that invocations share.
pub struct Variable {
    /// A block with no instance name has none.
    pub name: Option<String>,
    pub storage: Storage,
    /// The size of the smallest scalar that is accessed in it, up to 4.
    pub grain: u32,
    pub is_written: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    /// It is in LDS, and has this many bytes.
    Shared {
        size: u32,
    },
    /// It is a storage buffer, at this place among the kernel's bindings.
    Buffer(usize),
    /// It is a uniform buffer, at this place among the kernel's bindings.
    Uniform(usize),
    Push,
}

impl Storage {
    pub fn binding(self) -> Option<usize> {
        match self {
            Self::Buffer(binding) | Self::Uniform(binding) => Some(binding),
            Self::Shared { .. } | Self::Push => None,
        }
    }

    /// Push constants have no class, since nothing writes them.
    #[inline]
    pub fn class(self) -> Option<Class> {
        match self {
            Self::Shared { .. } => Some(Class::Shared),
            Self::Buffer(_) | Self::Uniform(_) => Some(Class::Buffer),
            Self::Push => None,
        }
    }
}
