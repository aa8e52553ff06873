//! The names of SPIR-V's instructions.

use std::fmt;

use rspirv::spirv::{GlslStd450Op, Op};

/// An instruction of SPIR-V itself, or of its extended set GLSL.std.450.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Opcode {
    Core(Op),
    Glsl(GlslStd450Op),
}

impl fmt::Display for Opcode {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Core(op) => write!(formatter, "Op{op:?}"),
            Self::Glsl(op) => write!(formatter, "GLSL.std.450 {op:?}"),
        }
    }
}
