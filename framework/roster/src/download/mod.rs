//! Folders and zips as one tree, which is read only where it is asked for.

mod archive;
mod disk;
mod names;

use std::collections::BTreeMap;
use std::path::Path;

use vklab_files::FileError;

use archive::{Member, Packed};
use disk::Place;
pub use names::{extension, is_safe, printable};

/// A file or a folder of a download.
#[derive(Clone)]
pub struct Node {
    /// Without the prefix that a course system added, once that is recognized.
    pub name: String,
    /// Where it is in the download, for people to read.
    pub path: String,
    body: Body,
}

#[derive(Clone)]
enum Body {
    Folder(Place),
    File(Place, u64),
    PackedFolder(Vec<Member>),
    PackedFile(Packed),
    /// Never opened, and why.
    Refused(&'static str),
}

impl Node {
    /// The folder or the zip that the user named. Only this path may be a link.
    pub fn root(path: &Path) -> Result<Self, FileError> {
        let unreadable = |error| FileError::io(path, "read it", &error);
        let real = path.canonicalize().map_err(unreadable)?;
        let metadata = real.metadata().map_err(unreadable)?;
        let place = Place::root(real);
        let body = if metadata.is_dir() {
            Body::Folder(place)
        } else if metadata.is_file() {
            Body::File(place, metadata.len())
        } else {
            return Err(FileError::new(path, "this is a device or a pipe, not a folder or a zip"));
        };
        Ok(Self { name: String::new(), path: String::new(), body })
    }

    pub fn is_folder(&self) -> bool {
        matches!(self.body, Body::Folder(_) | Body::PackedFolder(_))
    }

    pub fn is_zip(&self) -> bool {
        self.size().is_some() && extension(&self.name) == "zip"
    }

    /// The bytes that reading a file would take.
    pub fn size(&self) -> Option<u64> {
        match &self.body {
            Body::File(_, size) => Some(*size),
            Body::PackedFile(packed) => Some(packed.cost()),
            _ => None,
        }
    }

    pub fn is_empty(&self) -> bool {
        match &self.body {
            Body::File(_, size) => *size == 0,
            Body::PackedFile(packed) => packed.size() == 0,
            _ => false,
        }
    }

    pub fn refusal(&self) -> Option<&'static str> {
        if let Body::Refused(reason) = self.body { Some(reason) } else { None }
    }

    /// Reads a file if it fits in `allowance`, which shrinks even if the file proves damaged.
    pub fn read(&self, allowance: &mut u64) -> Result<Vec<u8>, String> {
        let size = self.size().unwrap_or_default();
        *allowance = allowance.checked_sub(size).ok_or_else(|| {
            format!("it has {size} bytes, and the limit leaves room for {allowance}")
        })?;
        match &self.body {
            Body::File(place, _) => place.read(size),
            Body::PackedFile(packed) => packed.read(),
            _ => Err("it is not a file".into()),
        }
    }

    /// A zip as a folder. It uses up `entries`, and `bytes` if it must be unpacked to be read.
    pub fn unzip(&self, entries: &mut usize, bytes: &mut u64) -> Result<Self, String> {
        let members = match &self.body {
            Body::File(place, size) => archive::list_file(place.open()?, *size, entries),
            _ => archive::list_bytes(self.read(bytes)?, entries),
        };
        let body = Body::PackedFolder(members?);
        Ok(Self { name: self.name.clone(), path: self.path.clone(), body })
    }

    /// What a folder holds, by name and without clutter. It uses up `entries`.
    pub fn children(&self, entries: &mut usize) -> Result<Vec<Self>, String> {
        let mut children = match &self.body {
            Body::Folder(place) => place.list(*entries)?,
            Body::PackedFolder(members) => top_level(members),
            _ => return Err("it is not a folder".into()),
        };
        *entries = entries.checked_sub(children.len()).ok_or(disk::TOO_MANY)?;
        children.retain(|(name, body)| {
            matches!(body, Body::Refused(names::UNSAFE)) || !names::is_clutter(name)
        });
        children.sort_by(|a, b| a.0.cmp(&b.0));
        let child = |(name, body): (String, Body)| {
            let slash = if self.path.is_empty() { "" } else { "/" };
            Self { path: format!("{}{slash}{name}", self.path), name, body }
        };
        Ok(children.into_iter().map(child).collect())
    }
}

fn top_level(members: &[Member]) -> Vec<(String, Body)> {
    let mut files = Vec::new();
    let mut folders: BTreeMap<&str, Vec<Member>> = BTreeMap::new();
    // Backwards, since of two entries with one name the later was added to replace the earlier.
    for member in members.iter().rev() {
        match (member.descend(), &member.content) {
            ((name, Some(rest)), _) => folders.entry(name).or_default().push(rest),
            (("", None), _) => {}
            ((name, None), Ok(file)) => files.push((name.into(), Body::PackedFile(file.clone()))),
            ((name, None), Err(reason)) => files.push((name.into(), Body::Refused(reason))),
        }
    }
    for (name, mut members) in folders {
        members.reverse();
        files.push((name.into(), Body::PackedFolder(members)));
    }
    files
}
