//! The memory that a dispatch works on.

use vklab_ir::{Table, VariableId};

/// The bytes that a dispatch can reach, and where each variable of its program lies in them.
pub struct Memory<'a> {
    /// Each region is a buffer, a shared variable or the push constants. Bindings of one buffer
    /// share its region.
    pub regions: Vec<&'a mut [u8]>,
    pub views: &'a Table<VariableId, View>,
}

/// The range of a region of memory that one variable of the program occupies.
#[derive(Clone, Copy, Default)]
pub struct View {
    /// The index into [`Memory::regions`].
    pub region: usize,
    /// The variable's first byte within that region.
    pub base: usize,
    pub size: u32,
}

/// Returns a scalar of `size` bytes, zero-extended.
#[inline]
pub(crate) fn load(bytes: &[u8], at: usize, size: usize) -> u64 {
    match bytes[at..].first_chunk() {
        Some(word) if size == 4 => u32::from_le_bytes(*word).into(),
        _ => bytes[at..][..size].iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte)),
    }
}

/// Stores the low `size` bytes of a value.
#[inline]
pub(crate) fn store(bytes: &mut [u8], at: usize, size: usize, bits: u64) {
    match bytes[at..].first_chunk_mut() {
        Some(word) if size == 4 => *word = (bits as u32).to_le_bytes(),
        _ => bytes[at..][..size].copy_from_slice(&bits.to_le_bytes()[..size]),
    }
}
