//! Folders, zips and tars as one tree of [`Node`]s, which is read only where it is asked for.
//!
//! The contents are untrusted. Nothing is extracted to disk, no link is followed, and all reading is
//! charged to an allowance that the caller gives. The tests are those of `vklab-roster`, which read
//! whole downloads.

#![forbid(unsafe_code)]

mod compression;
mod disk;
mod error;
mod format;
mod limits;
mod member;
mod names;
mod node;
mod stream;
mod zip;

pub use error::ReadError;
pub use limits::{Allowance, PATH_BYTES};
pub use names::{extension, is_safe, printable};
pub use node::Node;
