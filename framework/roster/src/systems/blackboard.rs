//! Blackboard: flat files named `<assignment>_<login>_attempt_2026-10-01-09-05-44_<file>`, and for
//! each attempt a receipt whose name ends in `.txt` after the time. A group's name takes the place
//! of the login.

use std::collections::BTreeMap;

use jiff::civil::DateTime;
use vklab_archive::{Node, printable};

use super::{CourseSystem, GradebookFormat, group_note, is_number};
use crate::layout::{Column, DefaultColumn, Layout, Maximum, StudentRow};
use crate::limits;
use crate::roster::{Attempt, Person, Roster, Submission};
use crate::sheet::{Row, Sheet, numbers};
use crate::spelling::{squash, words};
use crate::submission::ignored;

pub const SYSTEM: CourseSystem = CourseSystem {
    name: "Blackboard",
    flags_lateness: false,
    roster: |top| Ok(roster(top)),
    gradebook_formats: &[GradebookFormat {
        description: "a Blackboard download of grades, with `Username`",
        layout: gradebook,
        is_loose: false,
    }],
};

/// A student or a group, with all the files that begin with one `<assignment>_<login>`.
#[derive(Default)]
struct Uploader {
    by_time: BTreeMap<String, Attempt>,
    /// This is the receipt of the newest attempt.
    receipt: Receipt,
}

fn roster(top: &[Node]) -> Option<Roster> {
    let mut uploaders: BTreeMap<&str, Uploader> = BTreeMap::new();
    let mut strays = Vec::new();
    // The names are sorted, so each uploader's newest receipt comes last.
    for node in top {
        let Some(Label { prefix, stamp, file }) = label(&node.name) else {
            strays.push(node.clone());
            continue;
        };
        let uploader = uploaders.entry(prefix).or_default();
        let time = DateTime::strptime("%Y-%m-%d-%H-%M-%S", stamp).ok();
        let new = Attempt { label: stamp.into(), time, ..Attempt::default() };
        let attempt = uploader.by_time.entry(stamp.into()).or_insert(new);
        if let Some(file) = file {
            let mut node = node.clone();
            node.name = file.into();
            attempt.nodes.push(node);
            continue;
        }
        match node.read(&mut { limits::FILE_BYTES }) {
            Ok(bytes) => {
                uploader.receipt = Receipt::parse(&vklab_files::decode(&bytes));
                let note = format!("`{}` has text that the student typed", node.path);
                attempt.notes.extend(uploader.receipt.has_text.then_some(note));
            }
            Err(reason) => attempt.notes.push(ignored(node, reason)),
        }
    }

    let title = title(&uploaders)?;
    let mut by_person: BTreeMap<String, Vec<Attempt>> = BTreeMap::new();
    for (prefix, uploader) in &uploaders {
        let who = prefix.strip_prefix(title).unwrap_or(prefix);
        let people = uploader.receipt.people(prefix, who);
        let group = group_note(&people);
        for person in &people {
            let attempts = by_person.entry(person.id.clone()).or_default();
            for attempt in uploader.by_time.values() {
                let notes = group.iter().chain(&attempt.notes).cloned().collect();
                attempts.push(Attempt { person: person.clone(), notes, ..attempt.clone() });
            }
        }
    }
    let submissions = by_person.into_values().map(Submission::of_attempts).collect();
    Some(Roster { submissions, strays, notes: Vec::new() }).filter(Roster::is_plausible)
}

/// The parts of a file's name.
struct Label<'a> {
    /// This is `<assignment>_<login>`.
    prefix: &'a str,
    stamp: &'a str,
    /// This is the name that the student gave. A receipt has none.
    file: Option<&'a str>,
}

fn label(name: &str) -> Option<Label<'_>> {
    name.match_indices("_attempt_").find_map(|(at, word)| {
        let (stamp, rest) = name[at + word.len()..].split_at_checked(19)?;
        let file = if rest == ".txt" { None } else { Some(rest.strip_prefix('_')?) };
        let is_time = stamp.split('-').filter(|part| is_number(part)).count() == 6;
        is_time.then_some(Label { prefix: &name[..at], stamp, file })
    })
}

/// Finds the assignment's title with the underscore after it. Both a title and a login can hold
/// underscores, so a receipt has to tell, or else what all the prefixes share.
fn title<'a>(uploaders: &BTreeMap<&'a str, Uploader>) -> Option<&'a str> {
    let told = uploaders.iter().find_map(|(prefix, Uploader { receipt, .. })| {
        let logins = receipt.listed.iter().map(|person| &person.id);
        let mut titles = logins.chain(&receipt.name).filter_map(|who| prefix.strip_suffix(who));
        titles.find(|title| title.ends_with('_'))
    });
    let first = uploaders.keys().next()?;
    let mut titles = first.rmatch_indices('_').map(|(at, _)| &first[..=at]);
    let shared = || titles.find(|title| uploaders.keys().all(|prefix| prefix.starts_with(title)));
    Some(told.or_else(shared).unwrap_or(""))
}

/// What Blackboard wrote down about an attempt.
#[derive(Default)]
struct Receipt {
    /// This is the value of the first line, which is `Name:` in English.
    name: Option<String>,
    /// These people are named as `Name (login)`.
    listed: Vec<Person>,
    /// The student typed text or a comment.
    has_text: bool,
}

