//! A file or a folder, whether it lies on disk or inside an archive.

use std::collections::BTreeMap;
use std::ffi::CString;
use std::io::{BufReader, Cursor, Read};
use std::path::Path;

use vklab_files::FileError;
use vklab_system::no_links::Entry;

use crate::compression::Input;
use crate::disk::DiskPath;
use crate::format::{self, ArchiveName, Format};
use crate::limits::spend_entries;
use crate::member::{Member, PackedFile};
use crate::stream::{self, Unpacked};
use crate::{Allowance, ReadError, names, zip};

/// A file or a folder, on disk or inside an archive. An archive is a file until it is unpacked.
#[derive(Clone)]
pub struct Node {
    /// A caller may change the name, to take off a prefix that a course system added.
    pub name: String,
    /// This is the path from the root, for people to read.
    pub path: String,
    body: Body,
}

#[derive(Clone)]
enum Body {
    Folder(DiskPath),
    File {
        path: DiskPath,
        size: u64,
    },
    PackedFolder(Vec<Member>),
    PackedFile(PackedFile),
    /// It is listed, but is never opened.
    Refused(ReadError),
}

impl Node {
    /// Opens the folder or the archive that the user named. Only this path may be a link.
    pub fn root(path: &Path) -> Result<Self, FileError> {
        let unreadable = |error| FileError::io(path, "read it", &error);
        let real = path.canonicalize().map_err(unreadable)?;
        let metadata = real.metadata().map_err(unreadable)?;
        let body = if metadata.is_dir() {
            Body::Folder(DiskPath::root(real))
        } else if metadata.is_file() {
            Body::File { path: DiskPath::root(real), size: metadata.len() }
        } else {
            let message = "this is a device or a pipe, not a folder or an archive";
            return Err(FileError::new(path, message));
        };
        // A path such as `..` has no name.
        let name = names::printable(&path.file_name().unwrap_or_default().to_string_lossy());
        Ok(Self { name, path: String::new(), body })
    }

    pub fn is_folder(&self) -> bool {
        matches!(self.body, Body::Folder(_) | Body::PackedFolder(_))
    }

    pub fn is_link(&self) -> bool {
        matches!(self.body, Body::Refused(ReadError::Link))
    }

    /// Says whether this is named as an archive, even one that cannot be opened. Where the name has
    /// no ending, the first bytes tell.
    pub fn is_archive(&self) -> bool {
        let is_named = ArchiveName::parse(&self.name).is_some();
        !self.is_folder() && (is_named || !self.name.contains('.') && self.format().is_some())
    }

    pub fn is_empty_file(&self) -> bool {
        match &self.body {
            Body::File { size, .. } => *size == 0,
            Body::PackedFile(packed) => packed.size() == 0,
            _ => false,
        }
    }

    /// Gives the name without an archive's endings.
    pub fn stem(&self) -> &str {
        let archive = ArchiveName::parse(&self.name).filter(|_| !self.is_folder());
        archive.map_or(&self.name, |archive| archive.stem)
    }

    /// Gives the number of bytes that [`read`](Self::read) charges, if this is a file.
    pub fn size(&self) -> Option<u64> {
        match &self.body {
            Body::File { size, .. } => Some(*size),
            Body::PackedFile(packed) => Some(packed.cost()),
            _ => None,
        }
    }

    /// Gives the reason why this is never opened, if there is one.
    pub fn refusal(&self) -> Option<&ReadError> {
        if let Body::Refused(reason) = &self.body { Some(reason) } else { None }
    }

    /// Reads a file if it fits in `room` bytes. The room shrinks even if the file proves damaged.
    pub fn read(&self, room: &mut u64) -> Result<Vec<u8>, ReadError> {
        if let Some(size) = self.size() {
            *room = room.checked_sub(size).ok_or(ReadError::TooLarge { size, room: *room })?;
        }
        match &self.body {
            Body::File { path, size } => path.read(*size),
            Body::PackedFile(packed) => packed.read(),
            Body::Refused(reason) => Err(reason.clone()),
            Body::Folder(_) | Body::PackedFolder(_) => Err(ReadError::NotAFile),
        }
    }

