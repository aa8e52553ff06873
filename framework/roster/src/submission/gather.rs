//! Listing a student's files through folders and zips, within that student's limits.

use std::collections::VecDeque;

use crate::download::{Node, extension};
use crate::limits;

/// A file or a folder that belongs to a student.
#[derive(Clone)]
pub struct Upload {
    pub node: Node,
    /// Greater is newer; 0 where the course system does not tell.
    pub order: u64,
}

impl From<Node> for Upload {
    fn from(node: Node) -> Self {
        Self { node, order: 0 }
    }
}

pub struct Found {
    pub node: Node,
    /// The folders and zips above it.
    pub folder: Vec<String>,
    /// That of its upload.
    pub order: u64,
}

/// Goes level by level, so that what a limit cuts off is the deepest.
pub fn files(uploads: Vec<Upload>, notes: &mut Vec<String>) -> Vec<Found> {
    let mut walk = Walk {
        entries: limits::ENTRIES,
        zips: limits::ZIPS,
        zip_entries: limits::ZIP_ENTRIES,
        zip_bytes: limits::ZIP_BYTES,
    };
    let top = |Upload { node, order }| (Found { node, folder: Vec::new(), order }, 0);
    let mut queue: Vec<(Found, usize)> = uploads.into_iter().map(top).collect();
    // The newest upload has the first claim on the limits.
    queue.sort_by_key(|(found, _)| std::cmp::Reverse(found.order));
    let mut queue = VecDeque::from(queue);
    let mut files = Vec::new();
    while let Some((found, zip_depth)) = queue.pop_front() {
        let Found { node, folder, order } = &found;
        match walk.enter(&found, zip_depth) {
            Ok(None) => files.push(found),
            Ok(Some(children)) => {
                let folder = [folder, std::slice::from_ref(&node.name)].concat();
                let zip_depth = zip_depth + usize::from(node.is_zip());
                let below = |node| Found { node, folder: folder.clone(), order: *order };
                queue.extend(children.into_iter().map(|child| (below(child), zip_depth)));
            }
            Err(reason) => notes.push(format!("ignored `{}`: {reason}", node.path)),
        }
    }
    files
}

/// What is left of the limits.
struct Walk {
    entries: usize,
    zips: usize,
    zip_entries: usize,
    zip_bytes: u64,
}

impl Walk {
    /// What a folder or a zip holds; `None` for any other file.
    fn enter(&mut self, found: &Found, zip_depth: usize) -> Result<Option<Vec<Node>>, String> {
        let node = &found.node;
        if let Some(reason) = node.refusal() {
            return Err(reason.into());
        }
        if !node.is_folder() && !node.is_zip() {
            return match extension(&node.name).as_str() {
                "7z" | "bz2" | "gz" | "rar" | "tar" | "tgz" | "xz" | "zst" => {
                    Err("of archives, only zips are read".into())
                }
                _ => Ok(None),
            };
        }
        if found.folder.len() >= limits::FOLDER_DEPTH || node.path.len() > limits::PATH_BYTES {
            return Err("it is nested more deeply than the limit allows".into());
        }
        if node.is_folder() {
            return node.children(&mut self.entries).map(Some);
        }
        if zip_depth == limits::ZIP_DEPTH {
            return Err(format!("zips are read only {} deep", limits::ZIP_DEPTH));
        }
        let too_many = || format!("only {} zips are read", limits::ZIPS);
        self.zips = self.zips.checked_sub(1).ok_or_else(too_many)?;
        let folder = node.unzip(&mut self.zip_entries, &mut self.zip_bytes)?;
        folder.children(&mut self.entries).map(Some)
    }
}
