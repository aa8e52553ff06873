//! `history/N`: files as they were before a grading replaced them.

use std::fs;

use vklab_files::FileError;
use vklab_grading::disk;
use vklab_lab::Result;

use super::folder::GradesFolder;
use super::{attachments, paths};

/// Copies those of the files that exist into a new folder of the history, and gives its path from
/// the folder of grades. The new folder appears whole or not at all, and is never written again.
pub(super) fn keep(folder: &GradesFolder, files: &[String]) -> Result<String> {
    let history = folder.root.join(paths::HISTORY);
    let unwritable = |error| disk::unwritable(FileError::io(&history, "add to it", &error));
    let partial = history.join(".partial");
    if partial.exists() {
        fs::remove_dir_all(&partial).map_err(unwritable)?;
    }
    disk::make_folder(&partial)?;
    if files.iter().any(|name| attachments::is_attachment(name)) {
        attachments::make_folder(&partial)?;
    }
    for name in files {
        if let Some(bytes) = disk::read_if_there(&folder.root.join(name))? {
            disk::write(&partial.join(name), bytes)?;
        }
    }
    let entries = fs::read_dir(&history).map_err(unwritable)?.flatten();
    let numbers = entries.filter_map(|entry| entry.file_name().to_str()?.parse::<u32>().ok());
    let kept =
        format!("{}/{}", paths::HISTORY, numbers.max().map_or(1, |last| u64::from(last) + 1));
    fs::rename(&partial, folder.root.join(&kept)).map_err(unwritable)?;
    Ok(kept)
}