    /// Opens an archive as a folder, or a lone compressed file as that file.
    pub fn unpack(&self, allowance: &mut Allowance) -> Result<Self, ReadError> {
        let is_named_tar = ArchiveName::parse(&self.name).is_some_and(|name| name.is_tar);
        let by_name = if is_named_tar { Format::Tar } else { Format::Zip };
        let body = match self.format().unwrap_or(by_name) {
            Format::Unsupported(name) => return Err(ReadError::UnsupportedFormat { name }),
            Format::Zip => Body::PackedFolder(self.list_zip(allowance)?),
            Format::Tar => stream::unpack(self.input(allowance)?, None, true, allowance)?.into(),
            Format::Compressed(by) => {
                stream::unpack(self.input(allowance)?, Some(by), is_named_tar, allowance)?.into()
            }
        };
        let name = if matches!(body, Body::PackedFile(_)) { self.stem() } else { &self.name };
        Ok(Self { name: name.into(), path: self.path.clone(), body })
    }

    /// Lists a folder by name and without clutter. Each entry is taken from `entries`.
    pub fn children(&self, entries: &mut usize) -> Result<Vec<Self>, ReadError> {
        let mut children = match &self.body {
            Body::Folder(folder) => {
                let listed = folder.list(*entries)?.into_iter();
                listed.map(|(step, entry)| self.child_on_disk(folder, step, entry)).collect()
            }
            Body::PackedFolder(members) => self.packed_children(members),
            _ => return Err(ReadError::NotAFolder),
        };
        spend_entries(entries, children.len())?;
        children.retain(|child| {
            matches!(child.refusal(), Some(ReadError::UnsafeName))
                || !names::is_clutter(&child.name)
        });
        children.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(children)
    }

    fn format(&self) -> Option<Format> {
        Format::of(&match &self.body {
            // A file that cannot be opened is reported when it is read.
            Body::File { path, .. } => format::head(path.open().ok()?),
            Body::PackedFile(packed) => packed.head(),
            _ => return None,
        })
    }

    /// A zip on disk is read where it lies. One inside another archive is held in memory.
    fn list_zip(&self, allowance: &mut Allowance) -> Result<Vec<Member>, ReadError> {
        let Allowance { entries, bytes } = allowance;
        let records = match &self.body {
            Body::File { path, size } => zip::list_file(path.open()?, *size, entries)?,
            _ => zip::list_bytes(self.read(bytes)?, entries)?,
        };
        let member =
            |record: zip::Record| Member::new(&record.name, record.entry.map(PackedFile::Zipped));
        Ok(records.into_iter().map(member).collect())
    }

    fn input(&self, allowance: &mut Allowance) -> Result<Input, ReadError> {
        Ok(match &self.body {
            Body::File { size, .. } if *size > allowance.bytes => {
                return Err(ReadError::TooLargeUnpacked { room: allowance.bytes });
            }
            Body::File { path, size } => Box::new(BufReader::new(path.open()?.take(*size))),
            _ => Box::new(Cursor::new(self.read(&mut allowance.bytes)?)),
        })
    }

    fn child(&self, name: &str, body: Body) -> Self {
        let slash = if self.path.is_empty() { "" } else { "/" };
        Self { name: name.into(), path: format!("{}{slash}{name}", self.path), body }
    }

    fn child_on_disk(&self, folder: &DiskPath, step: CString, entry: Entry) -> Self {
        let name = names::decode(step.to_bytes());
        if !names::is_safe(&name) {
            return self.child(&names::printable(&name), Body::Refused(ReadError::UnsafeName));
        }
        let body = match entry {
            Entry::Folder => Body::Folder(folder.join(step)),
            Entry::File(size) => Body::File { path: folder.join(step), size },
            Entry::Link => Body::Refused(ReadError::Link),
            Entry::Special => Body::Refused(ReadError::SpecialFile),
            Entry::Unreadable => Body::Refused(ReadError::Inaccessible),
        };
        self.child(&name, body)
    }

    fn packed_children(&self, members: &[Member]) -> Vec<Self> {
        let mut children = Vec::new();
        let mut folders: BTreeMap<&str, Vec<Member>> = BTreeMap::new();
        // Of two entries with one name, the later was added to replace the earlier, so it comes first.
        for member in members.iter().rev() {
            match member.descend() {
                (name, Some(rest)) => folders.entry(name).or_default().push(rest),
                // This is the entry of the folder itself.
                ("", None) => {}
                (name, None) => {
                    let body = member.content.clone().map_or_else(Body::Refused, Body::PackedFile);
                    children.push(self.child(name, body));
                }
            }
        }
        for (name, mut members) in folders {
            members.reverse();
            children.push(self.child(name, Body::PackedFolder(members)));
        }
        children
    }
}

impl From<Unpacked> for Body {
    fn from(unpacked: Unpacked) -> Self {
        match unpacked {
            Unpacked::Tar(members) => Self::PackedFolder(members),
            Unpacked::File(file) => Self::PackedFile(file),
        }
    }
}
