//! Listing a student's files through folders and archives, within that student's limits.

use std::collections::VecDeque;
use std::slice;

use crate::download::Node;
use crate::limits;

/// A file or a folder that belongs to a student.
#[derive(Clone)]
pub struct Upload {
    pub node: Node,
    /// Greater is newer; 0 where the course system does not tell.
    pub order: u64,
}

/// How one student's uploads belong together.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Relation {
    /// Each is part of the work, and a newer file replaces an older one.
    #[default]
    Parts,
    /// Those of one order are an attempt. Earlier attempts count only while a required file lacks.
    Attempts,
    /// Each should be the whole work, like a folder and the archive that it came from.
    Copies,
}

impl From<Node> for Upload {
    fn from(node: Node) -> Self {
        Self { node, order: 0 }
    }
}

pub struct Found {
    pub node: Node,
    /// The folders and archives above it.
    pub folder: Vec<String>,
    /// That of its upload.
    pub order: u64,
    /// Why it cannot be opened. With a fault, it may also be a folder or an archive.
    pub fault: Option<String>,
}

/// Goes level by level, so that what a limit cuts off is the deepest.
pub fn files(uploads: Vec<Upload>) -> Vec<Found> {
    let mut walk = Walk {
        entries: limits::ENTRIES,
        archives: limits::ARCHIVES,
        archive_entries: limits::ARCHIVE_ENTRIES,
        archive_bytes: limits::ARCHIVE_BYTES,
    };
    let top = |Upload { node, order }| (Found { node, folder: Vec::new(), order, fault: None }, 0);
    let mut queue: Vec<(Found, usize)> = uploads.into_iter().map(top).collect();
    // The newest upload has the first claim on the limits.
    queue.sort_by_key(|(found, _)| std::cmp::Reverse(found.order));
    let mut queue = VecDeque::from(queue);
    let mut files = Vec::new();
    while let Some((found, archive_depth)) = queue.pop_front() {
        let inner_depth = archive_depth + usize::from(!found.node.is_folder());
        match walk.enter(&found, archive_depth) {
            Ok(None) => files.push(found),
            Ok(Some(inside)) => queue.extend(inside.into_iter().map(|it| (it, inner_depth))),
            Err(reason) => files.push(Found { fault: Some(reason), ..found }),
        }
    }
    files
}

/// What is left of the limits.
struct Walk {
    entries: usize,
    archives: usize,
    archive_entries: usize,
    archive_bytes: u64,
}

impl Walk {
    /// What a folder or an archive holds; `None` for any other file.
    fn enter(&mut self, found: &Found, archive_depth: usize) -> Result<Option<Vec<Found>>, String> {
        let Found { node, folder, order, .. } = found;
        if let Some(reason) = node.refusal() {
            return Err(reason.into());
        }
        if !node.is_folder() && !node.is_archive() {
            return Ok(None);
        }
        if folder.len() >= limits::FOLDER_DEPTH || node.path.len() > limits::PATH_BYTES {
            return Err("it is nested more deeply than the limit allows".into());
        }
        let opened = if node.is_folder() { node } else { &self.unpack(node, archive_depth)? };
        let (nodes, folder) = if opened.is_folder() {
            // An attempt's own folder has no name, so that all attempts have the same paths.
            let step = if node.name.is_empty() { &[] } else { slice::from_ref(&node.name) };
            (opened.children(&mut self.entries)?, [folder, step].concat())
        } else {
            (vec![opened.clone()], folder.clone())
        };
        let inside = |node| Found { node, folder: folder.clone(), order: *order, fault: None };
        Ok(Some(nodes.into_iter().map(inside).collect()))
    }

    fn unpack(&mut self, node: &Node, archive_depth: usize) -> Result<Node, String> {
        if archive_depth == limits::ARCHIVE_DEPTH {
            return Err(format!("archives are read only {} deep", limits::ARCHIVE_DEPTH));
        }
        let too_many = || format!("only {} archives are read", limits::ARCHIVES);
        self.archives = self.archives.checked_sub(1).ok_or_else(too_many)?;
        node.unpack(&mut self.archive_entries, &mut self.archive_bytes)
    }
}
