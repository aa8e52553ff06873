//! What a folder of format 1 does not record, worked out from what it holds.

mod feedback;

use vklab_grading::disk;
use vklab_lab::Result;

use super::exports;
use super::folder::Folder;
use super::hand_in::{HandIn, Version};
use super::record::{self, Grade, Grades};
use super::written::Written;

/// Format 1 has a grade's notes on the files among its notes on the kernel. `files.csv` has only
/// the former, which tells them apart.
pub(super) fn add_hand_ins(folder: &Folder, all: &mut Grades) {
    let table = vklab_files::read_text(&folder.root.join(exports::FILES_TABLE), 1 << 30).ok();
    let is_on_files = |note: &&String| {
        let quoted = vklab_report::printable(note).replace('"', "\"\"");
        table.as_ref().is_none_or(|table| table.contains(&quoted))
    };
    for grade in &mut all.grades {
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
fn stored_names(folder: &Folder, grade: &Grade) -> Vec<String> {
    match disk::read_tree(&folder.submission(&grade.submission)) {
        Ok(files) if disk::hash_files(&files) == grade.submission => files.into_keys().collect(),
        _ => grade.verdict.files.iter().map(|(name, _)| name.clone()).collect(),
    }
}

/// For a folder with no `written.json`, this makes the files again from `grades.json`. The pages and
/// the sheets that depend on more than that are vklab's, with contents that are not known.
pub(super) fn written(folder: &Folder, earlier: &Grades) -> Result<Written> {
    let mut known = exports::of_grades(earlier)?;
    known.insert(record::FILE.into(), disk::read(&folder.root.join(record::FILE))?);
    let mut unknown =
        Vec::from(["class.html", exports::GRADEBOOK, exports::CHANGES].map(String::from));
    let is_format_1 = earlier.format == 1;
    // Format 1 has no list of similar work, and its JUnit quotes feedback in the words of its time.
    unknown.push(if is_format_1 { exports::JUNIT } else { "similar.csv" }.into());
    for grade in &earlier.grades {
        if is_format_1 {
            known.insert(exports::feedback_path(grade), feedback::text(&earlier.lab, grade).into());
        }
        // Format 1 has pages only where a person judges a criterion.
        let has_page = !is_format_1 || grade.verdict.criteria.iter().any(|it| it.outside_promise);
        unknown.extend(has_page.then(|| format!("manual/{}.html", grade.key)));
        unknown.extend(grade.attachments.clone());
    }
    let mut written = Written::default();
    written.files.extend(known.into_iter().map(|(name, bytes)| (name, vec![disk::hash(&bytes)])));
    written.files.extend(unknown.into_iter().map(|name| (name, Vec::new())));
    Ok(written)
}
