//! CSV that remembers where each cell's bytes are.
//!
//! A CSV library would write the file anew, with its own quotes and line ends, and in UTF-8.

pub mod numbers;

use std::ops::Range;
use std::path::Path;

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};
use vklab_files::FileError;

use crate::spelling::squash;

/// Rows in which the header is looked for: people put titles above it.
const TITLE_ROWS: usize = 20;

pub struct Sheet<'a> {
    bytes: &'a [u8],
    encoding: &'static Encoding,
    pub separator: u8,
    pub rows: Vec<Row>,
    /// The line of a quote that is never closed.
    open_quote: Option<usize>,
}

/// A row of a spreadsheet.
#[derive(Clone, Debug)]
pub struct Row {
    /// The line of the file on which it begins, counted from 1.
    pub line: usize,
    cells: Vec<Cell>,
}

#[derive(Clone, Debug)]
struct Cell {
    bytes: Range<usize>,
    quoted: bool,
    text: String,
}

impl Row {
    /// Without quotes and outer spaces; empty past the end of the row.
    pub fn text(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| &cell.text)
    }

    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(|cell| cell.text.as_str())
    }

    pub fn width(&self) -> usize {
        self.cells.len()
    }

    /// The first column with one of these texts, ignoring case, spaces and punctuation.
    pub fn find(&self, names: &[&str]) -> Option<usize> {
        self.texts().position(|text| names.iter().any(|name| squash(name) == squash(text)))
    }

    /// The column of each of these headers that is there.
    pub(crate) fn find_each(&self, names: &[&str]) -> Vec<usize> {
        names.iter().filter_map(|name| self.find(&[name])).collect()
    }

    pub(crate) fn pick(&self, columns: &[usize]) -> Vec<String> {
        columns.iter().map(|&column| self.text(column).to_owned()).collect()
    }

    pub(crate) fn overlong(&self, path: &Path) -> FileError {
        let message = "this row has more cells than the header; \
                       a cell that holds the separator needs quotes";
        FileError::new(path, message).at(Some(self.line))
    }
}

impl<'a> Sheet<'a> {
    /// Tries each separator and each of the first rows, until `recognize` takes a row for the header.
    pub fn find<T>(
        path: &Path,
        bytes: &'a [u8],
        recognize: impl Fn(&Sheet, usize) -> Option<T>,
    ) -> Result<Option<(Self, T)>, FileError> {
        if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0") {
            return Err(FileError::new(path, "this is a workbook or a zip; save the sheet as CSV"));
        }
        for separator in *b",;\t:|" {
            let sheet = Self::parse(bytes, separator);
            let mut headers = 0..sheet.rows.len().min(TITLE_ROWS);
            let Some(found) = headers.find_map(|header| recognize(&sheet, header)) else {
                continue;
            };
            if sheet.open_quote.is_some() {
                return Err(FileError::new(path, "a quote is never closed").at(sheet.open_quote));
            }
            return Ok(Some((sheet, found)));
        }
        Ok(None)
    }

    /// The rows after the header with their indices, but for empty ones and repeats of the header.
    pub fn below(&self, header: usize) -> impl Iterator<Item = (usize, &Row)> {
        let rows = self.rows.iter().enumerate().skip(header + 1);
        let repeats = move |row: &Row| row.texts().eq(self.rows[header].texts());
        rows.filter(move |(_, row)| row.texts().any(|text| !text.is_empty()) && !repeats(row))
    }

    fn parse(bytes: &'a [u8], separator: u8) -> Self {
        let (encoding, mut at) = vklab_files::encoding_of(bytes);
        let mut sheet = Self { bytes, encoding, separator, rows: Vec::new(), open_quote: None };
        let (step, mut line) = (sheet.step(), 1);
        while sheet.ascii(at).is_some() {
            let mut row = Row { line, cells: Vec::new() };
            loop {
                let cell = sheet.cell(at, &mut line);
                at = cell.bytes.end + step;
                row.cells.push(cell);
                if sheet.ascii(at - step) != Some(separator) {
                    break;
                }
            }
            if sheet.ascii(at - step) == Some(b'\r') && sheet.ascii(at) == Some(b'\n') {
                at += step;
            }
            line += 1;
            sheet.rows.push(row);
        }
        sheet
    }

    /// The bytes of one code unit.
    fn step(&self) -> usize {
        if self.encoding == UTF_16LE || self.encoding == UTF_16BE { 2 } else { 1 }
    }

    /// The code unit at `at` if it is ASCII, and else a byte that is not.
    fn ascii(&self, at: usize) -> Option<u8> {
        Some(match *self.bytes.get(at..at + self.step())? {
            [byte] => byte,
            [low, 0] if self.encoding == UTF_16LE => low,
            [0, low] if self.encoding == UTF_16BE => low,
            _ => u8::MAX,
        })
    }

    fn cell(&mut self, start: usize, line: &mut usize) -> Cell {
        let (step, first_line) = (self.step(), *line);
        let mut at = start;
        while self.ascii(at) == Some(b' ') {
            at += step;
        }
        let quoted = self.ascii(at) == Some(b'"');
        // A doubled quote closes and reopens, so it needs no case of its own.
        let (mut inside, mut previous) = (false, b'"');
        while let Some(unit) = self.ascii(at) {
            match unit {
                b'"' if quoted && (inside || previous == b'"') => inside = !inside,
                b'\n' if inside => *line += 1,
                b'\r' | b'\n' if !inside => break,
                _ if unit == self.separator && !inside => break,
                _ => {}
            }
            (at, previous) = (at + step, unit);
        }
        if inside {
            self.open_quote = Some(first_line);
        }
        let raw = self.encoding.decode_without_bom_handling(&self.bytes[start..at]).0;
        let is_padding =
            |c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}' | '\u{1a}');
        let raw = raw.trim_matches(is_padding);
        let text = match raw.strip_prefix('"').and_then(|raw| raw.strip_suffix('"')) {
            Some(inner) => inner.replace("\"\"", "\""),
            None => raw.into(),
        };
        Cell { bytes: start..at, quoted, text: text.trim_matches(is_padding).into() }
    }

    /// The file with new ASCII text in one column of some rows, which are in order.
    pub fn with(&self, column: usize, edits: &[(&Row, String)]) -> Vec<u8> {
        let separator = char::from(self.separator);
        let (mut bytes, mut copied) = (Vec::new(), 0);
        for (row, text) in edits {
            let cell = row.cells.get(column);
            // Spreadsheets drop the empty cells at the end of a row.
            let end = row.cells.last().map_or(copied, |last| last.bytes.end);
            let place = cell.map_or(end..end, |cell| cell.bytes.clone());
            let padding = separator.to_string().repeat((column + 1).saturating_sub(row.width()));
            let is_quoted = cell.is_some_and(|cell| cell.quoted) || text.contains(separator);
            let quote = if is_quoted { "\"" } else { "" };
            bytes.extend(&self.bytes[copied..place.start]);
            for byte in format!("{padding}{quote}{text}{quote}").bytes() {
                match self.step() {
                    1 => bytes.push(byte),
                    _ if self.encoding == UTF_16LE => bytes.extend([byte, 0]),
                    _ => bytes.extend([0, byte]),
                }
            }
            copied = place.end;
        }
        bytes.extend(&self.bytes[copied..]);
        bytes
    }
}
