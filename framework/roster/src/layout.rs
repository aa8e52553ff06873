//! What a course system makes of a sheet: which rows are students, and which columns take grades.

use crate::sheet::{Row, Sheet, numbers};

/// Where the students and the grades are in a gradebook.
pub struct Layout {
    /// The header is the row with this index.
    pub header: usize,
    pub columns: Vec<Column>,
    pub default_column: DefaultColumn,
    pub entries: Vec<StudentRow>,
}

/// A column that may take a grade.
pub struct Column {
    /// The column has this index in each row.
    pub at: usize,
    /// This is the header without what the course system added to it.
    pub title: String,
    /// The header is surely an assignment's, so part of its title can name the lab.
    pub is_assignment: bool,
    pub maximum: Option<Maximum>,
}

/// A column's full marks, as the sheet states them.
pub enum Maximum {
    /// A cell states them. Its text has the sheet's decimal mark, and need not be a number.
    Cell(String),
    /// The header states them, and a spreadsheet leaves its decimal point as it is.
    Points(f64),
}

/// Which column is filled in when the user names none.
pub enum DefaultColumn {
    /// The sheet has a column for each assignment.
    ByTitle,
    /// The sheet is for one assignment, and this is the column of its grade if that could be told.
    Grade(Option<usize>),
}

/// A student's row in a gradebook, with all by which the student can be recognized.
#[derive(Default)]
pub struct StudentRow {
    /// The row has this index in the sheet.
    pub row: usize,
    /// Notes call the student by this text.
    pub label: String,
    pub name: String,
    /// All rows have the same kinds of id, in the same order.
    pub ids: Vec<String>,
    /// A plain folder may be named after one of these logins and addresses.
    pub aliases: Vec<String>,
    /// The download may put one of these logins before the name.
    pub prefixes: Vec<String>,
    /// There is one name for each column of groups, in the same order in all rows.
    pub groups: Vec<String>,
}

impl StudentRow {
    /// A course system, or a teacher by hand, puts groups under these headers.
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
    /// Finds a row whose cells may have slipped, so that its grade would land elsewhere.
    /// An empty cell that ends every row is harmless.
    pub fn overlong_row<'a>(&self, sheet: &'a Sheet) -> Option<&'a Row> {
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
    /// `comma` says that the sheet has a decimal comma.
    pub fn points(&self, comma: bool) -> Option<f64> {
        match self {
            Self::Cell(text) => numbers::parse(text, comma),
            Self::Points(points) => Some(*points),
        }
    }
}
