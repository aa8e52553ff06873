//! FillOptions in one column of a course system's export, and changing no other cell.

mod column;
mod error;
mod index;
mod matching;

use std::path::Path;

use vklab_archive::printable;
use vklab_files::{FileError, read_bytes};

use self::error::FillError;
use crate::layout::Layout;
use crate::limits;
use crate::sheet::{Sheet, numbers};
use crate::systems::SYSTEMS;

/// The score of a student or a group, to be entered into a gradebook.
#[derive(Clone, Debug, PartialEq)]
pub struct StudentScore {
    pub name: String,
    pub id: String,
    /// Staff typed the name and the id, so the id can be of any kind that the sheet has.
    pub is_typed: bool,
    /// A student who needs review has none, and the cell then stays as it is.
    pub score: Option<f64>,
}

/// A gradebook file with the scores entered, ready to be imported.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FilledGradebook {
    pub bytes: Vec<u8>,
    /// The column with this header was filled in.
    pub column: String,
    /// These tell of scores that were scaled, replaced or not entered.
    pub notes: Vec<String>,
}

/// Which column of a gradebook takes the scores, and on what scale.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FillOptions<'a> {
    /// The user may have named the column.
    pub column: Option<&'a str>,
    /// Otherwise the column is found by this name of the lab.
    pub assignment: &'a str,
    /// These are full marks in the lab, which become the column's maximum.
    pub max_score: f64,
    /// The user gives the column's maximum for a sheet that states none.
    pub out_of: Option<f64>,
}

/// Scales `scores` to the maximum of their column, and writes them into it.
pub fn fill_gradebook(
    path: &Path,
    options: &FillOptions,
    scores: &[StudentScore],
) -> Result<FilledGradebook, FileError> {
    let fail = |error: FillError| FileError::new(path, error.to_string());
    let bytes = read_bytes(path, limits::GRADEBOOK_BYTES)?;
    let (mut sheet, layout) = recognize(path, &bytes)?;
    let top = &sheet.rows[layout.header];
    let column = column::choose(top, &layout, options).map_err(fail)?;
    let header = top.text(column.at).to_owned();
    let comma = layout.has_decimal_comma(&sheet);
    let stated = column.maximum.as_ref().and_then(|maximum| maximum.points(comma));
    let maximum = maximum(&header, stated, options.out_of).map_err(fail)?;

    let mut notes = Vec::new();
    if maximum != options.max_score {
        let full = options.max_score;
        notes.push(format!("scores out of {full} are scaled to the column's maximum of {maximum}"));
    }
    let matches = matching::assign(&layout, scores, &mut notes);
    for (entry, student) in layout.entries.iter().zip(matches) {
        let row = &mut sheet.rows[entry.row];
        let who = printable(&entry.label);
        let Some(student) = student else {
            notes.push(format!("no mark for {who} (line {}); the row is unchanged", row.line));
            continue;
        };
        let old = printable(row.text(column.at));
        let had_grade = !matches!(old.as_str(), "" | "-" | "Needs Grading" | "Needs Marking");
        if ["EX", "Exempt", "Excused"].iter().any(|word| word.eq_ignore_ascii_case(&old)) {
            notes.push(format!("{who} is excused ({old}); the row is unchanged"));
            continue;
        }
        let Some(score) = student.score else {
            if had_grade {
                notes.push(format!("kept {old} for {who}, who needs review"));
            }
            continue;
        };
        let scaled = score * maximum / options.max_score;
        if !scaled.is_finite() {
            return Err(fail(FillError::NotFinite { student: who, score: scaled }));
        }
        let new = numbers::format(scaled, comma);
        if numbers::parse(&old, comma) == numbers::parse(&new, comma) {
            continue;
        }
        if had_grade {
            notes.push(format!("replaced {old} with {new} for {who}"));
        }
        if score > options.max_score {
            notes.push(format!("{new} for {who} is above the maximum; the import may skip it"));
        }
        row.set(column.at, new);
    }
    Ok(FilledGradebook { bytes: sheet.to_bytes(), column: header, notes })
}

/// Reads a sheet as the first kind of export that it fits.
fn recognize(path: &Path, bytes: &[u8]) -> Result<(Sheet, Layout), FileError> {
    let mut gradebook_formats =
        Vec::from_iter(SYSTEMS.iter().rev().flat_map(|system| system.gradebook_formats));
    gradebook_formats.sort_by_key(|export| export.is_loose);
    for export in &gradebook_formats {
        if let Some((sheet, layout)) = Sheet::find(path, bytes, export.layout)? {
            if let Some(row) = layout.overlong_row(&sheet) {
                return Err(row.too_many_cells(path));
            }
            return Ok((sheet, layout));
        }
    }
    let expected = Vec::from_iter(gradebook_formats.iter().map(|export| export.description));
    Err(FileError::new(path, format!("expected {}", expected.join("; or "))))
}

/// Gives the points that full marks become. They are never guessed.
fn maximum(header: &str, stated: Option<f64>, out_of: Option<f64>) -> Result<f64, FillError> {
    let column = printable(header);
    match (stated.filter(|points| *points > 0.0), out_of) {
        (_, Some(given)) if !(given.is_finite() && given > 0.0) => {
            Err(FillError::InvalidMaximum { given })
        }
        (Some(stated), Some(given)) if (stated - given).abs() > 0.005 => {
            Err(FillError::OtherMaximum { column, given, stated })
        }
        (Some(points), _) | (None, Some(points)) => Ok(points),
        (None, None) => Err(FillError::NoMaximum { column }),
    }
}
