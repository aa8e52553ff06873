//! The formats of weights, and a random matrix in each.

use vklab_sdk::{Case, Result};

/// The weights that share a scale.
pub const BLOCK: usize = 32;

/// How a weight is stored: as a float, or as an integer that its block's scale multiplies.
#[derive(Clone, Copy)]
pub enum Format {
    F32,
    F16,
    Q8,
    Q4,
}

impl Format {
    pub fn named(name: &str) -> Option<Self> {
        match name {
            "f32" => Some(Self::F32),
            "f16" => Some(Self::F16),
            "q8" => Some(Self::Q8),
            "q4" => Some(Self::Q4),
            _ => None,
        }
    }

    /// The bits of a weight, and so also the 32-bit words of a block.
    fn bits(self) -> usize {
        match self {
            Self::F32 => 32,
            Self::F16 => 16,
            Self::Q8 => 8,
            Self::Q4 => 4,
        }
    }

    /// The vectors that one workgroup takes. Wide weights need more reuse to keep the SIMDs busy.
    pub fn most_vectors(self) -> usize {
        match self {
            Self::F32 | Self::F16 => 16,
            Self::Q8 | Self::Q4 => 8,
        }
    }
}

/// Weights as the shaders read them, row by row.
pub struct Matrix {
    format: Format,
    pub rows: usize,
    pub columns: usize,
    pub words: Vec<u32>,
    /// A 16-bit float for each block, two in a word. The float formats have none.
    pub scales: Vec<u32>,
}

impl Matrix {
    /// Random bits, but for the top of each float's exponent: all are normal, and no weight is
    /// larger than 1/4.
    pub fn random(case: &Case, format: Format, rows: usize, columns: usize) -> Result<Self> {
        let blocks = rows * columns / BLOCK;
        let masked = |stream, count, kept: u32, set: u32| -> Result<Vec<u32>> {
            let mut words = case.random::<u32>(stream, count)?;
            words.iter_mut().for_each(|word| *word = *word & kept | set);
            Ok(words)
        };
        let words = |kept, set| masked("weights", blocks * format.bits(), kept, set);
        let scales = |set| masked("scales", blocks.div_ceil(2), 0x87ff_87ff, set);
        let (words, scales) = match format {
            Format::F32 => (words(0x81ff_ffff, 0x3c00_0000)?, Vec::new()),
            Format::F16 => (words(0x8fff_8fff, 0x2000_2000)?, Vec::new()),
            Format::Q8 => (words(!0, 0)?, scales(0x1000_1000)?),
            Format::Q4 => (words(!0, 0)?, scales(0x2000_2000)?),
        };
        Ok(Self { format, rows, columns, words, scales })
    }

    pub fn row_words(&self) -> usize {
        self.columns / BLOCK * self.format.bits()
    }

    /// The values that a block stands for. Each is exact in 32 bits.
    pub fn block(&self, index: usize) -> [f32; BLOCK] {
        let words = &self.words[index * self.format.bits()..][..self.format.bits()];
        let byte = |j: usize| words[j / 4].to_le_bytes()[j % 4];
        let scale = if self.scales.is_empty() { 1.0 } else { half(&self.scales, index) };
        std::array::from_fn(|j| match self.format {
            Format::F32 => f32::from_bits(words[j]),
            Format::F16 => half(words, j),
            Format::Q8 => f32::from(byte(j).cast_signed()) * scale,
            Format::Q4 => (f32::from(byte(j % 16) >> (j / 16 * 4) & 15) - 8.0) * scale,
        })
    }
}

/// One of the 16-bit floats in `words`. It must be normal.
fn half(words: &[u32], index: usize) -> f32 {
    let bits = words[index / 2] >> (index % 2 * 16);
    f32::from_bits((bits & 0x8000) << 16 | ((bits & 0x7fff) + ((127 - 15) << 10)) << 13)
}
