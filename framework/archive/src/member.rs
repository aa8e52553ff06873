//! An entry of an archive, in any format.

use std::sync::Arc;

use crate::{ReadError, format, limits, names, zip};

/// A file or a folder in an archive, with its content and its path relative to one of the archive's
/// folders.
#[derive(Clone)]
pub struct Member {
    /// The steps are joined by NUL, since the last step of an unsafe path may hold `/`. The path of
    /// a folder ends in NUL.
    path: Arc<str>,
    /// The path below the folder from which the entry is seen begins at this byte.
    start: usize,
    pub content: Result<PackedFile, ReadError>,
}

/// A file inside an archive.
#[derive(Clone)]
pub enum PackedFile {
    Zipped(zip::Entry),
    /// A stream cannot be entered in the middle, so its files are kept as it is listed.
    InMemory(Arc<Vec<u8>>),
}

impl Member {
    /// A name that ends in a slash is a folder's.
    pub fn new(name: &[u8], content: Result<PackedFile, ReadError>) -> Self {
        let (path, is_safe) = steps(name);
        let content = if is_safe { content } else { Err(ReadError::UnsafeName) };
        Self { path: path.into(), start: 0, content }
    }

    /// Gives the next step of the path and, if that is a folder, the entry as seen from there.
    pub fn descend(&self) -> (&str, Option<Self>) {
        let rest = &self.path[self.start..];
        match rest.split_once('\0') {
            Some((step, _)) => {
                (step, Some(Self { start: self.start + step.len() + 1, ..self.clone() }))
            }
            None => (rest, None),
        }
    }
}

impl PackedFile {
    pub fn size(&self) -> u64 {
        match self {
            Self::Zipped(entry) => entry.size(),
            Self::InMemory(bytes) => bytes.len() as u64,
        }
    }

    /// Gives the number of bytes that reading the file is charged.
    pub fn cost(&self) -> u64 {
        if let Self::Zipped(entry) = self { entry.cost() } else { self.size() }
    }

    pub fn head(&self) -> Vec<u8> {
        match self {
            Self::Zipped(entry) => entry.head(),
            Self::InMemory(bytes) => format::head(&bytes[..]),
        }
    }

    pub fn read(&self) -> Result<Vec<u8>, ReadError> {
        match self {
            Self::Zipped(entry) => entry.read(),
            Self::InMemory(bytes) => Ok(bytes.to_vec()),
        }
    }
}

/// Gives a path with NUL between its steps, and whether it is safe. An unsafe path keeps its safe
/// beginning, so that the note about it reaches the student whose it is.
fn steps(raw: &[u8]) -> (String, bool) {
    let name = names::decode(&raw[..raw.len().min(limits::PATH_BYTES)]);
    let mut path = String::new();
    let mut rest = name.as_str();
    // PowerShell separates with backslashes.
    while let Some((step, after)) = rest.split_once(['/', '\\']) {
        if names::is_safe(step) {
            path.extend([step, "\0"]);
        } else if step != "." && (!step.is_empty() || path.is_empty()) {
            break;
        }
        rest = after;
    }
    let is_safe = raw.len() <= limits::PATH_BYTES && (rest.is_empty() || names::is_safe(rest));
    (if is_safe { path + rest } else { path + &names::printable(rest) }, is_safe)
}
