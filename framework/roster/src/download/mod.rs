//! Folders and archives as one tree, which is read only where it is asked for.

mod compression;
mod disk;
mod format;
mod member;
mod names;
mod stream;
mod zip;

use std::collections::BTreeMap;
use std::io::{BufReader, Cursor, Read};
use std::path::Path;

use vklab_files::FileError;

use disk::Place;
use format::Format;
use member::{Member, Packed};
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
    /// The folder or the archive that the user named. Only this path may be a link.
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
            return Err(FileError::new(
                path,
                "this is a device or a pipe, not a folder or an archive",
            ));
        };
        let name = path.file_name().map(|name| printable(&name.to_string_lossy()));
        Ok(Self { name: name.unwrap_or_default(), path: String::new(), body })
    }

    pub fn is_folder(&self) -> bool {
        matches!(self.body, Body::Folder(_) | Body::PackedFolder(_))
    }

    /// Whether it is named as an archive, even one that cannot be opened. Without an ending, its
    /// first bytes tell.
    pub fn is_archive(&self) -> bool {
        let is_named = format::archive_name(&self.name).is_some();
        !self.is_folder() && (is_named || !self.name.contains('.') && self.format().is_some())
    }

    /// The name without an archive's endings.
    pub fn stem(&self) -> &str {
        let named = format::archive_name(&self.name).filter(|_| !self.is_folder());
        named.map_or(&self.name, |(stem, _)| stem)
    }

    fn format(&self) -> Option<Format> {
        Format::of(&match &self.body {
            Body::File(place, _) => format::head(place.open().ok()?),
            Body::PackedFile(packed) => packed.head(),
            _ => return None,
        })
    }

    pub fn is_link(&self) -> bool {
        self.refusal() == Some(disk::LINK)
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
            Body::Refused(reason) => Err((*reason).into()),
            _ => Err("it is not a file".into()),
        }
    }

    /// An archive as a folder, or a lone compressed file as that file. It uses up `entries`, and
    /// `bytes` for what must be held in memory.
    pub fn unpack(&self, entries: &mut usize, bytes: &mut u64) -> Result<Self, String> {
        let is_named_tar = format::archive_name(&self.name).is_some_and(|(_, is_tar)| is_tar);
        let body =
            match self.format().unwrap_or(if is_named_tar { Format::Tar } else { Format::Zip }) {
                Format::Unsupported(name) => {
                    return Err(format!("its format is {name}, and only zip and tar are read"));
                }
                Format::Zip => Body::PackedFolder(match &self.body {
                    Body::File(place, size) => zip::list_file(place.open()?, *size, entries)?,
                    _ => zip::list_bytes(self.read(bytes)?, entries)?,
                }),
                Format::Tar => stream::unpack(self.input(bytes)?, None, true, entries, bytes)?,
                Format::Compressed(by) => {
                    stream::unpack(self.input(bytes)?, Some(by), is_named_tar, entries, bytes)?
                }
            };
        let name = if matches!(body, Body::PackedFile(_)) { self.stem() } else { &self.name };
        Ok(Self { name: name.into(), path: self.path.clone(), body })
    }

    fn input(&self, bytes: &mut u64) -> Result<compression::Input, String> {
        Ok(match &self.body {
            Body::File(_, size) if *size > *bytes => return Err(stream::too_large(*bytes)),
            Body::File(place, size) => Box::new(BufReader::new(place.open()?.take(*size))),
            _ => Box::new(Cursor::new(self.read(bytes)?)),
        })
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
