//! Brightspace: `<user id>-<assignment id> - <name> - Oct 1, 2026 905 AM` for each attempt, as a
//! folder or as a file's prefix. A group has its own id, and `<group> - <submitter>` for a name.

use std::collections::BTreeMap;

use jiff::civil::DateTime;
use vklab_archive::Node;

use super::{CourseSystem, GradebookFormat, is_number};
use crate::layout::{Column, DefaultColumn, Layout, Maximum, StudentRow};
use crate::roster::{Attempt, Person, Roster, Submission};
use crate::sheet::{Row, Sheet, numbers};
use crate::spelling::words;

pub const SYSTEM: CourseSystem = CourseSystem {
    name: "Brightspace",
    flags_lateness: false,
    roster: |top| Ok(roster(top)),
    gradebook_formats: &[GradebookFormat {
        description: "a Brightspace export, with `OrgDefinedId` or `Username`",
        layout: gradebook,
        is_loose: false,
    }],
};

fn roster(top: &[Node]) -> Option<Roster> {
    let mut by_id: BTreeMap<String, BTreeMap<String, Attempt>> = BTreeMap::new();
    let mut strays = Vec::new();
    // The index lists the submissions with the students' comments.
    for node in top.iter().filter(|node| node.name != "index.html") {
        let Some((attempt, file)) = label(&node.name) else {
            strays.push(node.clone());
            continue;
        };
        let mut node = node.clone();
        node.name = file.into();
        let attempts = by_id.entry(attempt.person.id.clone()).or_default();
        attempts.entry(attempt.label.clone()).or_insert(attempt).nodes.push(node);
    }
    let submissions =
        by_id.into_values().map(|it| Submission::of_attempts(it.into_values().collect()));
    Some(Roster { submissions: submissions.collect(), strays, notes: Vec::new() })
        .filter(Roster::is_plausible)
}

/// Reads a name as an attempt and the file's own name. The first date counts, since the student
/// chooses what follows.
fn label(text: &str) -> Option<(Attempt, &str)> {
    let (ids, rest) = text.split_once(" - ")?;
    let (id, _) = ids.split_once('-').filter(|(id, folder)| is_number(id) && is_number(folder))?;
    // Some schools' downloads have no space between the name and the hyphen.
    rest.match_indices("- ").find_map(|(at, hyphen)| {
        let after = &rest[at + hyphen.len()..];
        let (date, file) = after.split_once(" - ").unwrap_or((after, ""));
        let words = words(date);
        let numbers = Vec::from_iter(words.iter().filter(|word| is_number(word)));
        let has_year = numbers.iter().any(|number| number.len() == 4 && number.starts_with("20"));
        (has_year && numbers.len() >= 2).then(|| {
            let who = rest[..at].trim();
            let (name, submitter) = who.rsplit_once(" - ").unwrap_or((who, ""));
            let person = Person {
                name: name.into(),
                id: id.into(),
                submitter: submitter.into(),
                ..Person::default()
            };
            (Attempt { person, label: date.into(), time: time(&words), ..Attempt::default() }, file)
        })
    })
}

/// The day may come before the month, and the clock may have 24 hours, by the teacher's settings.
fn time(words: &[String]) -> Option<DateTime> {
    let [first, second, year, clock @ ..] = words else { return None };
    let (day, month) = if is_number(first) { (first, second) } else { (second, first) };
    let clock = clock.concat();
    let digits = clock.trim_end_matches(char::is_alphabetic);
    let half = &clock[digits.len()..];
    let text = format!("{day} {} {year} {digits:0>4}{half}", month.get(..3)?);
    let format = if half.is_empty() { "%d %b %Y %H%M" } else { "%d %b %Y %I%M%p" };
    DateTime::strptime(format, text).ok().filter(|_| digits.len() >= 3)
}

fn gradebook(sheet: &Sheet, header: usize) -> Option<Layout> {
    let top = &sheet.rows[header];
    let ids = top.find_each(&["OrgDefinedId", "Username"]);
    let is_marked = top.find(&["OrgDefinedId", "End-of-Line Indicator"]).is_some();
    if ids.is_empty() || !is_marked && !top.texts().any(|text| text.to_lowercase().contains(POINTS))
    {
        return None;
    }
    let names = top.find_each(&["Last Name", "First Name"]);
    let email = top.find_each(&["Email"]);
    let described = [&ids[..], &names, &email, &top.find_each(&["End-of-Line Indicator"])].concat();
    let rest = (0..top.width()).filter(|at| !described.contains(at) && !top.text(*at).is_empty());
    let columns = Vec::from_iter(rest.map(|at| column(at, top.text(at))));
    // A category of groups has a column under whatever name the teacher gave it.
    let is_group = |at: &usize| {
        let others = ["grade", "numerator", "denominator", "symbol", "section", "sections"];
        !words(top.text(*at)).iter().any(|word| others.contains(&word.as_str()))
    };
    let groups = Vec::from_iter(columns.iter().map(|column| column.at).filter(is_group));
    let entry = |(at, row): (usize, &Row)| {
        let ids =
            Vec::from_iter(ids.iter().map(|&at| row.text(at).trim_start_matches('#').to_owned()));
        let aliases = [ids.clone(), row.pick(&email)].concat();
        let prefixes = ids.clone();
        StudentRow {
            aliases,
            prefixes,
            groups: row.pick(&groups),
            ..StudentRow::new(at, row.pick(&names), ids)
        }
    };
    let entries = sheet.below(header).map(entry).collect();
    Some(Layout { header, columns, default_column: DefaultColumn::ByTitle, entries })
}

const POINTS: &str = " points grade";

/// Reads a header such as `Lab 7 Points Grade <Numeric MaxPoints:10 Weight:5>`.
fn column(at: usize, header: &str) -> Column {
    let header = header.to_lowercase();
    let item = header.rsplit_once(POINTS).or_else(|| header.rsplit_once(" text grade"));
    let maximum = item.and_then(|(_, kind)| {
        let points = kind.trim().strip_prefix("<numeric maxpoints:")?.split([' ', '>']).next()?;
        numbers::parse(points, false).map(Maximum::Points)
    });
    let title = item.map_or(header.as_str(), |(title, _)| title);
    Column { at, title: title.into(), is_assignment: item.is_some(), maximum }
}
