//! What a course system makes of a sheet: which rows are students, and which columns take grades.

use std::path::Path;

use vklab_files::FileError;

use crate::sheet::{Row, Sheet, numbers};
use crate::systems::SYSTEMS;

pub struct Layout {
    /// The index of the header's row.
    pub header: usize,
    pub columns: Vec<Column>,
    pub choice: Choice,
    pub entries: Vec<Entry>,
}

/// A column that may take a grade.
pub struct Column {
    pub at: usize,
    /// The header without what the course system added to it.
    pub title: String,
    /// Whether the header is surely an assignment's, so that part of its title can name the lab.
    pub is_assignment: bool,
    pub maximum: Option<Maximum>,
}

pub enum Maximum {
    /// The text of a cell, which has the sheet's decimal mark and need not be a number.
    Cell(String),
    /// From the header, which a spreadsheet leaves as it is.
    Points(f64),
}

/// Which column is filled in when the user names none.
pub enum Choice {
    /// The sheet has a column for each assignment.
    ByTitle,
    /// The sheet is for one assignment, and this is its grade if that could be told.
    TheGrade(Option<usize>),
}

/// A student's row.
#[derive(Default)]
pub struct Entry {
    pub row: usize,
    /// For notes.
    pub label: String,
    pub name: String,
    /// The same kinds of id, in the same order, for every entry.
    pub ids: Vec<String>,
    /// Logins and addresses, after which a plain folder may be named.
    pub aliases: Vec<String>,
    /// Logins that the download may put before the name.
    pub prefixes: Vec<String>,
    /// One for each column that names groups, in the same order for every entry.
    pub groups: Vec<String>,
}

impl Entry {
    /// The headers under which a sheet has groups, by its course system or by a teacher's hand.
    pub const GROUP_HEADERS: &[&str] = &["Group", "Groups", "Group name", "Team", "Team name"];

    /// `names` has the family name first, and may be empty.
    pub fn new(row: usize, mut names: Vec<String>, ids: Vec<String>) -> Self {
        names.retain(|name| !name.is_empty());
        let name = names.join(", ");
        let label = [&name].into_iter().chain(&ids).find(|text| !text.is_empty());
        let label = label.map_or("a nameless student", String::as_str).into();
        Self { row, label, name, ids, ..Self::default() }
    }
}

impl Layout {
    pub fn find(path: &Path, bytes: &[u8]) -> Result<(Sheet, Self), FileError> {
        let mut exports = Vec::from_iter(SYSTEMS.iter().rev().flat_map(|system| system.exports));
        exports.sort_by_key(|export| export.is_loose);
        for export in &exports {
            if let Some((sheet, layout)) = Sheet::find(path, bytes, export.layout)? {
                if let Some(row) = layout.overlong_row(&sheet) {
                    return Err(row.too_many_cells(path));
                }
                return Ok((sheet, layout));
            }
        }
        let expected = Vec::from_iter(exports.iter().map(|export| export.description));
        Err(FileError::new(path, format!("expected {}", expected.join("; or "))))
    }

    /// A row whose cells may have slipped, so that its grade would land elsewhere.
    /// An empty cell that ends every row is harmless.
    fn overlong_row<'a>(&self, sheet: &'a Sheet) -> Option<&'a Row> {
        let width = sheet.rows[self.header].width();
        let rows = || self.entries.iter().map(|entry| &sheet.rows[entry.row]);
        let is_padded = |row: &Row| row.width() == width + 1 && row.text(width).is_empty();
        if sheet.below(self.header).all(|(_, row)| is_padded(row)) && rows().count() > 1 {
            return None;
        }
        rows().find(|row| row.width() > width)
    }

    pub fn has_decimal_comma(&self, sheet: &Sheet) -> bool {
        let maxima = self.columns.iter().filter_map(|column| match &column.maximum {
            Some(Maximum::Cell(text)) => Some(text.as_str()),
            _ => None,
        });
        let grades = self.entries.iter().flat_map(|entry| {
            self.columns.iter().map(move |column| sheet.rows[entry.row].text(column.at))
        });
        numbers::has_decimal_comma(maxima.chain(grades), sheet.separator)
    }
}

impl Maximum {
    pub fn points(&self, comma: bool) -> Option<f64> {
        match self {
            Self::Cell(text) => numbers::parse(text, comma),
            Self::Points(points) => Some(*points),
        }
    }
}
