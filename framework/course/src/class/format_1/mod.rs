//! What a folder of format 1 does not record, worked out from what it holds.

pub(super) mod feedback;

use vklab_grading::disk;

use super::folder::GradesFolder;
use super::grade::Grade;
use super::hand_in::{HandIn, Version};
use super::paths;

/// Format 1 has a grade's notes on the files among its notes on the kernel. `files.csv` has only
/// the former, which tells them apart.
pub(super) fn add_hand_ins(folder: &GradesFolder, grades: &mut [Grade]) {
    let table = vklab_files::read_text(&folder.root.join(paths::FILES_TABLE), 1 << 30).ok();
    let is_on_files = |note: &&String| {
        let quoted = vklab_report::printable(note).replace('"', "\"\"");
        table.as_ref().is_none_or(|table| table.contains(&quoted))
    };
    for grade in grades {
        let mut version = Version::new(&grade.key, grade.submission.clone(), None);
        version.is_complete = grade.missing.is_empty();
        grade.hand_in = HandIn {
            version,
            is_flagged_late: grade.late.then_some(true),
            files: stored_names(folder, grade),
            notes: grade.verdict.notes.iter().filter(is_on_files).cloned().collect(),
            ..HandIn::default()
        };
    }
}

/// If a person has put files beside those of the submission, only the ones that were taken are known.
fn stored_names(folder: &GradesFolder, grade: &Grade) -> Vec<String> {
    match disk::read_tree(&folder.submission(&grade.submission)) {
        Ok(files) if disk::hash_files(&files) == grade.submission => files.into_keys().collect(),
        _ => grade.verdict.files.iter().map(|(name, _)| name.clone()).collect(),
    }
}
