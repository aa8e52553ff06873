//! Listing a student's files through folders and archives, within that student's limits.

use std::collections::VecDeque;

use vklab_archive::{Allowance, Node, ReadError};

use crate::limits;

/// A file or a folder that belongs to a student.
#[derive(Clone)]
pub struct Upload {
    pub node: Node,
    /// A newer upload has a greater order. It is 0 where the course system does not tell.
    pub order: u64,
}

/// Whether one student's uploads are parts of one piece of work, successive attempts, or copies of
/// the same work.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum UploadRelation {
    /// Each is part of the work, and a newer file replaces an older one.
    #[default]
    Parts,
    /// Those of one order are an attempt. Earlier attempts count only while a required file is
    /// missing.
    Attempts,
    /// Each should be the whole work, like a folder and the archive that it came from.
    Copies,
}

impl From<Node> for Upload {
    fn from(node: Node) -> Self {
        Self { node, order: 0 }
    }
}

/// A file that was found among a student's uploads, and has not been read.
pub struct ListedFile {
    pub node: Node,
    /// These are the names of the folders and archives above it, with the outermost first.
    pub folder: Vec<String>,
    /// This is the order of its upload.
    pub order: u64,
    /// This says why it cannot be opened. With a fault, it may also be a folder or an archive.
    pub fault: Option<ReadError>,
    /// It lies within so many archives.
    archive_depth: usize,
}

/// Lists all files level by level, so that what a limit cuts off is the deepest.
pub fn files(mut uploads: Vec<Upload>) -> Vec<ListedFile> {
    let mut budget = Budget {
        entries: limits::ENTRIES,
        archives: limits::ARCHIVE_COUNT,
        unpacking: limits::ARCHIVES,
    };
    // The newest upload has the first claim on the limits.
    uploads.sort_by_key(|upload| std::cmp::Reverse(upload.order));
    let top = |Upload { node, order }| ListedFile {
        node,
        folder: Vec::new(),
        order,
        fault: None,
        archive_depth: 0,
    };
    let mut queue = VecDeque::from_iter(uploads.into_iter().map(top));
    let mut files = Vec::new();
    while let Some(listed) = queue.pop_front() {
        match budget.enter(&listed) {
            Ok(None) => files.push(listed),
            Ok(Some(inside)) => queue.extend(inside),
            Err(reason) => files.push(ListedFile { fault: Some(reason), ..listed }),
        }
    }
    files
}

/// What is left of one student's limits.
struct Budget {
    entries: usize,
    archives: usize,
    unpacking: Allowance,
}

impl Budget {
    /// Lists what a folder or an archive holds. It gives `None` for any other file.
    fn enter(&mut self, outer: &ListedFile) -> Result<Option<Vec<ListedFile>>, ReadError> {
        let node = &outer.node;
        if let Some(reason) = node.refusal() {
            return Err(reason.clone());
        }
        if !node.is_folder() && !node.is_archive() {
            return Ok(None);
        }
        if outer.folder.len() >= limits::FOLDER_DEPTH || node.path.len() > vklab_archive::PATH_BYTES
        {
            return Err(ReadError::NestedTooDeeply);
        }
        let opened = if node.is_folder() { node } else { &self.unpack(outer)? };
        let nodes = if opened.is_folder() {
            opened.children(&mut self.entries)?
        } else {
            vec![opened.clone()]
        };
        let mut folder = outer.folder.clone();
        // An attempt's own folder has no name, so that all attempts have the same paths.
        if opened.is_folder() && !node.name.is_empty() {
            folder.push(node.name.clone());
        }
        let inside = |inner| ListedFile {
            node: inner,
            folder: folder.clone(),
            order: outer.order,
            fault: None,
            archive_depth: outer.archive_depth + usize::from(!node.is_folder()),
        };
        Ok(Some(nodes.into_iter().map(inside).collect()))
    }

    fn unpack(&mut self, archive: &ListedFile) -> Result<Node, ReadError> {
        if archive.archive_depth == limits::ARCHIVE_DEPTH {
            return Err(ReadError::ArchivesTooDeep { limit: limits::ARCHIVE_DEPTH });
        }
        let too_many = ReadError::TooManyArchives { limit: limits::ARCHIVE_COUNT };
        self.archives = self.archives.checked_sub(1).ok_or(too_many)?;
        archive.node.unpack(&mut self.unpacking)
    }
}

/// The file that was chosen for a wanted name.
pub struct Chosen<'a> {
    pub name: &'a str,
    pub file: &'a ListedFile,
}
