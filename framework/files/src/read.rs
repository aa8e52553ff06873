//! Reading a whole file, up to a limit.

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use crate::{FileError, decode};

/// Reads a file of at most `limit` bytes.
pub fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>, FileError> {
    let unreadable = |error| FileError::io(path, "read it", &error);
    let metadata = fs::metadata(path).map_err(unreadable)?;
    if !metadata.is_file() {
        let what = if metadata.is_dir() { "a folder" } else { "a device or a pipe" };
        return Err(FileError::new(path, format!("this is {what}, not a file")));
    }
    let size = metadata.len();
    if size > limit {
        return Err(FileError::new(path, format!("it has {size} bytes; the limit is {limit}")));
    }
    let mut bytes = Vec::with_capacity(size as usize);
    File::open(path)
        .and_then(|file| file.take(limit).read_to_end(&mut bytes))
        .map_err(unreadable)?;
    Ok(bytes)
}

/// Reads a text file of at most `limit` bytes, as [`decode`] decodes it. The text has no NUL.
pub fn read_text(path: &Path, limit: u64) -> Result<String, FileError> {
    let text = decode(&read_bytes(path, limit)?);
    refuse_nul(path, &text)?;
    Ok(text)
}

/// Refuses the text of a binary file, or of UTF-16 that has no byte-order mark.
pub fn refuse_nul(path: &Path, text: &str) -> Result<(), FileError> {
    let Some(at) = text.find('\0') else { return Ok(()) };
    let line = text[..at].matches('\n').count() + 1;
    let message = "a NUL character (U+0000); if this is a text file, save it as UTF-8";
    Err(FileError::new(path, message).at(Some(line)))
}
