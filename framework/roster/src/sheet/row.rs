//! One row of a spreadsheet.

use std::path::Path;

use vklab_files::{FileError, trim_padding};

use crate::spelling::squash;

/// A row of a spreadsheet, with the line of the file on which it stands.
#[derive(Clone, Debug)]
pub struct Row {
    /// The row begins on this line, counted from 1.
    pub line: usize,
    /// The cells keep their outer spaces, so that they can be written back unchanged.
    pub(super) cells: Vec<String>,
}

impl Row {
    /// Gives a cell without its outer spaces. It is empty past the end of the row.
    pub fn text(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| trim_padding(cell))
    }

    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(|cell| trim_padding(cell))
    }

    pub fn width(&self) -> usize {
        self.cells.len()
    }

    /// Finds the first column with one of these texts, ignoring case, spaces and punctuation.
    pub fn find(&self, names: &[&str]) -> Option<usize> {
        self.texts().position(|text| names.iter().any(|name| squash(name) == squash(text)))
    }

    /// Finds the column of each of these headers that is there.
    pub(crate) fn find_each(&self, names: &[&str]) -> Vec<usize> {
        names.iter().filter_map(|name| self.find(&[name])).collect()
    }

    /// Gives the texts of these columns.
    pub(crate) fn pick(&self, columns: &[usize]) -> Vec<String> {
        columns.iter().map(|&column| self.text(column).to_owned()).collect()
    }

    /// Replaces a cell. A spreadsheet drops the empty cells at the end of a row, so it may be new.
    pub(crate) fn set(&mut self, column: usize, text: String) {
        self.cells.resize(self.width().max(column + 1), String::new());
        self.cells[column] = text;
    }

    pub(crate) fn too_many_cells(&self, path: &Path) -> FileError {
        let message = "this row has more cells than the header; \
                       a cell that holds the separator needs quotes";
        FileError::new(path, message).at(Some(self.line))
    }
}
