//! The contents of a kernel's buffer: from a file or made to order, and back to a file.

use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vklab_device::{Number, Scalar};
use vklab_files::{FileError, read_bytes, write_atomically};

use super::npy;
use super::random;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum ArraySource {
    File(PathBuf),
    Generated { scalar: Scalar, count: u64, fill: Fill },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Fill {
    Zeros,
    Iota,
    Random,
    Uninit,
}

#[derive(Debug, PartialEq)]
pub struct Array {
    pub scalar: Scalar,
    pub shape: Vec<u64>,
    /// Of its records, where the source tells.
    pub stride: Option<u64>,
    /// For an array that is made only once its buffer is known to fit.
    pub fill: Option<Fill>,
    /// Little-endian, row by row.
    pub bytes: Vec<u8>,
}

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

impl ArraySource {
    pub fn path(&self) -> Option<&PathBuf> {
        if let Self::File(path) = self { Some(path) } else { None }
    }

    pub fn open(&self, limit: u64) -> Result<Array, FileError> {
        let path = match *self {
            Self::File(ref path) => path,
            Self::Generated { scalar, count, fill } => {
                return Ok(Array {
                    scalar,
                    shape: vec![count],
                    stride: Some(scalar.size() as u64),
                    fill: Some(fill),
                    bytes: Vec::new(),
                });
            }
        };
        let bytes = read_bytes(path, limit)?;
        let array = match has_extension(path, "npy") {
            true => npy::read(bytes).map_err(|why| FileError::new(path, why))?,
            false => Array {
                scalar: Scalar::U8,
                shape: vec![bytes.len() as u64],
                stride: None,
                fill: None,
                bytes,
            },
        };
        if array.bytes.is_empty() {
            Err(FileError::new(path, "it has no data, and a buffer cannot be empty"))
        } else {
            Ok(array)
        }
    }
}

impl Array {
    pub fn size(&self) -> u64 {
        self.shape.iter().product::<u64>() * self.scalar.size() as u64
    }

    pub fn take_bytes(&mut self, seed: u64, stream: &str) -> Vec<u8> {
        let Some(fill) = self.fill else { return std::mem::take(&mut self.bytes) };
        let (scalar, mut bytes) = (self.scalar, vec![0; self.size() as usize]);
        match fill {
            Fill::Zeros | Fill::Uninit => {}
            Fill::Random => random::fill(seed, stream, scalar, 0, &mut bytes),
            Fill::Iota => {
                for (element, index) in bytes.chunks_mut(scalar.size()).zip(0u64..) {
                    let number = if scalar.is_float() {
                        Number::Float(index as f64)
                    } else {
                        Number::Int(index.into())
                    };
                    element.copy_from_slice(&scalar.bits(number).to_le_bytes()[..element.len()]);
                }
            }
        }
        bytes
    }

    /// Shows the first elements.
    pub fn preview(&self, start: &[u8]) -> String {
        let scalar = self.scalar;
        let values: Vec<_> =
            start.chunks(scalar.size()).map(|bytes| scalar.show(scalar.decode(bytes))).collect();
        format!(
            "{scalar} [{}{}]",
            values.join(", "),
            if (start.len() as u64) < self.size() { ", ..." } else { "" }
        )
    }

    pub fn save(&self, path: &Path) -> Result<(), FileError> {
        if has_extension(path, "npy") {
            write_atomically(path, &npy::write(self))
        } else {
            write_atomically(path, &self.bytes)
        }
    }
}
