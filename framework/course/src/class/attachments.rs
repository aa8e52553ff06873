//! `attachments/<key>/`: what a student handed in beside the lab's files, such as a report.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use vklab_files::FileError;
use vklab_grading::disk::{self, Files};
use vklab_lab::{Error, Result};
use vklab_roster::Attachments;

use super::paths::ATTACHMENTS;

/// File systems allow 255 bytes in a name, and the history adds to a path.
const MAX_PATH_BYTES: usize = 200;

/// One student's attachments, with their hashes. They stay in the download until they are written,
/// since those of a whole class would fill the memory.
#[derive(Clone, Default)]
pub(super) struct HashedAttachments {
    attachments: Attachments,
    /// This has each file's hash, by its path in the submission.
    hashes: BTreeMap<String, String>,
    /// Each names a file that cannot be read, and says why.
    pub notes: Vec<String>,
}

impl HashedAttachments {
    pub fn of(attachments: &Attachments) -> Self {
        let mut attached = Self { attachments: attachments.clone(), ..Self::default() };
        for (path, contents) in attachments.read() {
            match contents {
                Ok(bytes) => _ = attached.hashes.insert(path, disk::hash(&bytes)),
                Err(why) => attached.notes.push(format!("did not keep `{path}`: {why}")),
            }
        }
        attached
    }

    /// Gives the hashes alone. A course system renames files that are handed in again, so only their
    /// contents tell new work.
    pub fn contents(&self) -> BTreeSet<&String> {
        self.hashes.values().collect()
    }

    /// Gives each file's hash by its path from the folder of grades.
    pub fn hashes(&self, key: &str) -> BTreeMap<String, String> {
        placed(key, self.hashes.clone())
    }

    pub fn read(&self, key: &str) -> Result<Files> {
        let is_same =
            |path: &String, bytes: &Vec<u8>| self.hashes.get(path) == Some(&disk::hash(bytes));
        let files = self
            .attachments
            .read()
            .into_iter()
            .filter_map(|(path, bytes)| Some((path, bytes.ok()?)));
        let files = Files::from_iter(files.filter(|(path, bytes)| is_same(path, bytes)));
        if files.len() < self.hashes.len() {
            return Err(Error::Usage(format!(
                "the files of {key} changed in the download while it was graded; grade again"
            )));
        }
        Ok(placed(key, files))
    }
}

/// Attachments are private even within a folder of grades that attachments can read.
pub(super) fn make_folder(within: &Path) -> Result<()> {
    let path = within.join(ATTACHMENTS);
    vklab_system::files::make_private_folder(&path)
        .map_err(|error| disk::unwritable(FileError::io(&path, "make this folder", &error)))
}

pub(super) fn is_attachment(path: &str) -> bool {
    Path::new(path).starts_with(ATTACHMENTS)
}

/// Gives each file its path from the folder of grades. A path stays as it was handed in if it can be
/// written on any system and copied to any other. Otherwise the file gets a plain name of its own.
fn placed<T>(key: &str, attachments: BTreeMap<String, T>) -> BTreeMap<String, T> {
    let mut used = BTreeSet::new();
    let place = |(path, file): (String, T)| {
        let name = if is_portable(&path) && used.insert(path.to_lowercase()) {
            path
        } else {
            let name = path.rsplit_once('/').map_or(path.as_str(), |(_, name)| name);
            format!("{}-{}", &disk::hash(path.as_bytes())[..8], plain(name))
        };
        (format!("{ATTACHMENTS}/{key}/{name}"), file)
    };
    attachments.into_iter().map(place).collect()
}

fn is_portable(path: &str) -> bool {
    let is_portable = |name: &str| {
        !name.is_empty()
            && !name.starts_with(['.', '-'])
            && !name.ends_with(['.', ' '])
            && !name.contains(['<', '>', ':', '"', '\\', '|', '?', '*', '\n', '\t'])
    };
    path.len() <= MAX_PATH_BYTES
        && vklab_report::printable(path) == path
        && path.split('/').all(is_portable)
}

/// Gives a name that any file system takes. It keeps the end of a long name, which tells the type.
pub(super) fn plain(name: &str) -> String {
    let end = name.chars().skip(name.chars().count().saturating_sub(40));
    let plain = end.map(|c| if c.is_alphanumeric() || c == '.' { c } else { '-' });
    String::from_iter(plain).trim_matches(['.', '-']).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_that_some_system_refuses_is_replaced_and_keeps_its_type() {
        let long = "é".repeat(300) + ".pdf";
        let names = ["docs/My report.pdf", "A.pdf", "a.pdf", "-rf.pdf", "what?.pdf", &long];
        let placed = placed("ann", names.map(|name| (name.into(), name)).into());
        assert_eq!(placed["attachments/ann/docs/My report.pdf"], "docs/My report.pdf");
        let distinct = BTreeSet::from_iter(placed.keys().map(|path| path.to_lowercase()));
        assert_eq!(distinct.len(), names.len());
        for path in placed.keys() {
            assert!(is_portable(path) && path.ends_with(".pdf"), "{path}");
        }
    }
}
