//! Moodle: `<name>_<participant id>_assignsubmission_<plug-in>`, as a folder or as a file's prefix.
//! Grades go into an assignment's grading worksheet, or into the export of the course's grades.

use std::collections::BTreeMap;

use vklab_archive::Node;

use super::{CourseSystem, GradebookFormat, is_number};
use crate::layout::{Column, DefaultColumn, Layout, Maximum, StudentRow};
use crate::roster::{Person, Roster, Submission};
use crate::sheet::{Row, Sheet, numbers};

pub const SYSTEM: CourseSystem = CourseSystem {
    name: "Moodle",
    flags_lateness: false,
    roster: |top| Ok(roster(top)),
    gradebook_formats: &[
        GradebookFormat {
            description: "a Moodle grading worksheet, whose rows begin like `Participant 12`",
            layout: worksheet,
            is_loose: true,
        },
        GradebookFormat {
            description: "Moodle's course grades, with names and `Email address`",
            layout: course_grades,
            is_loose: false,
        },
    ],
};

fn roster(top: &[Node]) -> Option<Roster> {
    let mut by_person: BTreeMap<Person, Submission> = BTreeMap::new();
    let mut strays = Vec::new();
    for node in top {
        let Some((person, file)) = label(&node.name) else {
            strays.push(node.clone());
            continue;
        };
        let mut node = node.clone();
        if !node.is_folder() {
            node.name = file;
        }
        let new = || Submission { people: vec![person.clone()], ..Submission::default() };
        by_person.entry(person.clone()).or_insert_with(new).uploads.push(node.into());
    }
    let submissions = by_person.into_values().collect();
    Some(Roster { submissions, strays, notes: Vec::new() }).filter(Roster::is_plausible)
}

/// Reads a name as a student and the file's own name.
fn label(name: &str) -> Option<(Person, String)> {
    let (who, rest) = name.split_once("_assignsubmission_")?;
    // The group of those who have no group has no id.
    let (name, id) = who.rsplit_once('_').filter(|(_, id)| is_number(id)).unwrap_or((who, ""));
    let file = rest.split_once('_').map_or("", |(_plugin, file)| file);
    Some((Person { name: name.into(), id: id.into(), ..Person::default() }, file.into()))
}

/// Recognizes the export of Moodle's course gradebook. It has no participant ids.
fn course_grades(sheet: &Sheet, header: usize) -> Option<Layout> {
    let top = &sheet.rows[header];
    let names = [top.find(&["Last name", "Surname"])?, top.find(&["First name"])?];
    let email = top.find(&["Email address"])?;
    let ids = top.find_each(&["ID number"]);
    let groups = top.find_each(StudentRow::GROUP_HEADERS);
    let entry = |(at, row): (usize, &Row)| StudentRow {
        aliases: [row.pick(&ids), row.pick(&[email])].concat(),
        groups: row.pick(&groups),
        ..StudentRow::new(at, row.pick(&names), row.pick(&ids))
    };
    let last = email.max(names[0]).max(names[1]);
    let column = |at: usize| {
        // A header has the kind of activity before the name, and the kind of grade after it.
        let real = top.text(at).strip_suffix("(Real)");
        let title = real.map_or(top.text(at), |title| title.trim_start_matches("Assignment:"));
        Column { at, title: title.into(), is_assignment: real.is_some(), maximum: None }
    };
    Some(Layout {
        header,
        columns: (last + 1..top.width()).filter(|at| !ids.contains(at)).map(column).collect(),
        default_column: DefaultColumn::ByTitle,
        entries: sheet.below(header).map(entry).collect(),
    })
}

/// Splits `Participant 12`, in any language, into its word and its number.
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
        let (_, number) =
            participant(row.text(id)).expect("only the rows of participants were kept");
        let email = grade.and_then(|grade| row.texts().take(grade).find(|text| text.contains('@')));
        StudentRow {
            row: at,
            label: format!("{} ({})", row.text(name), row.text(id)),
            name: row.text(name).into(),
            ids: vec![number.into()],
            // With anonymous marking, this word is all the name that a download has.
            aliases: email.into_iter().chain([word]).map(Into::into).collect(),
            prefixes: Vec::new(),
            groups: row.pick(group.as_slice()),
        }
    };
    let column = |at: usize| {
        let stated = top.find(&["Maximum grade", "Scale"]).unwrap_or(at + 1);
        let maximum = Maximum::Cell(rows[0].1.text(stated).into());
        let maximum = grade.is_none_or(|grade| grade == at).then_some(maximum);
        Column { at, title: top.text(at).into(), is_assignment: false, maximum }
    };
    Some(Layout {
        header,
        columns: (0..top.width()).filter(|&at| at != id && at != name).map(column).collect(),
        default_column: DefaultColumn::Grade(grade),
        entries: rows.iter().map(entry).collect(),
    })
}
