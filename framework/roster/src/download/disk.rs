//! Reading a folder without following a link or opening anything but a file.

use std::ffi::CString;
use std::fs::File;
use std::io::{self, Read};
use std::os::fd::OwnedFd;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use rustix::fs::{AtFlags, Dir, FileType, Mode, OFlags, open, openat, statat};
use vklab_files::FileError;

use super::{Body, names};

pub const TOO_MANY: &str = "it has more files than the limit allows";
pub const LINK: &str = "it is a link, and links are not followed";
pub const SPECIAL: &str = "it is a device, a pipe or a socket";

/// A path as steps from the root. A student who can still write to the folder could swap any step
/// for a link after it was listed, so each is opened on its own.
#[derive(Clone)]
pub struct Place {
    root: Rc<Path>,
    steps: Vec<CString>,
}

impl Place {
    pub fn root(path: PathBuf) -> Self {
        Self { root: path.into(), steps: Vec::new() }
    }

    fn descriptor(&self, last: OFlags) -> io::Result<OwnedFd> {
        let flags = |step: usize| {
            let kind = if step == self.steps.len() { last } else { OFlags::DIRECTORY };
            kind | OFlags::RDONLY | OFlags::CLOEXEC | OFlags::NOFOLLOW | OFlags::NONBLOCK
        };
        let mut current = open(&*self.root, flags(0), Mode::empty())?;
        for (index, step) in self.steps.iter().enumerate() {
            current = openat(&current, step, flags(index + 1), Mode::empty())?;
        }
        Ok(current)
    }

    pub fn open(&self) -> Result<File, String> {
        let file = File::from(self.descriptor(OFlags::NOCTTY).map_err(unreadable)?);
        if file.metadata().map_err(unreadable)?.is_file() { Ok(file) } else { Err(SPECIAL.into()) }
    }

    pub fn read(&self, size: u64) -> Result<Vec<u8>, String> {
        let mut bytes = Vec::new();
        self.open()?.take(size).read_to_end(&mut bytes).map_err(unreadable)?;
        Ok(bytes)
    }

    /// All of a folder or none of it: which entries came first would depend on the file system.
    pub(super) fn list(&self, limit: usize) -> Result<Vec<(String, Body)>, String> {
        let folder = self.descriptor(OFlags::DIRECTORY).map_err(unreadable)?;
        let mut steps = Vec::new();
        for entry in Dir::read_from(&folder).map_err(unreadable)? {
            let step = entry.map_err(unreadable)?.file_name().to_owned();
            if !matches!(step.to_bytes(), b"." | b"..") {
                steps.push(step);
            }
            if steps.len() > limit {
                return Err(TOO_MANY.into());
            }
        }
        steps.sort();
        Ok(steps.into_iter().map(|step| self.child(&folder, step)).collect())
    }

    fn child(&self, folder: &OwnedFd, step: CString) -> (String, Body) {
        let name = names::decode(step.to_bytes());
        if !names::is_safe(&name) {
            return (names::printable(&name), Body::Refused(names::UNSAFE));
        }
        let Ok(status) = statat(folder, &step, AtFlags::SYMLINK_NOFOLLOW) else {
            return (name, Body::Refused("it cannot be read"));
        };
        let mut place = self.clone();
        place.steps.push(step);
        let body = match FileType::from_raw_mode(status.st_mode) {
            FileType::Directory => Body::Folder(place),
            FileType::RegularFile => Body::File(place, status.st_size.unsigned_abs()),
            FileType::Symlink => Body::Refused(LINK),
            _ => Body::Refused(SPECIAL),
        };
        (name, body)
    }
}

fn unreadable(error: impl Into<io::Error>) -> String {
    FileError::io(Path::new(""), "read it", &error.into()).message
}
