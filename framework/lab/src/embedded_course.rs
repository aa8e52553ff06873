//! The course that is embedded in an installed vklab's binary, as a tar archive.

use std::path::PathBuf;
use std::sync::OnceLock;

use vklab_files::{FileError, cache_dir, read_bytes};

use crate::{Error, Result};

static ARCHIVE: OnceLock<&[u8]> = OnceLock::new();

/// Registers the binary's archive, unless it is empty or [`program_without_course`] has blanked it.
pub fn set(archive: &'static [u8]) {
    // The compiler knows the bytes as they were built, not as they may be now.
    let archive = std::hint::black_box(archive);
    if archive.first().is_some_and(|&byte| byte != 0) {
        ARCHIVE.get_or_init(|| archive);
    }
}

/// Unpacks the course into the user's cache if it is not there yet, and gives its folder. Its
/// plug-ins are built there when they are first used.
pub(super) fn unpacked() -> Result<Option<PathBuf>> {
    let Some(&archive) = ARCHIVE.get() else { return Ok(None) };
    let cache = cache_dir("courses").map_err(|error| Error::Machine(error.to_string()))?;
    let folder = cache.join(&blake3::hash(archive).to_hex()[..16]);
    let unpack = || {
        let staging = tempfile::tempdir_in(&cache)?;
        tar::Archive::new(archive).unpack(staging.path())?;
        // Another run may have unpacked it in the meantime.
        std::fs::rename(staging.path(), &folder)
            .or_else(|error| folder.is_dir().then_some(()).ok_or(error))
    };
    if !folder.is_dir() {
        let failed = |error| FileError::io(&folder, "unpack vklab's own course here", &error);
        unpack().map_err(|error| Error::Machine(failed(error).to_string()))?;
    }
    Ok(Some(folder))
}

/// Gives the bytes of the running vklab, with zeros in place of the course and its solutions.
pub fn program_without_course() -> Result<Vec<u8>> {
    let path = vklab_system::process::program();
    let mut program = read_bytes(&path, 1 << 32)?;
    if let Some(&archive) = ARCHIVE.get() {
        let mut windows = program.windows(archive.len());
        let start = windows.position(|bytes| bytes[0] == archive[0] && bytes == archive);
        let start = start.ok_or_else(|| {
            Error::Machine(format!("{} has changed since it started; try again", path.display()))
        })?;
        program[start..][..archive.len()].fill(0);
    }
    Ok(program)
}
