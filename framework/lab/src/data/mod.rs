//! The data of a buffer, from a file or made from a seed.

mod array;
mod convert;
mod file;
mod npy;
pub mod random;

pub use self::array::{Array, Fill};
pub use self::convert::ConversionError;
pub use self::file::{ArraySource, has_extension};