impl Receipt {
    fn parse(text: &str) -> Self {
        let mut receipt = Self::default();
        let mut names_people = true;
        for line in text.lines().map(str::trim).filter(|line| !line.is_empty()) {
            let (label, value) = line.split_once(':').unwrap_or(("", line));
            let label = squash(label);
            if value.is_empty() && !label.contains("member") {
                // What follows a heading was typed by the student, who could name anyone there.
                break;
            }
            if receipt.name.is_none() {
                receipt.name = Some(printable(value.trim()));
            } else if !label.is_empty() {
                names_people =
                    label.contains("member") || label == "name" || label == "submittedby";
            }
            let is_list = label.is_empty() || label.contains("member");
            let items = value.split("),").flat_map(|items| items.split(");"));
            let items = if is_list { items.collect() } else { vec![value] };
            for person in items.into_iter().filter(|_| names_people).filter_map(person) {
                if receipt.listed.iter().all(|other| other.id != person.id) {
                    receipt.listed.push(person);
                }
            }
        }
        // Blackboard fills an empty section with a sentence that begins `There is no`.
        receipt.has_text = ["\nSubmission Field:", "\nComments:"].iter().any(|heading| {
            let typed = text.split_once(heading).map_or("", |(_, after)| after.trim_start());
            let empty = ["There is no", "There are no", "Comments:", "Files:"];
            !typed.is_empty() && !empty.iter().any(|start| typed.starts_with(start))
        });
        receipt
    }

    /// `who` is the login or the group's name as the files' names have it.
    fn people(&self, prefix: &str, who: &str) -> Vec<Person> {
        let named = |name: &str| Person { name: name.into(), id: who.into(), ..Person::default() };
        let is_own =
            |login: &str| prefix.ends_with(&format!("_{login}")) || squash(login) == squash(who);
        match (&self.listed[..], self.name.as_deref().filter(|name| !name.is_empty())) {
            ([], name) => vec![named(name.unwrap_or(who))],
            ([only], _) if is_own(&only.id) => vec![only.clone()],
            // The brackets are part of a group's name.
            ([only], Some(name)) if name == who && who.contains(&only.id) => vec![named(who)],
            ([only], _) => vec![Person { submitter: only.name.clone(), ..named(who) }],
            (members, _) => members.to_vec(),
        }
    }
}

/// Reads `Name (login)`, perhaps as an item of a list.
fn person(text: &str) -> Option<Person> {
    let (name, login) = text.trim().trim_end_matches(')').rsplit_once('(')?;
    let name = printable(name.trim_matches([' ', '\t', '-']));
    Some(Person { name, id: printable(login.trim()), ..Person::default() })
}

fn gradebook(sheet: &Sheet, header: usize) -> Option<Layout> {
    let top = &sheet.rows[header];
    top.find(&["Username"])?;
    let names = top.find_each(&["Last Name", "First Name"]);
    let ids = top.find_each(&["Username", "Student ID"]);
    let rest = top.find_each(&["Last Access", "Availability", "Child Course ID"]);
    if ids.len() + rest.len() == 1 && !top.texts().any(|text| text.to_lowercase().contains(TOTAL)) {
        return None;
    }
    let described = [&names[..], &ids, &rest].concat();
    let is_gradable = |at: &usize| {
        let is_calculated = top.text(*at).to_lowercase().contains(&format!("{TOTAL} up to"));
        !described.contains(at) && !is_calculated && !top.text(*at).is_empty()
    };
    let columns =
        Vec::from_iter((0..top.width()).filter(is_gradable).map(|at| column(at, top.text(at))));
    let names_groups = |column: &&Column| {
        let is_group =
            |word: &String| matches!(word.as_str(), "group" | "groups" | "team" | "teams");
        column.maximum.is_none() && words(&column.title).iter().any(is_group)
    };
    let groups = Vec::from_iter(columns.iter().filter(names_groups).map(|column| column.at));
    let entry = |(at, row): (usize, &Row)| StudentRow {
        aliases: row.pick(&ids),
        groups: row.pick(&groups),
        ..StudentRow::new(at, row.pick(&names), row.pick(&ids))
    };
    let entries = sheet.below(header).map(entry).collect();
    Some(Layout { header, columns, default_column: DefaultColumn::ByTitle, entries })
}

const TOTAL: &str = "[total pts:";

/// Reads a header such as `Lab 7 [Total Pts: 10 Score] |664617`.
fn column(at: usize, header: &str) -> Column {
    let header = header.to_lowercase();
    let item = header.rsplit_once(TOTAL);
    let maximum = item.and_then(|(_, rest)| {
        let (total, _) = rest.trim().split_once(']')?;
        let (points, display) = total.split_once(' ').unwrap_or((total, "score"));
        let points = numbers::parse(points, false).filter(|points| *points > 0.0)?;
        // A percentage could be read back as points, which is the same only out of 100.
        let is_usable = display == "score" || display == "percentage" && points == 100.0;
        is_usable.then_some(Maximum::Points(points))
    });
    let title = item.map_or(header.as_str(), |(title, _)| title);
    Column { at, title: title.into(), is_assignment: item.is_some(), maximum }
}
