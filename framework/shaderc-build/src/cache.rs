//! Keeping the built library, so that every clone and every profile of one user shares it.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::{env, io};

use crate::error::{BuildError, Context};
use crate::progress::Progress;

/// Makes the cache's folder for one build. A user who has no cache gets one under `out`.
pub fn entry(identity: &str, out: &Path) -> Result<PathBuf, BuildError> {
    let absolute = |name| env::var_os(name).map(PathBuf::from).filter(|path| path.is_absolute());
    let cache = absolute("VKLAB_CACHE_DIR")
        .or_else(|| Some(absolute("XDG_CACHE_HOME")?.join("vklab")))
        .or_else(|| Some(absolute("HOME")?.join(".cache/vklab")));
    let shared = cache.map(|cache| cache.join("shaderc").join(identity));
    let entry = shared.filter(|entry| fs::create_dir_all(entry).is_ok());
    let entry = entry.unwrap_or_else(|| out.join(identity));
    fs::create_dir_all(&entry).at(&entry)?;
    Ok(entry)
}

/// Gives the path of the file `name` in `entry`. If it is not there, `build` makes it in an empty
/// folder, and it gets its name only when it is whole.
pub fn get_or_build(
    entry: &Path,
    name: &str,
    progress: &mut Progress,
    build: impl FnOnce(&Path, &mut Progress) -> Result<PathBuf, BuildError>,
) -> Result<PathBuf, BuildError> {
    let library = entry.join(name);
    if library.exists() {
        return Ok(library);
    }
    let lock_path = entry.join("lock");
    let _lock = lock(&lock_path, progress).at(&lock_path)?;
    if library.exists() {
        return Ok(library);
    }
    progress.say(&format!("building the shader compiler, once; it is kept in {}", entry.display()));
    // A build that was killed may have left half an object file.
    let work = entry.join("work");
    if work.exists() {
        fs::remove_dir_all(&work).at(&work)?;
    }
    fs::create_dir(&work).at(&work)?;
    let built = build(&work, progress)?;
    File::open(&built).and_then(|file| file.sync_all()).at(&built)?;
    fs::rename(&built, &library).at(&built)?;
    fs::remove_dir_all(&work).at(&work)?;
    Ok(library)
}

fn lock(path: &Path, progress: &mut Progress) -> io::Result<File> {
    let file = File::create(path)?;
    match file.try_lock() {
        Ok(()) => {}
        Err(TryLockError::WouldBlock) => {
            progress.say("waiting for another build of the shader compiler");
            file.lock()?;
        }
        Err(TryLockError::Error(error)) => return Err(error),
    }
    Ok(file)
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicU32, Ordering};

    use super::*;

    fn write_library(work: &Path) -> Result<PathBuf, BuildError> {
        let built = work.join("built.a");
        fs::write(&built, "whole").at(&built)?;
        Ok(built)
    }

    #[test]
    fn several_builds_at_once_make_the_library_once() {
        let entry = tempfile::tempdir().expect("a temporary folder");
        let builds = AtomicU32::new(0);
        let get = || {
            let library =
                get_or_build(entry.path(), "a", &mut Progress::to(io::sink()), |work, _| {
                    builds.fetch_add(1, Ordering::Relaxed);
                    write_library(work)
                });
            assert_eq!(fs::read(library.expect("a library")).expect("a file"), b"whole");
        };
        std::thread::scope(|scope| (0..4).for_each(|_| drop(scope.spawn(get))));
        get();
        assert_eq!(builds.into_inner(), 1);
        assert!(!entry.path().join("work").exists());
    }

    #[test]
    fn a_failed_build_leaves_nothing_that_the_next_one_uses() {
        let entry = tempfile::tempdir().expect("a temporary folder");
        let progress = &mut Progress::to(io::sink());
        let failed = get_or_build(entry.path(), "a", progress, |work, _| {
            write_library(work)?;
            Err(BuildError::Failed { command: "make".into() })
        });
        assert!(failed.is_err() && !entry.path().join("a").exists());
        let second = get_or_build(entry.path(), "a", progress, |work, _| {
            assert_eq!(fs::read_dir(work).expect("a folder").count(), 0);
            write_library(work)
        });
        assert!(second.is_ok());
    }
}
