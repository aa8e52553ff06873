//! What was handed in beside the files that are run.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;

use vklab_archive::{ReadError, is_safe};

use super::gather::{self, ListedFile, Upload};
use super::{HandedIn, Wanted, clash, listed};
use crate::limits;

/// The files of a submission that are not run, such as a report. They are read only when asked for,
/// since those of a whole class would fill the memory.
#[derive(Clone, Default)]
pub struct Attachments {
    /// For each path, this has the file's path in the download.
    origins: BTreeMap<String, String>,
    uploads: Vec<Upload>,
}

impl Attachments {
    /// Gives safe relative paths, in order. None clashes with another, or with that of a file that
    /// is run.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.origins.keys().map(String::as_str)
    }

    pub fn is_empty(&self) -> bool {
        self.origins.is_empty()
    }

    /// Gives the contents for each path, or why they cannot be read. This goes back to the download,
    /// and returns at most 64 MiB. Drop one student's files before reading the next one's.
    pub fn read(&self) -> BTreeMap<String, Result<Vec<u8>, ReadError>> {
        let files = gather::files(self.uploads.clone());
        let mut allowance = limits::ATTACHMENT_BYTES;
        let mut read = |origin: &str| {
            let file = files.iter().find(|file| file.node.path == origin);
            file.ok_or(ReadError::Vanished)?.node.read(&mut allowance)
        };
        self.origins.iter().map(|(path, origin)| (path.clone(), read(origin))).collect()
    }
}

impl PartialEq for Attachments {
    fn eq(&self, other: &Self) -> bool {
        self.origins == other.origins
    }
}

impl Eq for Attachments {}

impl fmt::Debug for Attachments {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.origins.fmt(formatter)
    }
}

/// Lists the files that were neither taken nor `included`, and notes those that it leaves out.
pub fn add(
    uploads: Vec<Upload>,
    files: &[ListedFile],
    included: &[String],
    wanted: &Wanted,
    handed_in: &mut HandedIn,
) {
    let is_used = |origin: &String| {
        included.contains(origin) || handed_in.taken.iter().any(|taken| taken.origin == *origin)
    };
    let mut spare: Vec<(String, &ListedFile)> = paths(files).zip(files).collect();
    spare.retain(|(_, file)| !is_used(&file.node.path));
    // The newest and least nested have the first claim, so a build folder cannot push out a report.
    spare.sort_by_key(|(_, file)| (Reverse(file.order), file.folder.len()));

    let mut origins = BTreeMap::new();
    let mut room = limits::ATTACHMENT_BYTES;
    let mut claimed: Vec<String> = handed_in.files.keys().map(|path| path.to_lowercase()).collect();
    let mut repeated = Vec::new();
    let mut over = Vec::new();
    for (path, file) in spare {
        let Some(size) = file.node.size() else { continue };
        let folded = path.to_lowercase();
        if claimed.iter().any(|other| clash(&folded, other)) {
            // The choice among files with a wanted name has a note already.
            if !wanted.has(&file.node.name) {
                repeated.push(file);
            }
        } else if origins.len() == limits::ATTACHMENTS || size > room {
            over.push(file);
        } else {
            room -= size;
            claimed.push(folded);
            origins.insert(path, file.node.path.clone());
        }
    }
    if !repeated.is_empty() {
        let note = format!("did not keep {}: another file has that name", listed(repeated));
        handed_in.notes.push(note);
    }
    if !over.is_empty() {
        handed_in.notes.push(format!(
            "did not keep {}: the limit for other files is {}, and {} MiB together",
            listed(over),
            limits::ATTACHMENTS,
            limits::ATTACHMENT_BYTES >> 20
        ));
    }
    if !origins.is_empty() {
        handed_in.attachments = Attachments { origins, uploads };
    }
}

/// Gives each file's path without the folders that all share.
fn paths<'a>(files: &'a [ListedFile]) -> impl Iterator<Item = String> {
    let common = |a: &'a [String], b: &'a [String]| {
        &a[..a.iter().zip(b).take_while(|(a, b)| a == b).count()]
    };
    let shared =
        files.iter().map(|file| &file.folder[..]).reduce(common).map_or(0, <[String]>::len);
    files.iter().map(move |file| {
        let steps = file.folder[shared..].iter().chain([&file.node.name]);
        // What remains of a name without its course system's prefix may be `..` or nothing.
        let safe = steps.map(|step| if is_safe(step) { step } else { "unnamed" });
        safe.collect::<Vec<_>>().join("/")
    })
}
