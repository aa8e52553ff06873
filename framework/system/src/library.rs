//! Shared libraries.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::path::Path;

use libloading::os::unix::{Library, RTLD_LOCAL, RTLD_NOW};

/// Gives the name of the file that a library with this name is built as.
pub fn file_name(name: &str) -> String {
    format!("{DLL_PREFIX}{}{DLL_SUFFIX}", name.replace('-', "_"))
}

/// Resolves every symbol now, so that a missing one cannot end a measurement.
///
/// # Safety
/// The library's initializers run.
pub unsafe fn open(path: &Path) -> Result<libloading::Library, libloading::Error> {
    // SAFETY: the caller's promise.
    unsafe { Library::open(Some(path), RTLD_NOW | RTLD_LOCAL) }.map(Into::into)
}
