//! Files as people save them: text in any common encoding, YAML with errors by line, and writes
//! that never leave half a file.

#![forbid(unsafe_code)]

mod cache;
mod names;
mod store;
mod text;
pub mod yaml;

pub use cache::{Cache, Damaged};
pub use names::{nearest, unknown};
pub use store::{cache_dir, create_atomically, write_atomically, write_privately};
pub use text::{decode, describe_character, encoding_of, read_bytes, read_text};

use std::path::{Path, PathBuf};

/// Something wrong with a file, and where.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{}{}: {message}", path.display(), line.map(|line| format!(":{line}")).unwrap_or_default())]
pub struct FileError {
    pub path: PathBuf,
    pub line: Option<usize>,
    pub message: String,
}

impl FileError {
    pub fn new(path: &Path, message: impl Into<String>) -> Self {
        Self { path: path.into(), line: None, message: message.into() }
    }

    pub fn at(self, line: Option<usize>) -> Self {
        Self { line, ..self }
    }

    /// `action` completes "cannot ...".
    pub fn io(path: &Path, action: &str, error: &std::io::Error) -> Self {
        let cause = error.to_string();
        let cause = cause.split(" (os error").next().unwrap_or_default().to_lowercase();
        Self::new(path, format!("cannot {action}: {cause}"))
    }
}
