//! Reading a folder without following a link or opening anything but a file.

use std::ffi::CString;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use vklab_files::FileError;
use vklab_system::no_links::{self, Entry};

use super::{Body, names};

pub const TOO_MANY: &str = "it has more files than the limit allows";
pub const LINK: &str = "it is a link, and links are not followed";
pub const SPECIAL: &str = "it is a device, a pipe or a socket";

/// A path as steps from the root.
#[derive(Clone)]
pub struct Place {
    root: Arc<Path>,
    steps: Vec<CString>,
}

impl Place {
    pub fn root(path: PathBuf) -> Self {
        Self { root: path.into(), steps: Vec::new() }
    }

    pub fn open(&self) -> Result<File, String> {
        let file = no_links::open(&self.root, &self.steps).map_err(unreadable)?;
        if file.metadata().map_err(unreadable)?.is_file() { Ok(file) } else { Err(SPECIAL.into()) }
    }

    pub fn read(&self, size: u64) -> Result<Vec<u8>, String> {
        let mut bytes = Vec::new();
        self.open()?.take(size).read_to_end(&mut bytes).map_err(unreadable)?;
        Ok(bytes)
    }

    pub(super) fn list(&self, limit: usize) -> Result<Vec<(String, Body)>, String> {
        let entries = no_links::list(&self.root, &self.steps, limit).map_err(unreadable)?;
        Ok(entries.ok_or(TOO_MANY)?.into_iter().map(|entry| self.child(entry)).collect())
    }

    fn child(&self, (step, entry): (CString, Entry)) -> (String, Body) {
        let name = names::decode(step.to_bytes());
        if !names::is_safe(&name) {
            return (names::printable(&name), Body::Refused(names::UNSAFE));
        }
        let mut place = self.clone();
        place.steps.push(step);
        let body = match entry {
            Entry::Folder => Body::Folder(place),
            Entry::File(size) => Body::File(place, size),
            Entry::Link => Body::Refused(LINK),
            Entry::Special => Body::Refused(SPECIAL),
            Entry::Unreadable => Body::Refused("it cannot be read"),
        };
        (name, body)
    }
}

fn unreadable(error: io::Error) -> String {
    FileError::io(Path::new(""), "read it", &error).message
}
