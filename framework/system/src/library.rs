//! Shared libraries.

use std::env;
use std::env::consts::{ARCH, DLL_PREFIX, DLL_SUFFIX};
use std::ffi::OsString;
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

/// Gives the variable and the value that make a program load an installed library before its own,
/// or `None` if the library is not in one of the usual folders.
pub fn preload(name: &str) -> Option<(&'static str, OsString)> {
    let multiarch = format!("lib/{ARCH}-linux-gnu");
    let under = |root| [&multiarch, "lib64", "lib"].map(|folder| Path::new(root).join(folder));
    let listed = env::var_os("LD_LIBRARY_PATH").unwrap_or_default();
    let file = file_name(name);
    // The variable cannot hold a path with a space, so the loader is left to find a listed one.
    if env::split_paths(&listed).any(|folder| folder.join(&file).is_file()) {
        return Some(("LD_PRELOAD", file.into()));
    }
    let usual = ["/usr/local", "/usr"].into_iter().flat_map(under);
    let path = usual.map(|folder| folder.join(&file)).find(|path| path.is_file())?;
    Some(("LD_PRELOAD", path.into()))
}
