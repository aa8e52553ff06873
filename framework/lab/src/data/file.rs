//! Where an array comes from, and saving one.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use vklab_device::Scalar;
use vklab_files::{FileError, read_bytes, write_atomically};

use super::array::{Array, Fill};
use super::npy;

/// Where the initial contents of a buffer come from.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum ArraySource {
    /// A `.npy` file, or any other file as raw bytes.
    File(PathBuf),
    Generated {
        scalar: Scalar,
        count: u64,
        fill: Fill,
    },
}

/// Compares a path's extension, in any case.
pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

impl ArraySource {
    pub fn path(&self) -> Option<&PathBuf> {
        if let Self::File(path) = self { Some(path) } else { None }
    }

    /// Gives the array. A file may have at most `limit` bytes.
    pub fn open(&self, limit: u64) -> Result<Array, FileError> {
        match *self {
            Self::File(ref path) => Array::load(path, limit),
            Self::Generated { scalar, count, fill } => Ok(Array {
                scalar,
                is_boolean: false,
                shape: vec![count],
                stride: Some(scalar.size() as u64),
                fill: Some(fill),
                bytes: Vec::new(),
            }),
        }
    }
}

impl Array {
    fn load(path: &Path, limit: u64) -> Result<Self, FileError> {
        let bytes = read_bytes(path, limit)?;
        let array = if has_extension(path, "npy") {
            npy::read(bytes).map_err(|error| FileError::new(path, error.to_string()))?
        } else {
            let shape = vec![bytes.len() as u64];
            Self { scalar: Scalar::U8, is_boolean: false, shape, stride: None, fill: None, bytes }
        };
        if array.bytes.is_empty() {
            return Err(FileError::new(path, "it has no data, and a buffer cannot be empty"));
        }
        Ok(array)
    }

    /// Writes a `.npy` file if the path says so, and else the raw bytes.
    pub fn save(&self, path: &Path) -> Result<(), FileError> {
        if has_extension(path, "npy") {
            write_atomically(path, &npy::write(self))
        } else {
            write_atomically(path, &self.bytes)
        }
    }
}
