//! Which student each row of the sheet is for.

use std::collections::BTreeMap;

use vklab_files::FileError;
use vklab_report::cell;

use super::columns::{CriterionColumns, StudentColumns};
use super::sheet::Sheet;
use crate::class::member::Member;
use crate::class::members::Members;
use crate::class::paths;

/// Why a row is no student's.
#[derive(Debug, thiserror::Error)]
enum OwnerError {
    #[error(
        "this row names {name}, but its other cells are those of {other}; was one column sorted alone?"
    )]
    Mixed { name: String, other: String },
    #[error(
        "this row has marks, and `{name}` is not one student of the class; give it the `page` of a \
         student, or delete it"
    )]
    Unknown { name: String },
}

/// Gives the row of each member who has one, by the member's index. A row with entries wins over a
/// blank one.
pub(super) fn rows_of(
    sheet: &Sheet,
    who: &StudentColumns,
    columns: &[CriterionColumns],
    members: &Members,
) -> Result<BTreeMap<usize, usize>, FileError> {
    let has_entries = |row: usize| {
        let mut cells = columns.iter().flat_map(|columns| [columns.points, columns.comment]);
        cells.any(|column| !sheet.text(row, column).is_empty())
    };
    let all = Vec::from_iter(members.present.iter().chain(&members.removed));
    let mut rows = BTreeMap::new();
    for row in sheet.body() {
        match (owner(sheet, row, who, &all), has_entries(row)) {
            (Ok(at), true) => {
                if let Some(other) = rows.insert(at, row).filter(|&other| has_entries(other)) {
                    let line = sheet
                        .line(other)
                        .map_or("another row".into(), |line| format!("line {line}"));
                    let why = format!("{line} has marks for {} too", all[at].name);
                    return Err(sheet.error(row, why));
                }
            }
            (Ok(at), false) => _ = rows.entry(at).or_insert(row),
            (Err(why), true) => return Err(sheet.error(row, why.to_string())),
            (Err(_), false) => {}
        }
    }
    Ok(rows)
}

/// Finds a row's student. A spreadsheet takes an id for a number, and may lose the letters of a name
/// or a path. The `work` cell survives both.
fn owner(
    sheet: &Sheet,
    row: usize,
    who: &StudentColumns,
    all: &[&Member],
) -> Result<usize, OwnerError> {
    let [name, id, path, work] =
        [who.name, who.id, who.page, who.work].map(|column| sheet.text(row, column));
    let number = |text: &str| text.replace(',', ".").parse::<f64>().ok();
    let has_name = |member: &Member| cell(&member.name) == name || member.name == name;
    let has_id = |member: &Member| {
        !id.is_empty()
            && (member.id == id || number(id).is_some_and(|id| number(&member.id) == Some(id)))
    };
    let clues: [&dyn Fn(&Member) -> bool; 5] = [
        &|member| paths::student_page(&member.key) == path,
        &|member| member.hand_in.versions().any(|version| version.work == work),
        &|member| has_id(member) && has_name(member),
        &has_id,
        &|member| has_name(member) || member.key == name,
    ];
    let only = |clue: &dyn Fn(&Member) -> bool| {
        let fitting = Vec::from_iter((0..all.len()).filter(|&at| clue(all[at])));
        (fitting.len() == 1).then(|| fitting[0])
    };
    match clues.into_iter().find_map(only) {
        Some(at) if !has_name(all[at]) && all.iter().any(|member| has_name(member)) => {
            Err(OwnerError::Mixed { name: name.into(), other: all[at].name.clone() })
        }
        Some(at) => Ok(at),
        None => Err(OwnerError::Unknown { name: name.into() }),
    }
}
