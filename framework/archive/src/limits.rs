//! What reading an archive may cost. `docs/classes.md` lists these limits too.

use crate::ReadError;

/// The longest path that is accepted.
pub const PATH_BYTES: usize = 1024;
/// The longest step of a path that is accepted.
pub const NAME_BYTES: usize = 255;
/// The largest window of an xz or zstd decoder. The presets of both programs fit.
pub const DECODER_BYTES: u64 = 128 << 20;
/// The compressed frames in one file are counted, since each takes time to start.
pub const FRAMES: usize = 10_000;
/// So much may come before one file of a tar: its long name, its PAX records and its sparse map.
pub const TAR_HEADER_BYTES: u64 = 1 << 20;

/// How many more entries and bytes may be unpacked. It guards against archives that expand without
/// bound.
#[derive(Clone, Copy, Debug)]
pub struct Allowance {
    /// So many more entries may be listed.
    pub entries: usize,
    /// So many more bytes may be held in memory.
    pub bytes: u64,
}

/// Takes `count` from the entries that are `left`.
pub fn spend_entries(left: &mut usize, count: usize) -> Result<(), ReadError> {
    *left = left.checked_sub(count).ok_or(ReadError::TooManyFiles)?;
    Ok(())
}
