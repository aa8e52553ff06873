//! Comparing an output with its CPU reference, and describing where it is wrong.
//!
//! An output comes piece by piece, and is never held whole. A wrong one is read a second time only
//! if a few of its elements suggest a pattern, which must then hold for all.

#![forbid(unsafe_code)]

mod comparison;
mod reference;
mod region;
mod relation;

pub use comparison::Comparison;
