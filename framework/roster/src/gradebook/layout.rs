//! Recognizing whose export a sheet is, and which of its rows are students.

use std::path::Path;

use vklab_files::FileError;

use crate::sheet::{Row, Sheet, numbers};
use crate::spelling::squash;

pub struct Layout {
    pub header: usize,
    pub kind: Kind,
    /// The columns that may take a grade.
    pub gradable: Vec<usize>,
    pub entries: Vec<Entry>,
}

pub enum Kind {
    /// A column for each assignment, and perhaps a row of maxima.
    Course { points: Option<usize> },
    /// Moodle's grading worksheet for one assignment. The maximum follows the grade.
    Worksheet { grade: Option<usize> },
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
    pub group: String,
}

impl Layout {
    pub fn find<'a>(path: &Path, bytes: &'a [u8]) -> Result<(Sheet<'a>, Self), FileError> {
        for recognize in [canvas, moodle_grades, worksheet] {
            if let Some((sheet, layout)) = Sheet::find(path, bytes, recognize)? {
                if let Some(row) = layout.overlong_row(&sheet) {
                    return Err(row.overlong(path));
                }
                return Ok((sheet, layout));
            }
        }
        let message = "expected a Canvas gradebook export, with the columns `Student` and `ID`, \
                       or a Moodle grading worksheet, whose rows begin like `Participant 12`";
        Err(FileError::new(path, message))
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

    /// The text of the cell that states a column's maximum.
    pub fn maximum<'a>(&self, sheet: &'a Sheet, column: usize) -> Option<&'a str> {
        match self.kind {
            Kind::Course { points } => Some(sheet.rows[points?].text(column)),
            Kind::Worksheet { grade } if grade.is_some_and(|grade| grade != column) => None,
            Kind::Worksheet { .. } => {
                let named = sheet.rows[self.header].find(&["Maximum grade", "Scale"]);
                Some(sheet.rows[self.entries.first()?.row].text(named.unwrap_or(column + 1)))
            }
        }
    }

    pub fn has_decimal_comma(&self, sheet: &Sheet) -> bool {
        let maxima = self.gradable.iter().filter_map(|&column| self.maximum(sheet, column));
        let grades = self.entries.iter().flat_map(|entry| {
            self.gradable.iter().map(move |&column| sheet.rows[entry.row].text(column))
        });
        numbers::has_decimal_comma(maxima.chain(grades), sheet.separator)
    }
}

fn texts(row: &Row, columns: &[usize]) -> Vec<String> {
    columns.iter().map(|&column| row.text(column).to_owned()).collect()
}

fn canvas(sheet: &Sheet, header: usize) -> Option<Layout> {
    let top = &sheet.rows[header];
    let id = top.find(&["ID"])?;
    let names = match top.find(&["Student", "Student Name"]) {
        Some(name) => vec![name],
        None => vec![top.find(&["LastName"])?, top.find(&["FirstName"])?],
    };
    let others = ["SIS User ID", "SIS Login ID", "Integration ID"];
    let others: Vec<usize> = others.iter().filter_map(|name| top.find(&[name])).collect();
    let ids = [&[id], &others[..]].concat();

    let is_points = |row: &Row| squash(row.text(names[0])) == "pointspossible";
    let points = sheet.below(header).find(|(_, row)| is_points(row)).map(|(at, _)| at);
    let entry = |(at, row): (usize, &Row)| {
        let name = texts(row, &names).join(", ");
        let is_blank = |columns: &[usize]| columns.iter().all(|&at| row.text(at).is_empty());
        // Canvas's own test student has a generated login and no SIS id.
        let is_test = matches!(squash(&name).as_str(), "studenttest" | "teststudent")
            && others.iter().all(|&at| matches!(row.text(at).len(), 0 | 40));
        let label = if is_blank(&names) { row.text(id).into() } else { name.clone() };
        let (ids, aliases) = (texts(row, &ids), texts(row, &others));
        let is_student = !(is_points(row) || is_test || is_blank(&names) && is_blank(&[id]));
        is_student.then(|| Entry { row: at, label, name, ids, aliases, ..Entry::default() })
    };
    let described = [top.find(&["Section"]), top.find(&["Root Account"])];
    let is_gradable = |column: &usize| {
        let is_read_only = points.is_some_and(|at| sheet.rows[at].text(*column).starts_with('('));
        let describes = names.iter().chain(&ids).chain(described.iter().flatten());
        !is_read_only && !top.text(*column).is_empty() && !{ describes }.any(|at| at == column)
    };
    Some(Layout {
        header,
        kind: Kind::Course { points },
        gradable: (0..top.width()).filter(is_gradable).collect(),
        entries: sheet.below(header).filter_map(entry).collect(),
    })
}

