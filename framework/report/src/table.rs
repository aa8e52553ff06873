//! Aligned columns with no rules.

use comfy_table::CellAlignment;

/// A table of plain text, whose columns are aligned with spaces.
#[derive(Default)]
pub struct Table {
    rows: Vec<Vec<String>>,
    /// The columns with these indices are aligned to the right.
    right: Vec<usize>,
}

impl Table {
    pub fn row<S: ToString>(&mut self, cells: impl IntoIterator<Item = S>) {
        self.rows.push(
            cells
                .into_iter()
                .map(|cell| crate::printable(&cell.to_string()).replace('\t', " "))
                .collect(),
        );
    }

    /// Aligns these columns to the right.
    pub fn numbers(&mut self, columns: impl IntoIterator<Item = usize>) {
        self.right.extend(columns);
    }

    pub fn render(&self) -> String {
        let mut table = comfy_table::Table::new();
        table.load_style(comfy_table::presets::NOTHING).add_rows(&self.rows);
        table.discover_columns();
        for (index, column) in table.column_iter_mut().enumerate() {
            column.set_padding((0, 2));
            if self.right.contains(&index) {
                column.set_cell_alignment(CellAlignment::Right);
            }
        }
        table.trim_fmt() + "\n"
    }
}
