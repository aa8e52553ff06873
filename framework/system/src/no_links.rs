//! Reading below a folder without following a link. Someone who can still write there could swap any
//! step of a path for a link after it was listed, so each is opened on its own.

use std::ffi::CString;
use std::fs::File;
use std::io;
use std::os::fd::OwnedFd;
use std::path::Path;

use rustix::fs::{AtFlags, Dir, FileType, Mode, OFlags, openat, statat};

/// What a name in a folder stands for.
pub enum Entry {
    Folder,
    /// A regular file, with its size in bytes.
    File(u64),
    Link,
    /// A pipe, a socket or a device.
    Special,
    Unreadable,
}

fn descriptor(root: &Path, steps: &[CString], last: OFlags) -> io::Result<OwnedFd> {
    let flags = |step: usize| {
        let kind = if step == steps.len() { last } else { OFlags::DIRECTORY };
        kind | OFlags::RDONLY | OFlags::CLOEXEC | OFlags::NOFOLLOW | OFlags::NONBLOCK
    };
    let mut current = rustix::fs::open(root, flags(0), Mode::empty())?;
    for (index, step) in steps.iter().enumerate() {
        current = openat(&current, step, flags(index + 1), Mode::empty())?;
    }
    Ok(current)
}

/// Opens the file that `steps` lead to from `root`. It does not wait if that is a pipe.
pub fn open(root: &Path, steps: &[CString]) -> io::Result<File> {
    descriptor(root, steps, OFlags::NOCTTY).map(File::from)
}

/// Lists a folder, sorted by name. Gives `None` if it has more than `limit` entries, since which of
/// them came first would depend on the file system.
pub fn list(
    root: &Path,
    steps: &[CString],
    limit: usize,
) -> io::Result<Option<Vec<(CString, Entry)>>> {
    let folder = descriptor(root, steps, OFlags::DIRECTORY)?;
    let mut names = Vec::new();
    for entry in Dir::read_from(&folder)? {
        let name = entry?.file_name().to_owned();
        if !matches!(name.to_bytes(), b"." | b"..") {
            names.push(name);
        }
        if names.len() > limit {
            return Ok(None);
        }
    }
    names.sort();
    let entry = |name: &CString| match statat(&folder, name, AtFlags::SYMLINK_NOFOLLOW) {
        Err(_) => Entry::Unreadable,
        Ok(status) => match FileType::from_raw_mode(status.st_mode) {
            FileType::Directory => Entry::Folder,
            FileType::RegularFile => Entry::File(status.st_size.unsigned_abs()),
            FileType::Symlink => Entry::Link,
            _ => Entry::Special,
        },
    };
    Ok(Some(names.into_iter().map(|name| (name.clone(), entry(&name))).collect()))
}
