//! Recognizing whose export a sheet is, and which of its rows are students.

use std::path::Path;

use vklab_files::FileError;

use super::matching::squash;
use super::numbers;
use super::sheet::{Row, Sheet};

/// Rows in which the header is looked for: people put titles above it.
const TITLE_ROWS: usize = 20;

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
        if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0") {
            return Err(FileError::new(path, "this is a workbook or a zip; save the sheet as CSV"));
        }
        for recognize in [canvas, moodle_grades, worksheet] {
            for separator in *b",;\t:|" {
                let sheet = Sheet::parse(bytes, separator);
                let mut headers = 0..sheet.rows.len().min(TITLE_ROWS);
                let Some(layout) = headers.find_map(|header| recognize(&sheet, header)) else {
                    continue;
                };
                if sheet.open_quote.is_some() {
                    return Err(
                        FileError::new(path, "a quote is never closed").at(sheet.open_quote)
                    );
                }
                if let Some(line) = layout.overlong_row(&sheet) {
                    let message = "this row has more cells than the header; \
                                   a cell that holds the separator needs quotes";
                    return Err(FileError::new(path, message).at(Some(line)));
                }
                return Ok((sheet, layout));
            }
        }
        let message = "expected a Canvas gradebook export, with the columns `Student` and `ID`, \
                       or a Moodle grading worksheet, whose rows begin like `Participant 12`";
        Err(FileError::new(path, message))
    }

    /// The line of a row whose cells may have slipped, so that its grade would land elsewhere.
    /// An empty cell that ends every row is harmless.
    fn overlong_row(&self, sheet: &Sheet) -> Option<usize> {
        let width = sheet.rows[self.header].width();
        let rows = || self.entries.iter().map(|entry| &sheet.rows[entry.row]);
        let is_padded = |row: &Row| row.width() == width + 1 && row.text(width).is_empty();
        if below(sheet, self.header).all(|(_, row)| is_padded(row)) && rows().count() > 1 {
            return None;
        }
        rows().find(|row| row.width() > width).map(|row| row.line)
    }

    pub fn maximum<'a>(&self, sheet: &'a Sheet, column: usize) -> Option<&'a str> {
        Some(match self.kind {
            Kind::Course { points } => sheet.rows[points?].text(column),
            Kind::Worksheet { .. } => sheet.rows[self.entries.first()?.row].text(column + 1),
        })
    }
}

/// The first column with one of these headers, in any spelling.
fn find(header: &Row, names: &[&str]) -> Option<usize> {
    header.texts().position(|text| names.iter().any(|name| squash(name) == squash(text)))
}

fn below<'a>(sheet: &'a Sheet, header: usize) -> impl Iterator<Item = (usize, &'a Row)> {
    let rows = sheet.rows.iter().enumerate().skip(header + 1);
    let repeats = move |row: &Row| row.texts().eq(sheet.rows[header].texts());
    rows.filter(move |(_, row)| row.texts().any(|text| !text.is_empty()) && !repeats(row))
}

fn texts(row: &Row, columns: &[usize]) -> Vec<String> {
    columns.iter().map(|&column| row.text(column).to_owned()).collect()
}

fn canvas(sheet: &Sheet, header: usize) -> Option<Layout> {
    let top = &sheet.rows[header];
    let id = find(top, &["ID"])?;
    let names = match find(top, &["Student", "Student Name"]) {
        Some(name) => vec![name],
        None => vec![find(top, &["LastName"])?, find(top, &["FirstName"])?],
    };
    let others = ["SIS User ID", "SIS Login ID", "Integration ID"];
    let others: Vec<usize> = others.iter().filter_map(|name| find(top, &[name])).collect();
    let ids = [&[id], &others[..]].concat();

    let is_points = |row: &Row| squash(row.text(names[0])) == "pointspossible";
    let points = below(sheet, header).find(|(_, row)| is_points(row)).map(|(at, _)| at);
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
    let described = [find(top, &["Section"]), find(top, &["Root Account"])];
    let is_gradable = |column: &usize| {
        let is_read_only = points.is_some_and(|at| sheet.rows[at].text(*column).starts_with('('));
        let describes = names.iter().chain(&ids).chain(described.iter().flatten());
        !is_read_only && !top.text(*column).is_empty() && !{ describes }.any(|at| at == column)
    };
    Some(Layout {
        header,
        kind: Kind::Course { points },
        gradable: (0..top.width()).filter(is_gradable).collect(),
        entries: below(sheet, header).filter_map(entry).collect(),
    })
}

/// The export of Moodle's course gradebook. It has no participant ids.
fn moodle_grades(sheet: &Sheet, header: usize) -> Option<Layout> {
    let top = &sheet.rows[header];
    let names = [find(top, &["Last name", "Surname"])?, find(top, &["First name"])?];
    let (id, email) = (find(top, &["ID number"]), find(top, &["Email address"])?);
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
        entries: below(sheet, header).map(entry).collect(),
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
    let named = find(top, &["Identifier"]);
    let id = named.unwrap_or(first);
    let (word, _) = participant(below(sheet, header).next()?.1.text(id))?;
    let titled = top.texts().filter(|text| !text.is_empty()).count();
    if titled < if named.is_some() { 2 } else { 5 } || participant(top.text(id)).is_some() {
        return None;
    }
    let is_student = |row: &Row| participant(row.text(id)).is_some_and(|(own, _)| own == word);
    let rows: Vec<(usize, &Row)> =
        below(sheet, header).filter(|(_, row)| is_student(row)).collect();

    let all = |column: usize, test: &dyn Fn(&str) -> bool| {
        rows.iter().all(|(_, row)| test(row.text(column)))
    };
    let precedes_the_maximum = |column: &usize| {
        let maximum = rows[0].1.text(column + 1);
        numbers::is_number(maximum)
            && all(column + 1, &|text| text == maximum)
            && all(*column, &|text| text.is_empty() || numbers::is_number(text))
    };
    let grade = find(top, &["Grade"]).or_else(|| (id + 1..top.width()).rfind(precedes_the_maximum));
    let name = find(top, &["Full name"]).unwrap_or(id + 1);
    // In another language, a group's name is known only by its place before the grade.
    let before_the_grade = || grade?.checked_sub(1).filter(|&at| named.is_none() && at > name + 1);
    let group = find(top, &["Group"]).or_else(before_the_grade);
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
