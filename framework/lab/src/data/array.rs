//! The contents of a kernel's buffer.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vklab_device::{Number, Scalar};

use super::random;

/// What a generated buffer starts with. `iota` counts from 0, and `uninit` leaves it undefined.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Fill {
    Zeros,
    Iota,
    Random,
    Uninit,
}

/// The typed elements of a buffer, with their shape.
#[derive(Debug, PartialEq)]
pub struct Array {
    pub scalar: Scalar,
    /// The elements are NumPy's booleans, each as a `u8` of 0 or 1.
    pub is_boolean: bool,
    pub shape: Vec<u64>,
    /// The bytes from one scalar or vector to the next. A `.bin` file does not tell.
    pub stride: Option<u64>,
    /// A generated array has this in place of its `bytes`, which are made only once its buffer is
    /// known to fit.
    pub fill: Option<Fill>,
    /// The elements are little-endian, and go row by row.
    pub bytes: Vec<u8>,
}

impl Array {
    /// Gives the number of its scalars.
    pub fn count(&self) -> u64 {
        self.shape.iter().product()
    }

    /// Names the type of its elements.
    pub fn type_name(&self) -> String {
        if self.is_boolean { "bool".into() } else { self.scalar.to_string() }
    }

    /// Gives the size in bytes.
    pub fn size(&self) -> u64 {
        self.count() * self.scalar.size() as u64
    }

    /// Takes the bytes out, or generates them. `seed` and `stream` pick the random ones.
    pub fn take_bytes(&mut self, seed: u64, stream: &str) -> Vec<u8> {
        let Some(fill) = self.fill else { return std::mem::take(&mut self.bytes) };
        let scalar = self.scalar;
        let mut bytes = vec![0; self.size() as usize];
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
}
