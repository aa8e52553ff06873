//! One student's files: finding them, and choosing among them.

mod choose;
mod gather;
mod includes;
mod likeness;
mod others;

use std::collections::BTreeMap;
use std::path::Path;

use vklab_files::FileError;

use crate::download::Node;
use crate::limits;
pub(crate) use gather::Upload;
pub use others::Others;

/// The names of the files that a lab asks for.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Wanted {
    pub required: Vec<String>,
    pub optional: Vec<String>,
}

/// What was taken from a submission.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct HandedIn {
    /// By safe relative path: the wanted files under their wanted names, and what they may
    /// `#include`. No path is both a file and a folder.
    pub files: BTreeMap<String, Vec<u8>>,
    /// Each wanted name that was found, and where it was in the download.
    pub taken: Vec<(String, String)>,
    /// Required names with no file.
    pub missing: Vec<String>,
    /// What was ambiguous, ignored or unreadable, and what was chosen.
    pub notes: Vec<String>,
    /// Each says what could not be opened and may hold the work, and why. A person must look.
    pub unreadable: Vec<String>,
    /// These files were handed in too, such as a report, and are not run. Only their paths
    /// are held: [`Others::read`] gives the contents.
    pub others: Others,
}

impl Wanted {
    fn all(&self) -> impl Iterator<Item = &String> {
        self.required.iter().chain(&self.optional)
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        self.all().any(|wanted| likeness::of(name, wanted).is_some())
    }

    /// Whether a file of this name shows that its folder is a submission.
    pub(crate) fn marks_a_submission(&self, name: &str) -> bool {
        let telling = if self.required.is_empty() { &self.optional } else { &self.required };
        telling.iter().any(|wanted| likeness::of(name, wanted).is_some())
    }

    pub(crate) fn is_within(&self, node: &Node) -> bool {
        let files = gather::files(vec![node.clone().into()], &mut Vec::new());
        files.iter().any(|file| self.marks_a_submission(&file.node.name))
    }
}

/// Reads one student's folder, or a zip of it.
pub fn read_submission(folder: &Path, wanted: &Wanted) -> Result<HandedIn, FileError> {
    let mut root = Node::root(folder)?;
    if !root.is_folder() {
        root = root.unzip(&mut { limits::ZIP_ENTRIES }, &mut 0).map_err(|reason| {
            FileError::new(folder, format!("expected a folder or a zip of one, but {reason}"))
        })?;
    }
    let children = root.children(&mut { limits::ENTRIES });
    let children = children.map_err(|reason| FileError::new(folder, reason))?;
    Ok(read(children.into_iter().map(Upload::from).collect(), wanted))
}

pub(crate) fn read(uploads: Vec<Upload>, wanted: &Wanted) -> HandedIn {
    let mut ignored = Vec::new();
    let files = gather::files(uploads.clone(), &mut ignored);
    let mut handed_in = HandedIn::default();
    let shaders = choose::wanted_files(&files, wanted, &mut handed_in);
    let included = includes::add(&files, &shaders, wanted, &mut handed_in);
    others::add(uploads, &files, &included, wanted, &mut handed_in);
    // The choices come first, so that a flood of ignored files cannot push them out.
    handed_in.notes.append(&mut ignored);
    shorten(&mut handed_in.notes);
    handed_in
}

pub(crate) fn shorten(notes: &mut Vec<String>) {
    if notes.len() > limits::NOTES + 1 {
        let more = notes.len() - limits::NOTES;
        notes.truncate(limits::NOTES);
        notes.push(format!("and {more} more notes"));
    }
}

/// The first few paths, for a note.
fn listed<'a>(files: impl IntoIterator<Item = &'a gather::Found>) -> String {
    let paths: Vec<&str> = files.into_iter().map(|file| file.node.path.as_str()).collect();
    let shown = format!("`{}`", paths[..paths.len().min(5)].join("`, `"));
    if paths.len() > 5 { format!("{shown} and {} more", paths.len() - 5) } else { shown }
}

/// Whether two relative paths cannot both be files.
fn clash(one: &str, other: &str) -> bool {
    let is_below = |a: &str, b: &str| a.strip_prefix(b).is_some_and(|a| a.starts_with('/'));
    one == other || is_below(one, other) || is_below(other, one)
}
