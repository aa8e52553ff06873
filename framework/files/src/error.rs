//! The error that names a file and a line.

use std::path::{Path, PathBuf};
use std::{fmt, io};

use serde::{Deserialize, Serialize};

/// Something that is wrong with a file. It is shown as `path:line: message`.
#[derive(Clone, Debug, thiserror::Error, Serialize, Deserialize)]
pub struct FileError {
    pub path: PathBuf,
    /// Lines are counted from 1. A fault of the whole file has none.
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
    pub fn io(path: &Path, action: &str, error: &io::Error) -> Self {
        Self::new(path, format!("cannot {action}: {}", describe_io_error(error)))
    }
}

impl fmt::Display for FileError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}", self.path.display())?;
        if let Some(line) = self.line {
            write!(formatter, ":{line}")?;
        }
        write!(formatter, ": {}", self.message)
    }
}

/// Gives the operating system's words for an error, in lower case and without the error's number.
pub fn describe_io_error(error: &io::Error) -> String {
    let text = error.to_string().to_lowercase();
    match error.raw_os_error() {
        Some(number) => text.replace(&format!(" (os error {number})"), ""),
        None => text,
    }
}
