//! Reading a folder without following a link or opening anything but a file.

use std::ffi::CString;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use vklab_system::no_links::{self, Entry};

use crate::ReadError;

/// A file or a folder on disk, as the steps that lead to it from the root that the user named.
#[derive(Clone)]
pub struct DiskPath {
    root: Arc<Path>,
    steps: Vec<CString>,
}

impl DiskPath {
    pub fn root(path: PathBuf) -> Self {
        Self { root: path.into(), steps: Vec::new() }
    }

    pub fn join(&self, step: CString) -> Self {
        let mut path = self.clone();
        path.steps.push(step);
        path
    }

    pub fn open(&self) -> Result<File, ReadError> {
        let file = no_links::open(&self.root, &self.steps).map_err(ReadError::io)?;
        let is_file = file.metadata().map_err(ReadError::io)?.is_file();
        if is_file { Ok(file) } else { Err(ReadError::SpecialFile) }
    }

    /// Reads no more than `size` bytes, even if the file has grown since it was listed.
    pub fn read(&self, size: u64) -> Result<Vec<u8>, ReadError> {
        let mut bytes = Vec::new();
        self.open()?.take(size).read_to_end(&mut bytes).map_err(ReadError::io)?;
        Ok(bytes)
    }

    /// Gives the name and the kind of each entry of a folder that has at most `limit` of them.
    pub fn list(&self, limit: usize) -> Result<Vec<(CString, Entry)>, ReadError> {
        let entries = no_links::list(&self.root, &self.steps, limit).map_err(ReadError::io)?;
        entries.ok_or(ReadError::TooManyFiles)
    }
}
