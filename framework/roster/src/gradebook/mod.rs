//! Filling in one column of a Canvas or Moodle export, and changing no other byte.

mod column;
mod layout;
mod matching;
mod numbers;
mod sheet;

use std::path::Path;

use vklab_files::{FileError, read_bytes};

use crate::download::printable;
use crate::limits;
use layout::{Kind, Layout};

#[derive(Clone, Debug, PartialEq)]
pub struct Mark {
    pub name: String,
    pub id: String,
    /// `None` is unresolved, and is exported blank.
    pub score: Option<f64>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Filled {
    pub bytes: Vec<u8>,
    /// The header of the column that was filled in.
    pub column: String,
    pub notes: Vec<String>,
}

/// Writes `marks` into `column`, or else into the column of the lab called `assignment`.
pub fn fill_gradebook(
    path: &Path,
    column: Option<&str>,
    assignment: &str,
    max_score: f64,
    marks: &[Mark],
) -> Result<Filled, FileError> {
    let bytes = read_bytes(path, limits::GRADEBOOK_BYTES)?;
    let (sheet, layout) = Layout::find(path, &bytes)?;
    let column = column::choose(&sheet, &layout, column, assignment)
        .map_err(|message| FileError::new(path, message))?;
    let comma = numbers::has_decimal_comma(&sheet, &layout);

    let mut notes = Vec::new();
    if let Some(maximum) = layout.maximum(&sheet, column)
        && numbers::parse(maximum, comma).is_some_and(|value| (value - max_score).abs() > 0.005)
    {
        notes.push(format!(
            "the sheet's maximum is {maximum} and the lab's is {max_score}; scores are not scaled"
        ));
    }
    let matches = matching::assign(&layout, marks, &mut notes);
    let mut edits = Vec::new();
    for (entry, mark) in layout.entries.iter().zip(matches) {
        let (row, who) = (&sheet.rows[entry.row], printable(&entry.label));
        let Some(mark) = mark else {
            notes.push(format!("no mark for {who} (line {}); the row is unchanged", row.line));
            continue;
        };
        let new = match mark.score {
            Some(score) if !score.is_finite() => {
                return Err(FileError::new(path, format!("the score of {who} is {score}")));
            }
            Some(score) => numbers::format(score, comma),
            None => String::new(),
        };
        let old = row.text(column);
        if old.eq_ignore_ascii_case("EX") {
            notes.push(format!("{who} is excused (EX); the row is unchanged"));
            continue;
        }
        let value = numbers::parse(old, comma);
        if old == new || (value.is_some() && value == numbers::parse(&new, comma)) {
            continue;
        }
        if !matches!(old, "" | "-") {
            let new = if new.is_empty() { "a blank" } else { &new };
            notes.push(format!("replaced {} with {new} for {who}", printable(old)));
        }
        if matches!(layout.kind, Kind::Worksheet { .. }) {
            let maximum = layout.maximum(&sheet, column).filter(|text| !text.is_empty());
            let why =
                skipped_by_moodle(mark.score, maximum.map(|text| numbers::parse(text, comma)));
            notes.extend(why.map(|why| format!("Moodle will skip the grade of {who}: {why}")));
        }
        edits.push((row, new));
    }
    let header = sheet.rows[layout.header].text(column).to_owned();
    Ok(Filled { bytes: sheet.with(column, &edits), column: header, notes })
}

/// Why the import of a grading worksheet passes over a score. A maximum that is no number is a scale.
fn skipped_by_moodle(score: Option<f64>, maximum: Option<Option<f64>>) -> Option<&'static str> {
    match (score, maximum) {
        (None, _) => Some("a blank clears no grade"),
        (_, Some(None)) => Some("the sheet has a scale, not points"),
        (Some(score), Some(Some(most))) if score > most => Some("it is above the maximum"),
        _ => None,
    }
}
