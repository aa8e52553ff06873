//! A spreadsheet of the staff's, to which rows and columns can be added with nothing else changed.

use std::ops::Range;
use std::path::{Path, PathBuf};

use vklab_files::FileError;
use vklab_roster::Table;

use crate::class::lookup::folded;
use crate::class::tables::separated;

/// The cells of `marks.csv`, and which of them the file had.
pub(super) struct Sheet {
    path: PathBuf,
    /// People put titles and remarks above the header.
    title: String,
    separator: u8,
    /// The first is the header.
    rows: Vec<Vec<String>>,
    /// Each row that the file had begins on one of these lines.
    lines: Vec<usize>,
    /// The file had so many columns.
    width: usize,
    is_changed: bool,
}

impl Sheet {
    /// Reads the file whose contents are `bytes`. With none, the sheet is new. The header is the row
    /// that has `heading`.
    pub fn read(path: &Path, bytes: &[u8], heading: &str) -> Result<Self, FileError> {
        let mut sheet = Self {
            path: path.into(),
            title: String::new(),
            separator: b',',
            rows: vec![Vec::new()],
            lines: Vec::new(),
            width: 0,
            is_changed: false,
        };
        let text = vklab_files::decode(bytes);
        if text.trim().is_empty() {
            return Ok(sheet);
        }
        let table = Table::read(path, &[heading])?;
        let rows = || std::iter::once(&table.header).chain(&table.rows);
        sheet.rows = rows().map(|row| row.texts().map(String::from).collect()).collect();
        sheet.lines = rows().map(|row| row.line).collect();
        sheet.width = table.header.width();
        sheet.title = text.split_inclusive('\n').take(table.header.line - 1).collect();
        sheet.separator = table.separator;
        Ok(sheet)
    }

    /// Gives the column whose heading fits once it is folded, or else adds one with `heading`.
    pub fn column(
        &mut self,
        heading: &str,
        fits: impl Fn(&str) -> bool,
    ) -> Result<usize, FileError> {
        let header = &self.rows[0];
        let is_it = |&column: &usize| header[column] == heading || fits(&folded(&header[column]));
        match Vec::from_iter((0..self.width).filter(is_it))[..] {
            [only] => Ok(only),
            [] => {
                let column = header.len();
                self.set(0, column, heading.into());
                Ok(column)
            }
            _ => Err(self.error(0, format!("more than one column could be `{heading}`"))),
        }
    }

    pub fn rename(&mut self, column: usize, heading: String) {
        self.set(0, column, heading);
    }

    /// Gives the headings that a file with a header lacked.
    pub fn added_headings(&self) -> impl Iterator<Item = &String> {
        self.rows[0].iter().skip(self.width).filter(|_| self.width > 0)
    }

    /// Gives the rows below the header.
    pub fn body(&self) -> Range<usize> {
        1..self.rows.len()
    }

    pub fn add_row(&mut self) -> usize {
        self.rows.push(Vec::new());
        self.rows.len() - 1
    }

    pub fn is_added(&self, row: usize, column: usize) -> bool {
        row >= self.lines.len() || column >= self.width
    }

    pub fn text(&self, row: usize, column: usize) -> &str {
        self.rows[row].get(column).map_or("", String::as_str)
    }

    pub fn set(&mut self, row: usize, column: usize, text: String) {
        if self.text(row, column) != text {
            let cells = &mut self.rows[row];
            cells.resize(cells.len().max(column + 1), String::new());
            cells[column] = text;
            self.is_changed = true;
        }
    }

    /// Gives a number with the sheet's decimal mark. A spreadsheet separates with semicolons where
    /// the comma is the decimal mark.
    pub fn spelled(&self, number: &str) -> String {
        number.replace('.', if self.separator == b';' { "," } else { "." })
    }

    /// A decimal comma that is typed with no quotes splits its number into two cells.
    pub fn could_be_one_number(&self, cell: &str, next: &str) -> bool {
        self.separator == b',' && [cell, next].iter().all(|text| text.parse::<u8>().is_ok())
    }

    /// A row that was added has no line.
    pub fn line(&self, row: usize) -> Option<usize> {
        self.lines.get(row).copied()
    }

    pub fn error(&self, row: usize, message: String) -> FileError {
        FileError::new(&self.path, message).at(self.line(row))
    }

    /// Gives the new file, if a cell has changed. It is UTF-8, with the byte-order mark that Excel
    /// needs for letters beyond ASCII.
    pub fn changed_bytes(self) -> Option<Vec<u8>> {
        let width = self.rows[0].len();
        let rows = self.rows.into_iter().map(|mut row| {
            row.resize(width, String::new());
            row
        });
        let text = [self.title.into_bytes(), separated(self.separator, rows)].concat();
        let mark = if text.is_ascii() { "" } else { "\u{feff}" };
        self.is_changed.then(|| [mark.as_bytes(), &text].concat())
    }
}
