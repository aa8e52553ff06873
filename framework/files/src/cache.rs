//! A folder of things that can be made again. Entries are replaced whole and carry a checksum, so
//! runs can share it.

use std::fs;
use std::path::PathBuf;
use std::time::SystemTime;

use crate::{FileError, read_bytes, write_atomically};

const MAX_ENTRY_BYTES: u64 = 64 << 20;
const MAX_ENTRIES: usize = 2000;

pub struct Cache {
    folder: PathBuf,
}

/// An entry whose checksum does not hold.
pub struct Damaged;

impl Cache {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder }
    }

    fn path(&self, key: &[u8]) -> PathBuf {
        self.folder.join(blake3::hash(key).to_hex().as_str())
    }

    pub fn get(&self, key: &[u8]) -> Result<Option<Vec<u8>>, Damaged> {
        let Ok(bytes) = read_bytes(&self.path(key), MAX_ENTRY_BYTES) else { return Ok(None) };
        match bytes.split_first_chunk() {
            Some((checksum, value)) if blake3::hash(value).as_bytes() == checksum => {
                Ok(Some(value.into()))
            }
            _ => Err(Damaged),
        }
    }

    pub fn put(&self, key: &[u8], value: &[u8]) -> Result<(), FileError> {
        write_atomically(&self.path(key), &[blake3::hash(value).as_bytes(), value].concat())?;
        self.prune();
        Ok(())
    }

    fn prune(&self) {
        let mut entries: Vec<_> =
            fs::read_dir(&self.folder).into_iter().flatten().flatten().collect();
        if entries.len() > MAX_ENTRIES {
            let age = |entry: &fs::DirEntry| entry.metadata().and_then(|file| file.modified());
            entries.sort_by_cached_key(|entry| age(entry).unwrap_or(SystemTime::UNIX_EPOCH));
            for old in &entries[..MAX_ENTRIES / 2] {
                // Another run may be pruning too.
                fs::remove_file(old.path()).ok();
            }
        }
    }
}
