//! A spreadsheet that people fill in, as their program saves it in CSV or TSV.

use std::path::{Path, PathBuf};

use vklab_archive::printable;
use vklab_files::{FileError, read_bytes};

use crate::limits;
use crate::sheet::{Row, Sheet, numbers};

/// A header and the rows below it. Every cell is text, so `007` and `1.10` stay as they are.
#[derive(Clone, Debug)]
pub struct Table {
    /// [`Row::find`] gives the column of a name.
    pub header: Row,
    /// Empty rows and repeats of the header are left out.
    pub rows: Vec<Row>,
    pub separator: u8,
    path: PathBuf,
}

impl Table {
    /// Reads a CSV file. The header is the first row that has all of `headers`, in any order and spelling.
    pub fn read(path: &Path, headers: &[&str]) -> Result<Self, FileError> {
        let bytes = read_bytes(path, limits::GRADEBOOK_BYTES)?;
        let recognize = |sheet: &Sheet, at: usize| {
            headers.iter().all(|name| sheet.rows[at].find(&[name]).is_some()).then_some(at)
        };
        let Some((sheet, at)) = Sheet::find(path, &bytes, recognize)? else {
            let message = format!("expected a header with the columns `{}`", headers.join("`, `"));
            return Err(FileError::new(path, message));
        };
        let header = sheet.rows[at].clone();
        let rows: Vec<Row> = sheet.below(at).map(|(_, row)| row.clone()).collect();
        let spills = |row: &&Row| row.texts().skip(header.width()).any(|text| !text.is_empty());
        if let Some(row) = rows.iter().find(spills) {
            return Err(row.too_many_cells(path));
        }
        Ok(Self { header, rows, path: path.into(), separator: sheet.separator })
    }

    /// Reads the number in a cell, or `None` if the cell is empty. Both `7.5` and `7,5` are read, but
    /// `1,250` only where the comma is the column's decimal mark.
    pub fn number(&self, row: &Row, column: usize) -> Result<Option<f64>, FileError> {
        let text = row.text(column);
        if text.is_empty() {
            return Ok(None);
        }
        let refuse = |why: &str| {
            let name = printable(self.header.text(column));
            self.error(row, format!("`{}` in the column `{name}` {why}", printable(text)))
        };
        let plain = text.replace(',', ".").replace('\u{2212}', "-");
        let digits = plain.trim_start_matches(['+', '-']);
        let is_decimal = digits.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.');
        let value = plain.parse().ok().filter(|value: &f64| is_decimal && value.is_finite());
        let value = value.ok_or_else(|| refuse("is not a number"))?;

        let may_be_thousands = digits.split_once('.').is_some_and(|(whole, decimals)| {
            decimals.len() == 3 && (1..=3).contains(&whole.len()) && !whole.starts_with('0')
        });
        let cells = self.rows.iter().map(|row| row.text(column));
        if may_be_thousands
            && text.contains(',') != numbers::has_decimal_comma(cells, self.separator)
        {
            return Err(refuse("may have decimals or thousands; give at most two decimals"));
        }
        Ok(Some(value))
    }

    /// Makes an error that names the row's line.
    pub fn error(&self, row: &Row, message: impl Into<String>) -> FileError {
        FileError::new(&self.path, message).at(Some(row.line))
    }
}
