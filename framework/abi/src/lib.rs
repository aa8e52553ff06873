//! The Rust mirror of `include/vklab.h`.
//!
//! The header is the specification and carries the documentation. Names here are the header's,
//! without the prefix. A test compares every size, offset, constant and signature with it.

#![forbid(unsafe_code)]

mod constants;
mod data;
mod tables;

pub use constants::*;
pub use data::*;
pub use tables::*;

/// The text of `vklab.h`, for building a plug-in written in C.
pub const HEADER: &str = include_str!("../include/vklab.h");
