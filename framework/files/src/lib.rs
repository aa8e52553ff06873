//! Files as people save them: text in any common encoding, YAML with errors by line, and writes
//! that never leave half a file.

#![forbid(unsafe_code)]

mod cache;
mod characters;
mod encoding;
mod error;
mod names;
mod read;
mod write;
pub mod yaml;

pub use cache::{Cache, Damaged, cache_dir};
pub use characters::{describe_character, plain_code, plain_spaces, trim_padding};
pub use encoding::{Decoded, Encoding, decode};
pub use error::{FileError, describe_io_error};
pub use names::{nearest, unknown};
pub use read::{read_bytes, read_text, refuse_nul};
pub use write::{create_atomically, write_atomically, write_privately};
