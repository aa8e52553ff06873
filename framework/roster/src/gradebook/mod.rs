//! Filling in one column of a course system's export, and changing no other cell.

mod column;
mod index;
mod layout;
mod matching;

use std::path::Path;

use vklab_files::{FileError, read_bytes};

use crate::download::printable;
use crate::limits;
use crate::sheet::numbers;
pub use layout::{Choice, Column, Entry, Layout, Maximum};

#[derive(Clone, Debug, PartialEq)]
pub struct Mark {
    pub name: String,
    pub id: String,
    /// Staff typed the name and the id, so the id can be of any kind that the sheet has.
    pub is_typed: bool,
    /// `None` is unresolved, and leaves the cell as it is.
    pub score: Option<f64>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Filled {
    pub bytes: Vec<u8>,
    /// The header of the column that was filled in.
    pub column: String,
    pub notes: Vec<String>,
}

/// Where the scores go, and on what scale.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Filling<'a> {
    /// The header that the user named, if any.
    pub column: Option<&'a str>,
    /// The lab's name, by which the column is found otherwise.
    pub assignment: &'a str,
    /// Full marks in the lab, which become the column's maximum.
    pub max_score: f64,
    /// The column's maximum as the user gave it, for a sheet that states none.
    pub out_of: Option<f64>,
}

/// Scales `marks` to the maximum of their column, and writes them into it.
pub fn fill_gradebook(path: &Path, filling: &Filling, marks: &[Mark]) -> Result<Filled, FileError> {
    let fail = |message: String| FileError::new(path, message);
    let bytes = read_bytes(path, limits::GRADEBOOK_BYTES)?;
    let (mut sheet, layout) = Layout::find(path, &bytes)?;
    let top = &sheet.rows[layout.header];
    let column = column::choose(top, &layout, filling).map_err(fail)?;
    let header = top.text(column.at).to_owned();
    let comma = layout.has_decimal_comma(&sheet);
    let stated = column.maximum.as_ref().and_then(|maximum| maximum.points(comma));
    let maximum = maximum(&header, stated, filling.out_of).map_err(fail)?;

    let mut notes = Vec::new();
    if maximum != filling.max_score {
        let full = filling.max_score;
        notes.push(format!("scores out of {full} are scaled to the column's maximum of {maximum}"));
    }
    let matches = matching::assign(&layout, marks, &mut notes);
    for (entry, mark) in layout.entries.iter().zip(matches) {
        let row = &mut sheet.rows[entry.row];
        let who = printable(&entry.label);
        let Some(mark) = mark else {
            notes.push(format!("no mark for {who} (line {}); the row is unchanged", row.line));
            continue;
        };
        let old = printable(row.text(column.at));
        let is_typed = !matches!(old.as_str(), "" | "-" | "Needs Grading" | "Needs Marking");
        if ["EX", "Exempt", "Excused"].iter().any(|word| word.eq_ignore_ascii_case(&old)) {
            notes.push(format!("{who} is excused ({old}); the row is unchanged"));
            continue;
        }
        let Some(score) = mark.score else {
            notes.extend(is_typed.then(|| format!("kept {old} for {who}, who needs review")));
            continue;
        };
        let scaled = score * maximum / filling.max_score;
        if !scaled.is_finite() {
            return Err(fail(format!("the score of {who} is {scaled}")));
        }
        let new = numbers::format(scaled, comma);
        if numbers::parse(&old, comma) == numbers::parse(&new, comma) {
            continue;
        }
        if is_typed {
            notes.push(format!("replaced {old} with {new} for {who}"));
        }
        if score > filling.max_score {
            notes.push(format!("{new} for {who} is above the maximum; the import may skip it"));
        }
        row.set(column.at, new);
    }
    Ok(Filled { bytes: sheet.to_bytes(), column: header, notes })
}

/// The points that full marks become. It is never guessed.
fn maximum(header: &str, stated: Option<f64>, out_of: Option<f64>) -> Result<f64, String> {
    let header = printable(header);
    match (stated.filter(|points| *points > 0.0), out_of) {
        (_, Some(given)) if !(given.is_finite() && given > 0.0) => {
            Err(format!("--out-of is {given}; expected a number of points above 0"))
        }
        (Some(stated), Some(given)) if (stated - given).abs() > 0.005 => Err(format!(
            "--out-of is {given}, but the column `{header}` is out of {stated}; leave --out-of out"
        )),
        (Some(points), _) | (None, Some(points)) => Ok(points),
        (None, None) => Err(format!(
            "the sheet gives the column `{header}` no maximum in points; \
             say what full marks are worth there with --out-of POINTS"
        )),
    }
}
