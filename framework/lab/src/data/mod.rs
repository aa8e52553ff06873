//! The data of a buffer, from a file or made from a seed.

mod array;
mod file;
mod npy;
pub mod random;

pub use self::array::{Array, Fill};
pub use self::file::{ArraySource, has_extension};
