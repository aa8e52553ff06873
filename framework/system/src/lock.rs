//! A lock that holds across users and ends with its process: `flock` on an empty file that everyone
//! can read.

use std::fs::{self, File, Permissions, TryLockError};
use std::io;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::Path;

use rustix::fs::{Mode, OFlags};

/// A folder that all users share. `TMPDIR` differs between them.
pub const SHARED_FOLDER: &str = "/tmp";

/// Takes the lock, which lasts until the file is closed. Gives `None` if another process holds it.
pub fn try_lock(path: &Path) -> io::Result<Option<File>> {
    // In a shared folder, Linux refuses O_CREAT on another user's file. A link or a pipe that
    // someone left under the name is neither followed nor waited for.
    let flags = OFlags::RDONLY | OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::CLOEXEC;
    let file = match rustix::fs::open(path, flags, Mode::empty()) {
        Err(rustix::io::Errno::NOENT) => {
            // It appears with its final permissions, whatever the umask, or not at all.
            let new = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(path))?;
            new.as_file().set_permissions(Permissions::from_mode(0o444))?;
            match new.persist_noclobber(path) {
                Ok(file) => file,
                Err(lost) if lost.error.kind() == io::ErrorKind::AlreadyExists => {
                    return try_lock(path);
                }
                Err(failed) => return Err(failed.error),
            }
        }
        opened => opened?.into(),
    };
    match file.try_lock() {
        Ok(()) => {
            // A cleaner of old files may have removed it meanwhile.
            let inode = file.metadata()?.ino();
            let is_still_there = fs::metadata(path).is_ok_and(|named| named.ino() == inode);
            Ok(is_still_there.then_some(file))
        }
        Err(TryLockError::WouldBlock) => Ok(None),
        Err(TryLockError::Error(error)) => Err(error),
    }
}
