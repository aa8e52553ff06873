//! Files that the grader writes and reads back.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use serde::Serialize;
use serde::de::DeserializeOwned;
use vklab_files::{FileError, read_bytes, write_atomically};
use vklab_lab::{Error, Result};
pub use vklab_runner::trial::temporary;

const MAX_BYTES: u64 = 1 << 30;

/// The contents of some files, by their relative paths.
pub type Files = BTreeMap<String, Vec<u8>>;

pub fn unwritable(error: FileError) -> Error {
    Error::Machine(error.to_string())
}

pub fn make_folder(folder: &Path) -> Result<()> {
    fs::create_dir_all(folder)
        .map_err(|error| unwritable(FileError::io(folder, "make this folder", &error)))
}

/// Writes a file in one step, and makes its folder too. A file that has these bytes already is left alone.
pub fn write(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    if read(path).is_ok_and(|old| old == bytes.as_ref()) {
        return Ok(());
    }
    if let Some(folder) = path.parent() {
        make_folder(folder)?;
    }
    write_atomically(path, bytes.as_ref()).map_err(unwritable)
}

pub fn write_all(folder: &Path, files: &Files) -> Result<()> {
    make_folder(folder)?;
    files.iter().try_for_each(|(name, bytes)| write(&folder.join(name), bytes))
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    Ok(read_bytes(path, MAX_BYTES)?)
}

/// A folder in the file's place counts as no file.
pub fn read_if_there(path: &Path) -> Result<Option<Vec<u8>>> {
    path.is_file().then(|| read(path)).transpose()
}

/// Gives the files in a folder and below it.
pub fn read_tree(folder: &Path) -> Result<Files> {
    let mut files = read_all(folder)?;
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    for entry in entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir())) {
        let within = read_tree(&entry.path())?.into_iter();
        files.extend(
            within.map(|(name, bytes)| (format!("{}/{name}", entry.file_name().display()), bytes)),
        );
    }
    Ok(files)
}

/// Gives the files that lie directly in a folder. A folder that does not exist has none.
pub fn read_all(folder: &Path) -> Result<Files> {
    let files =
        fs::read_dir(folder).into_iter().flatten().flatten().filter(|entry| entry.path().is_file());
    files
        .map(|entry| Ok((entry.file_name().to_string_lossy().into_owned(), read(&entry.path())?)))
        .collect()
}

pub fn json(value: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec_pretty(value)
        .expect("none of the grader's types has keys that JSON cannot hold")
}

pub fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T> {
    let damaged =
        |error: serde_json::Error| FileError::new(path, format!("this file is damaged: {error}"));
    Ok(serde_json::from_slice(&read(path)?).map_err(damaged)?)
}

pub fn hash(bytes: &[u8]) -> String {
    blake3::hash(bytes).to_hex()[..24].into()
}

pub fn hash_of(value: &impl Serialize) -> String {
    hash(&json(value))
}

pub fn hash_files(files: &Files) -> String {
    hash_of(&Vec::from_iter(files.iter().map(|(name, bytes)| (name, hash(bytes)))))
}
