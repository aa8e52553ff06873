//! A buffer's bytes, and which of them anything has written.

use std::ops::Range;

use vklab_device::Placement;

use crate::timeline::History;

#[derive(Default)]
pub(crate) struct Contents {
    /// Words, so that a mapped range is aligned for every scalar.
    words: Vec<u64>,
    size: usize,
    /// A flag for each byte. Empty once all are written.
    written: Vec<u8>,
}

/// One allocation. Every device that has imported it holds this.
pub(crate) struct Buffer {
    pub name: String,
    pub placement: Placement,
    /// The place of the device that made it, among those opened together.
    pub owner: usize,
    pub contents: Contents,
    pub history: History,
}

impl Contents {
    /// Zeros that count as written.
    pub fn zeros(size: usize) -> Self {
        Self { words: vec![0; size.div_ceil(8)], size, written: Vec::new() }
    }

    pub fn unwritten(size: usize) -> Self {
        Self { written: vec![0; size], ..Self::zeros(size) }
    }

    #[inline]
    pub fn bytes(&self) -> &[u8] {
        &bytemuck::cast_slice(&self.words)[..self.size]
    }

    #[inline]
    pub fn bytes_mut(&mut self) -> &mut [u8] {
        &mut bytemuck::cast_slice_mut(&mut self.words)[..self.size]
    }

    pub fn is_all_written(&self) -> bool {
        self.written.is_empty()
    }

    pub fn is_written(&self, at: usize, size: usize) -> bool {
        self.is_all_written() || self.written[at..][..size].iter().all(|&flag| flag != 0)
    }

    /// Stores the low `size` bytes of a value.
    #[inline]
    pub fn store(&mut self, at: usize, size: usize, bits: u64) {
        fn put(bytes: &mut [u8], size: usize, bits: u64) {
            match bytes.first_chunk_mut() {
                Some(word) if size == 4 => *word = (bits as u32).to_le_bytes(),
                _ => bytes[..size].copy_from_slice(&bits.to_le_bytes()[..size]),
            }
        }
        put(&mut self.bytes_mut()[at..], size, bits);
        if !self.is_all_written() {
            put(&mut self.written[at..], size, u64::MAX);
        }
    }

    /// Stores consecutive words.
    pub fn store_words(&mut self, at: usize, words: &[u32]) {
        let range = at..at + 4 * words.len();
        let target = self.bytes_mut()[range.clone()].as_chunks_mut().0;
        target.iter_mut().zip(words).for_each(|(bytes, word)| *bytes = word.to_le_bytes());
        self.written.get_mut(range).unwrap_or_default().fill(1);
    }

    /// Sets whether a range counts as written.
    pub fn mark(&mut self, range: Range<usize>, written: bool) {
        match (written, range.len() == self.size) {
            (true, true) => self.written = Vec::new(),
            (false, true) => self.written = vec![0; self.size],
            (true, false) if self.is_all_written() => {}
            _ => {
                self.written.resize(self.size, 1);
                self.written[range].fill(written.into());
            }
        }
    }

    /// A range as contents of its own.
    pub fn part(&self, range: Range<usize>) -> Self {
        let mut part = Self::zeros(range.len());
        part.bytes_mut().copy_from_slice(&self.bytes()[range.clone()]);
        part.written =
            self.written.get(range).filter(|flags| flags.contains(&0)).unwrap_or_default().to_vec();
        part
    }

    /// What is copied from unwritten bytes stays unwritten.
    pub fn paste(&mut self, at: usize, part: &Self) {
        let range = at..at + part.size;
        self.bytes_mut()[range.clone()].copy_from_slice(part.bytes());
        self.mark(range.clone(), part.is_all_written());
        if !part.is_all_written() {
            self.written[range].copy_from_slice(&part.written);
        }
    }
}
