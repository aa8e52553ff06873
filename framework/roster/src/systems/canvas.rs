//! Canvas: flat files named `<name>[_LATE]_<user id>_<attachment id>_<file>`, and a gradebook with
//! a column for each assignment.

use std::collections::BTreeMap;

use vklab_archive::Node;

use super::{CourseSystem, GradebookFormat, is_number};
use crate::layout::{Column, DefaultColumn, Layout, Maximum, StudentRow};
use crate::roster::{Person, Roster, Submission};
use crate::sheet::{Row, Sheet};
use crate::spelling::squash;
use crate::submission::Upload;

pub const SYSTEM: CourseSystem = CourseSystem {
    name: "Canvas",
    flags_lateness: true,
    roster: |top| Ok(roster(top)),
    gradebook_formats: &[GradebookFormat {
        description: "a Canvas gradebook export, with the columns `Student` and `ID`",
        layout: gradebook,
        is_loose: false,
    }],
};

/// The parts of a file's name.
struct Label {
    person: Person,
    late: bool,
    attachment: u64,
    file: String,
}

fn roster(top: &[Node]) -> Option<Roster> {
    let mut by_id: BTreeMap<String, Submission> = BTreeMap::new();
    let mut strays = Vec::new();
    let mut labelled = 0;
    for node in top {
        let Some(label) = label(&node.name).filter(|_| !node.is_folder()) else {
            strays.push(node.clone());
            continue;
        };
        labelled += 1;
        let submission = by_id.entry(label.person.id.clone()).or_default();
        if submission.uploads.iter().all(|upload| upload.order <= label.attachment) {
            submission.people = vec![label.person];
        }
        submission.late |= label.late;
        submission.attempt = submission.attempt.max(Some(label.attachment).filter(|&id| id > 0));
        let mut node = node.clone();
        node.name = label.file;
        submission.uploads.push(Upload { node, order: label.attachment });
    }
    // Beside plain folders, a stray `notes_2030_01_draft.txt` has the same shape. A folder that
    // has it too is a student's zip that someone unpacked.
    let folders = strays.iter().filter(|node| node.is_folder() && label(&node.name).is_none());
    let archives = strays.iter().filter(|node| node.is_archive()).count();
    (labelled > folders.count() && labelled >= archives).then(|| Roster {
        submissions: by_id.into_values().collect(),
        strays,
        notes: Vec::new(),
    })
}

/// Takes the first place where the ids fit, since the student chooses all that follows.
fn label(name: &str) -> Option<Label> {
    let words: Vec<&str> = name.split('_').collect();
    (1..words.len()).find_map(|at| {
        let before = &words[..at];
        let id = words[at];
        let after = &words[at + 1..];
        let (attachment, file) = match after {
            ["text.html" | "link.html"] => (0, after),
            [number, file @ ..] if is_number(number) && !file.is_empty() => {
                (number.parse().ok()?, file)
            }
            _ => return None,
        };
        let person = |name: String, id: String| Person { name, id, ..Person::default() };
        let person = match before {
            // The prefix stays, so that an id of digits alone cannot pass for a user's.
            ["anon"] | ["LATE", "anon"] => person(format!("anon_{id}"), format!("anon_{id}")),
            _ if !is_number(id) => return None,
            [name @ .., "LATE"] | name => person(name.join("_"), id.into()),
        };
        let late = matches!(before, ["LATE", "anon"] | [.., "LATE"]);
        Some(Label { person, late, attachment, file: file.join("_") })
    })
}

fn gradebook(sheet: &Sheet, header: usize) -> Option<Layout> {
    let top = &sheet.rows[header];
    let id = top.find(&["ID"])?;
    let names = match top.find(&["Student", "Student Name"]) {
        Some(name) => vec![name],
        None => vec![top.find(&["LastName"])?, top.find(&["FirstName"])?],
    };
    let others = top.find_each(&["SIS User ID", "SIS Login ID", "Integration ID"]);
    let groups = top.find_each(StudentRow::GROUP_HEADERS);
    let ids = [&[id], &others[..]].concat();

    let is_points = |row: &Row| squash(row.text(names[0])) == "pointspossible";
    let points = sheet.below(header).find(|(_, row)| is_points(row)).map(|(at, _)| at);
    let entry = |(at, row): (usize, &Row)| {
        let name = row.pick(&names).join(", ");
        let is_blank = |columns: &[usize]| columns.iter().all(|&at| row.text(at).is_empty());
        // Canvas's own test student has a generated login and no SIS id.
        let is_test = matches!(squash(&name).as_str(), "studenttest" | "teststudent")
            && others.iter().all(|&at| matches!(row.text(at).len(), 0 | 40));
        let is_student = !(is_points(row) || is_test || is_blank(&names) && is_blank(&[id]));
        is_student.then(|| StudentRow {
            aliases: row.pick(&others),
            groups: row.pick(&groups),
            ..StudentRow::new(at, row.pick(&names), row.pick(&ids))
        })
    };
    let described = [top.find(&["Section"]), top.find(&["Root Account"])];
    let is_gradable = |column: &usize| {
        let is_read_only = points.is_some_and(|at| sheet.rows[at].text(*column).starts_with('('));
        let describes = names.iter().chain(&ids).chain(described.iter().flatten());
        !is_read_only && !top.text(*column).is_empty() && !{ describes }.any(|at| at == column)
    };
    let column = |at: usize| {
        // Totals repeat the name of an assignment group, but lack the id in brackets.
        let title = without_id(top.text(at));
        let maximum = points.map(|row| Maximum::Cell(sheet.rows[row].text(at).into()));
        Column {
            at,
            title: title.unwrap_or(top.text(at)).into(),
            is_assignment: title.is_some(),
            maximum,
        }
    };
    Some(Layout {
        header,
        columns: (0..top.width()).filter(is_gradable).map(column).collect(),
        default_column: DefaultColumn::ByTitle,
        entries: sheet.below(header).filter_map(entry).collect(),
    })
}

/// Gives the title in an assignment's header, such as `Lab 7 (71)`.
fn without_id(header: &str) -> Option<&str> {
    let (title, id) = header.strip_suffix(')')?.rsplit_once('(')?;
    is_number(id).then_some(title)
}
