//! GLSL to SPIR-V, and what a shader asks of its lab and its device.
//!
//! A [`Compiler`] gives a [`Shader`]. With its specialization constants that gives an
//! [`Interface`], which checks buffers, push constants and limits. Every complaint is a `Finding`.

#![forbid(unsafe_code)]

mod cache;
mod compile;
mod diagnostics;
mod grid;
mod include;
mod interface;
mod lines;
mod reflect;
mod shader;
mod source;
mod strings;

pub use compile::{Compiler, EXHAUSTED};
pub use grid::pin_grid;
pub use include::Includes;
pub use interface::{BufferSlot, Given, Interface};
pub use shader::Shader;

use vklab_device::Finding;

/// At least one of the findings is an error.
pub type Result<T> = std::result::Result<T, Vec<Finding>>;
