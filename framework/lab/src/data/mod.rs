//! The data of a buffer, from a file or made from a seed.

mod array;
mod npy;
pub mod random;

pub use self::array::{Array, ArraySource, Fill, has_extension};
