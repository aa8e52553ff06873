//! A spreadsheet that was saved as CSV, with any separator and perhaps with titles above its header.

pub mod numbers;
mod row;

use std::path::Path;

use csv::{ReaderBuilder, Terminator, WriterBuilder};
use vklab_files::{Decoded, Encoding, FileError, refuse_nul};

pub use row::Row;

/// The header is looked for in so many rows, because people put titles above it.
const TITLE_ROWS: usize = 20;
/// Moodle offers the colon.
const SEPARATORS: &[u8] = b",;\t:|";
/// `csv` takes the end of the file for a closing quote. So this line is appended, and a quote was
/// left open if it does not come back as a row of its own. No sheet holds a NUL.
const LAST_LINE: &str = "\0";

/// The rows of a CSV file, and how the file was saved.
pub struct Sheet {
    /// An empty line is no row.
    pub rows: Vec<Row>,
    pub separator: u8,
    encoding: Encoding,
    line_end: Terminator,
}

impl Sheet {
    /// Tries each separator and each of the first rows, until `recognize` takes a row for the header.
    pub fn find<T>(
        path: &Path,
        bytes: &[u8],
        recognize: impl Fn(&Sheet, usize) -> Option<T>,
    ) -> Result<Option<(Self, T)>, FileError> {
        if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0") {
            return Err(FileError::new(path, "this is a workbook or a zip; save the sheet as CSV"));
        }
        let Decoded { text, encoding, is_lossy } = Decoded::new(bytes);
        refuse_nul(path, &text)?;
        if is_lossy {
            let message = "some bytes are not in the encoding that its byte-order mark names; \
                           save the sheet again as CSV";
            return Err(FileError::new(path, message));
        }
        let line_end =
            if text.contains("\r\n") { Terminator::CRLF } else { Terminator::Any(b'\n') };
        let text = format!("{text}\n{LAST_LINE}");
        for &separator in SEPARATORS {
            let mut rows = parse(&text, separator);
            let last = rows.pop_if(|row| row.cells == [LAST_LINE]);
            let sheet = Self { rows, separator, encoding, line_end };
            let mut headers = 0..sheet.rows.len().min(TITLE_ROWS);
            let Some(found) = headers.find_map(|header| recognize(&sheet, header)) else {
                continue;
            };
            if last.is_none() {
                let line = sheet.rows.last().map(|row| row.line);
                return Err(FileError::new(path, "a quote is never closed").at(line));
            }
            return Ok(Some((sheet, found)));
        }
        Ok(None)
    }

    /// Gives the rows after the header with their indices, but for empty ones and repeats of the
    /// header.
    pub fn below(&self, header: usize) -> impl Iterator<Item = (usize, &Row)> {
        let rows = self.rows.iter().enumerate().skip(header + 1);
        let repeats = move |row: &Row| row.texts().eq(self.rows[header].texts());
        rows.filter(move |(_, row)| row.texts().any(|text| !text.is_empty()) && !repeats(row))
    }

    /// Writes the sheet with the separator, the line ends and the encoding that it had.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut writer = WriterBuilder::new()
            .delimiter(self.separator)
            .terminator(self.line_end)
            .flexible(true)
            .from_writer(Vec::new());
        for row in &self.rows {
            writer.write_record(&row.cells).expect("memory takes a row of any length");
        }
        let bytes = writer.into_inner().expect("memory takes every write");
        self.encoding.encode(str::from_utf8(&bytes).expect("all cells are strings"))
    }
}

fn parse(text: &str, separator: u8) -> Vec<Row> {
    let reader = ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    let mut rows = Vec::new();
    let mut line = 1;
    let mut previous_start = 0;
    for record in reader.into_records() {
        let record = record.expect("any string is CSV if rows may have any length");
        // A record's position lies before the line ends that precede it, so its own line is too low.
        let position = record.position().expect("a record that was read has a position");
        let rest = text[position.byte() as usize..].trim_start_matches(['\r', '\n']);
        let start = text.len() - rest.len();
        line += text[previous_start..start].replace("\r\n", "\n").matches(['\r', '\n']).count();
        previous_start = start;
        rows.push(Row { line, cells: record.iter().map(String::from).collect() });
    }
    rows
}
