//! What staff read of a class in a browser. `docs/class-page.md` is the manual.

mod figures;
mod link;
mod lists;
mod overview;
mod similar;
mod table;
mod work;

use std::path::Path;

use vklab_runner::Result;
use vklab_runner::lab::Lab;

use self::similar::Comparison;
use super::folder::Folder;
use super::record::{Grade, Grades};
use crate::disk::{self, Files};

const STYLE: &str = include_str!("page.css");

/// The files that staff read in a browser, with what the summary should say of them.
pub(super) struct Pages {
    /// The keys are paths within the folder of grades.
    pub files: Files,
    pub notes: Vec<String>,
}

pub(super) fn all(lab: &Lab, folder: &Folder, all: &Grades) -> Result<Pages> {
    let mut files = Files::new();
    let mut comparison = Comparison::new(lab)?;
    for grade in &all.grades {
        let graded = graded_files(folder, grade)?;
        comparison.add(grade, &graded);
        let page = work::page(lab, folder, grade, &graded);
        files.insert(link::student_page(grade), page.into());
    }
    let similar = comparison.finish();
    files.insert("similar.csv".into(), similar.csv());
    files.insert("class.html".into(), overview::page(lab, &all.grades, &similar).into());
    Ok(Pages { files, notes: similar.note().into_iter().collect() })
}

fn graded_files(folder: &Folder, grade: &Grade) -> Result<Files> {
    match grade.verdict.files.is_empty() {
        true => Ok(Files::new()),
        false => read_tree(&folder.submission(&grade.submission)),
    }
}

/// A shader's includes may lie in folders below it.
fn read_tree(folder: &Path) -> Result<Files> {
    let mut files = disk::read_all(folder)?;
    for entry in std::fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            let name = entry.file_name();
            let below = read_tree(&entry.path())?.into_iter();
            files.extend(below.map(|(path, bytes)| (format!("{}/{path}", name.display()), bytes)));
        }
    }
    Ok(files)
}
