//! What vklab wrote into a folder that has no `written.json`, worked out from its grades.

use vklab_grading::disk;
use vklab_lab::Result;

use super::folder::GradesFolder;
use super::record::Grades;
use super::written::WrittenFiles;
use super::{exports, format_1, paths};

/// Makes the files again from `grades.json`. The pages and the sheets that depend on more than that
/// count as vklab's, with contents that are not known.
pub(super) fn written(folder: &GradesFolder, earlier: &Grades) -> Result<WrittenFiles> {
    let mut known = exports::of_grades(earlier)?;
    known.insert(paths::GRADES.into(), disk::read(&folder.root.join(paths::GRADES))?);
    let mut unknown =
        Vec::from([paths::CLASS_PAGE, paths::GRADEBOOK, paths::CHANGES].map(String::from));
    let is_format_1 = earlier.format == 1;
    // Format 1 has no list of similar work, and its JUnit quotes feedback in the words of its time.
    unknown.push(if is_format_1 { paths::JUNIT } else { paths::SIMILAR }.into());
    for grade in &earlier.grades {
        if is_format_1 {
            known.insert(
                paths::feedback(&grade.key),
                format_1::feedback::text(&earlier.lab, grade).into(),
            );
        }
        // Format 1 has pages only where a person judges a criterion.
        let has_page = !is_format_1 || grade.verdict.criteria.iter().any(|it| it.outside_promise);
        if has_page {
            unknown.push(paths::student_page(&grade.key));
        }
        unknown.extend(grade.attachments.clone());
    }
    let mut written = WrittenFiles::default();
    written.files.extend(known.into_iter().map(|(name, bytes)| (name, vec![disk::hash(&bytes)])));
    written.files.extend(unknown.into_iter().map(|name| (name, Vec::new())));
    Ok(written)
}
