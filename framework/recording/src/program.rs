//! What a recording has of the shader's text: its lines, calls, variables and accesses.

use serde::{Deserialize, Serialize};
use vklab_device::Scalar;

/// One file of the shader.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SourceFile {
    pub name: String,
    /// SPIR-V may come without its source.
    pub text: Option<String>,
}

/// A line of one of the files.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Line {
    pub file: usize,
    /// This counts from 1. SPIR-V without debug information has none, and each block is a step.
    pub number: Option<usize>,
}

/// One inlining of a function. A function that is called from two places has two, each with
/// variables of its own.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Call {
    pub function: String,
    /// The entry point has no caller, and no `line`.
    pub caller: Option<usize>,
    /// This is the line of the call.
    pub line: Option<usize>,
}

/// A variable that each invocation has for itself. Two may have one name: in two calls, or in two
/// scopes of one call, where `line` tells them apart.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Variable {
    pub name: String,
    pub kind: VariableKind,
    /// Globals and built-ins belong to no call.
    pub call: Option<usize>,
    /// This is the first line that writes it.
    pub line: Option<usize>,
    /// A plain `float` has one scalar, with an empty path.
    pub scalars: Vec<VariableScalar>,
}

/// Where a variable is declared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum VariableKind {
    Local,
    Parameter,
    Global,
    BuiltIn,
}

/// One scalar of a variable.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct VariableScalar {
    /// This follows the variable's name, as `.x` or `[2].position.y` does.
    pub path: String,
    pub ty: Type,
}

/// How to read a value's bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Type {
    Bool,
    U8,
    I8,
    U16,
    I16,
    F16,
    U32,
    I32,
    F32,
    U64,
    I64,
    F64,
}

impl Type {
    pub fn of(scalar: Scalar, is_boolean: bool) -> Self {
        match scalar {
            _ if is_boolean => Self::Bool,
            Scalar::U8 => Self::U8,
            Scalar::I8 => Self::I8,
            Scalar::U16 => Self::U16,
            Scalar::I16 => Self::I16,
            Scalar::F16 => Self::F16,
            Scalar::U32 => Self::U32,
            Scalar::I32 => Self::I32,
            Scalar::F32 => Self::F32,
            Scalar::U64 => Self::U64,
            Scalar::I64 => Self::I64,
            Scalar::F64 => Self::F64,
        }
    }
}

/// A shared variable, or a binding of a buffer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Memory {
    pub name: String,
    pub space: Space,
    /// The size is in bytes.
    pub size: u32,
    /// Memories with one region are bindings of one buffer, and their addresses can be compared.
    pub region: usize,
    /// These are the dimensions of a shared array, the outermost first.
    pub dimensions: Vec<Dimension>,
    /// It is zero when the workgroup begins. Any other LDS is unwritten until a step stores to it.
    pub is_zeroed: bool,
}

/// The kind of memory that a variable lies in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Space {
    Shared,
    Buffer,
    Uniform,
}

/// One dimension of an array.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Dimension {
    pub length: u32,
    /// The stride is in bytes.
    pub stride: u32,
}

/// One load, store or atomic in the shader's text. Those of push constants and of local arrays do
/// not count.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Site {
    pub memory: usize,
    pub kind: AccessKind,
    /// A lane's indices go between these pieces, such as `tile[`, `][` and `]`, to name its element.
    pub name: Vec<String>,
    /// Each is `I32` or `U32`.
    pub index_types: Vec<Type>,
    /// These are the scalars that it moves: one for a `float`, and four for a `vec4`.
    pub parts: Vec<Part>,
}

/// What an access does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum AccessKind {
    Load,
    Store,
    Atomic,
}

/// One scalar that an access moves.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Part {
    /// It lies so many bytes after the lane's address.
    pub offset: u32,
    pub ty: Type,
}
