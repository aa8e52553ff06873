//! Shared libraries.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::fs;
use std::path::{Path, PathBuf};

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

/// Lists the shared libraries of the shader compiler that this process has loaded.
pub fn of_shaderc() -> Vec<PathBuf> {
    let maps = fs::read_to_string("/proc/self/maps").unwrap_or_default();
    let mapped = maps.lines().filter_map(|line| Some(&line[line.find('/')?..]));
    let is_compiler = |path: &&str| {
        ["/libshaderc", "/libglslang", "/libSPIRV"].iter().any(|name| path.contains(name))
    };
    let mut files = Vec::from_iter(mapped.filter(is_compiler).map(PathBuf::from));
    files.dedup();
    files
}

/// Gives the minor version of the newest glibc 2 that a program or a library names.
pub fn glibc_needed(file: &[u8]) -> Option<u32> {
    let texts = file.split(|&byte| byte == 0).filter_map(|text| text.strip_prefix(b"GLIBC_2."));
    texts.filter_map(|minor| str::from_utf8(minor).ok()?.parse().ok()).max()
}
