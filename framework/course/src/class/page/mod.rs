//! What staff read of a class in a browser. `docs/class-page.md` is the manual.

mod figures;
mod link;
mod lists;
mod overview;
mod similar;
mod table;
mod work;

use vklab_grading::disk::{self, Files};
use vklab_lab::{Lab, Result};

use self::similar::Comparison;
use super::folder::GradesFolder;
use super::grade::Grade;
use super::paths;
use super::record::Grades;

const STYLE: &str = include_str!("page.css");

/// The files that staff read in a browser, with what the summary should say of them.
pub(super) struct Pages {
    /// The keys are paths within the folder of grades.
    pub files: Files,
    pub notes: Vec<String>,
}

pub(super) fn all(lab: &Lab, folder: &GradesFolder, all: &Grades) -> Result<Pages> {
    let mut files = Files::new();
    let mut comparison = Comparison::new(lab)?;
    for grade in &all.grades {
        let graded = graded_files(folder, grade)?;
        comparison.add(grade, &graded);
        let page = work::page(lab, folder, grade, &graded);
        files.insert(paths::student_page(&grade.key), page.into());
    }
    let similar = comparison.finish();
    files.insert(paths::SIMILAR.into(), similar.csv());
    files.insert(paths::CLASS_PAGE.into(), overview::page(lab, &all.grades, &similar).into());
    Ok(Pages { files, notes: similar.note().into_iter().collect() })
}

fn graded_files(folder: &GradesFolder, grade: &Grade) -> Result<Files> {
    let stored = folder.submission(&grade.submission);
    let read = |name: &String| Ok((name.clone(), disk::read(&stored.join(name))?));
    grade.hand_in.files.iter().map(read).collect()
}