/// The export of Moodle's course gradebook. It has no participant ids.
fn moodle_grades(sheet: &Sheet, header: usize) -> Option<Layout> {
    let top = &sheet.rows[header];
    let names = [top.find(&["Last name", "Surname"])?, top.find(&["First name"])?];
    let (id, email) = (top.find(&["ID number"]), top.find(&["Email address"])?);
    let ids: Vec<usize> = id.into_iter().collect();
    let entry = |(at, row): (usize, &Row)| {
        let name = texts(row, &names).join(", ");
        let aliases = [texts(row, &ids), texts(row, &[email])].concat();
        let ids = texts(row, &ids);
        Entry { row: at, label: name.clone(), name, ids, aliases, ..Entry::default() }
    };
    let last = email.max(names[0]).max(names[1]);
    Some(Layout {
        header,
        kind: Kind::Course { points: None },
        gradable: (last + 1..top.width()).filter(|at| !ids.contains(at)).collect(),
        entries: sheet.below(header).map(entry).collect(),
    })
}

/// Splits `Participant 12`, in any language.
fn participant(text: &str) -> Option<(&str, &str)> {
    let word = text.trim_end_matches(|c: char| c.is_ascii_digit());
    let is_word = word.starts_with(char::is_alphabetic) && !word.contains(char::is_numeric);
    (is_word && word.len() < text.len()).then(|| (word.trim(), &text[word.len()..]))
}

/// The headers are in the teacher's language, so the cells have to tell what a column is.
fn worksheet(sheet: &Sheet, header: usize) -> Option<Layout> {
    let top = &sheet.rows[header];
    let first = top.texts().position(|text| !text.is_empty())?;
    let named = top.find(&["Identifier"]);
    let id = named.unwrap_or(first);
    let (word, _) = participant(sheet.below(header).next()?.1.text(id))?;
    let titled = top.texts().filter(|text| !text.is_empty()).count();
    if titled < if named.is_some() { 2 } else { 5 } || participant(top.text(id)).is_some() {
        return None;
    }
    let is_student = |row: &Row| participant(row.text(id)).is_some_and(|(own, _)| own == word);
    let rows: Vec<(usize, &Row)> = sheet.below(header).filter(|(_, row)| is_student(row)).collect();

    let all = |column: usize, test: &dyn Fn(&str) -> bool| {
        rows.iter().all(|(_, row)| test(row.text(column)))
    };
    let precedes_the_maximum = |column: &usize| {
        let maximum = rows[0].1.text(column + 1);
        numbers::is_number(maximum)
            && all(column + 1, &|text| text == maximum)
            && all(*column, &|text| text.is_empty() || numbers::is_number(text))
    };
    let grade = top.find(&["Grade"]).or_else(|| (id + 1..top.width()).rfind(precedes_the_maximum));
    let name = top.find(&["Full name"]).unwrap_or(id + 1);
    // In another language, a group's name is known only by its place before the grade.
    let before_the_grade = || grade?.checked_sub(1).filter(|&at| named.is_none() && at > name + 1);
    let group = top.find(&["Group"]).or_else(before_the_grade);
    let entry = |&(at, row): &(usize, &Row)| {
        let number = participant(row.text(id)).unwrap_or_default().1;
        let email = row.texts().take(grade.unwrap_or_default()).find(|text| text.contains('@'));
        Entry {
            row: at,
            label: format!("{} ({})", row.text(name), row.text(id)),
            name: row.text(name).into(),
            ids: vec![number.into()],
            // With anonymous marking, this word is all the name that a download has.
            aliases: email.into_iter().chain([word]).map(Into::into).collect(),
            group: group.map_or("", |at| row.text(at)).into(),
        }
    };
    Some(Layout {
        header,
        kind: Kind::Worksheet { grade },
        gradable: (0..top.width()).filter(|&at| at != id && at != name).collect(),
        entries: rows.iter().map(entry).collect(),
    })
}
