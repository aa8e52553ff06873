//! A buffer's bytes, and which of them anything has written.

use std::ops::Range;

use vklab_device::Placement;

use crate::timeline::History;

/// One allocation. Every device that has imported it holds this.
pub(crate) struct Buffer {
    pub name: String,
    pub placement: Placement,
    /// The place of the device that made it, among those opened together.
    pub owner: usize,
    pub contents: Contents,
    pub history: History,
}

#[derive(Default)]
pub(crate) struct Contents {
    /// The bytes are kept as words, so that a mapped range is aligned for every scalar.
    words: Vec<u64>,
    size: usize,
    written: Written,
}

/// A flag for each byte of a buffer. It is empty once all are written.
#[derive(Default)]
pub(crate) struct Written(Vec<u8>);

impl Written {
    #[inline]
    pub fn is_all(&self) -> bool {
        self.0.is_empty()
    }

    pub fn has(&self, at: usize, size: usize) -> bool {
        self.is_all() || self.0[at..][..size].iter().all(|&flag| flag != 0)
    }

    #[inline]
    pub fn add(&mut self, at: usize, size: usize) {
        match self.0.get_mut(at..at + size) {
            // A length that the compiler knows needs no call to `memset`.
            Some(word @ [_, _, _, _]) => word.fill(1),
            Some(flags) => flags.fill(1),
            None => {}
        }
    }
}

impl Contents {
    /// Makes zeros that count as written.
    pub fn zeros(size: usize) -> Self {
        Self { words: vec![0; size.div_ceil(8)], size, written: Written::default() }
    }

    pub fn unwritten(size: usize) -> Self {
        Self { written: Written(vec![0; size]), ..Self::zeros(size) }
    }

    pub fn bytes(&self) -> &[u8] {
        &bytemuck::cast_slice(&self.words)[..self.size]
    }

    pub fn bytes_mut(&mut self) -> &mut [u8] {
        self.split().0
    }

    /// Lends the bytes to the interpreter, and their flags to an observer.
    pub fn split(&mut self) -> (&mut [u8], &mut Written) {
        (&mut bytemuck::cast_slice_mut(&mut self.words)[..self.size], &mut self.written)
    }

    /// Sets whether a range counts as written.
    pub fn mark(&mut self, range: Range<usize>, written: bool) {
        let flags = &mut self.written.0;
        match (written, range.len() == self.size) {
            (true, true) => *flags = Vec::new(),
            (false, true) => *flags = vec![0; self.size],
            (true, false) if flags.is_empty() => {}
            _ => {
                flags.resize(self.size, 1);
                flags[range].fill(written.into());
            }
        }
    }

    /// Gives a range as contents of its own.
    pub fn part(&self, range: Range<usize>) -> Self {
        let mut part = Self::zeros(range.len());
        part.bytes_mut().copy_from_slice(&self.bytes()[range.clone()]);
        if let Some(flags) = self.written.0.get(range).filter(|flags| flags.contains(&0)) {
            part.written = Written(flags.to_vec());
        }
        part
    }

    /// What is copied from unwritten bytes stays unwritten.
    pub fn paste(&mut self, at: usize, part: &Self) {
        let range = at..at + part.size;
        self.bytes_mut()[range.clone()].copy_from_slice(part.bytes());
        self.mark(range.clone(), part.written.is_all());
        if !part.written.is_all() {
            self.written.0[range].copy_from_slice(&part.written.0);
        }
    }
}
