//! Gradescope: a folder for each submission, and `submission_metadata.yml` to say whose it is.

mod metadata;

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::Path;

use jiff::fmt::temporal::Pieces;
use vklab_archive::Node;
use vklab_files::FileError;

use super::{CourseSystem, group_note};
use crate::limits;
use crate::roster::{Person, Roster, Submission, Submitted};
use metadata::Record;

pub const SYSTEM: CourseSystem =
    CourseSystem { name: "Gradescope", flags_lateness: false, roster, gradebook_formats: &[] };

const METADATA: &str = "submission_metadata.yml";

/// A submission that the metadata lists, that the export holds, or both.
struct Folder<'a> {
    name: String,
    record: Option<Record>,
    node: Option<&'a Node>,
}

fn roster(top: &[Node]) -> Result<Option<Roster>, FileError> {
    let is_metadata = |node: &&Node| {
        let name = node.name.to_lowercase().replace(".yaml", ".yml");
        node.size().is_some() && name.trim_end_matches(".txt") == METADATA
    };
    let Some(file) = top.iter().find(is_metadata) else { return Ok(None) };
    let path = Path::new(&file.path);
    let bytes = file.read(&mut { limits::METADATA_BYTES });
    let bytes = bytes.map_err(|reason| FileError::new(path, reason.to_string()))?;
    let mut records = metadata::parse(path, &vklab_files::decode(&bytes))?;

    let mut roster = Roster::default();
    let mut folders = Vec::new();
    for node in top.iter().filter(|node| !std::ptr::eq(*node, file)) {
        let record = records.remove(&node.name);
        if record.is_some() || node.is_folder() && node.name.starts_with("submission_") {
            folders.push(Folder { name: node.name.clone(), record, node: Some(node) });
        } else {
            roster.strays.push(node.clone());
        }
    }
    let absent = |(name, record)| Folder { name, record: Some(record), node: None };
    folders.extend(records.into_iter().map(absent));
    // Submissions are numbered in order, so this puts the newest first.
    folders.sort_by_key(|folder| Reverse((folder.name.len(), folder.name.clone())));

    let mut newest: BTreeMap<Person, &str> = BTreeMap::new();
    for folder in &folders {
        let people = folder.people(&mut roster.notes);
        let mut submission = folder.submission();
        submission.notes.extend(group_note(&people));
        for person in people {
            // With only a name to go by, these may be two people.
            let is_known = !person.id.is_empty() || !person.email.is_empty();
            if let Some(newer) = newest.get(&person).filter(|_| is_known) {
                let note = format!("{}: took `{newer}`, and not `{}`", person.name, folder.name);
                roster.notes.push(note);
            } else {
                newest.insert(person.clone(), &folder.name);
                submission.people.push(person);
            }
        }
        roster.submissions.push(submission);
    }
    Ok(Some(roster))
}

impl Folder<'_> {
    /// Gives the submitters. Where the metadata names none, the folder's name stands for one.
    fn people(&self, notes: &mut Vec<String>) -> Vec<Person> {
        let reason = match self.record.as_ref().map(Record::people) {
            Some(Some(people)) => return people,
            Some(None) => "gives it no `:submitters:` with a `:name:`, an `:sid:` or an `:email:`",
            None => "does not list it",
        };
        notes.push(format!("`{}` is graded under that name: {METADATA} {reason}", self.name));
        vec![Person { name: self.name.clone(), ..Person::default() }]
    }

    /// Gives the submission without its people.
    fn submission(&self) -> Submission {
        let attempt = self.name.strip_prefix("submission_").and_then(|number| number.parse().ok());
        let mut submission = Submission { attempt, ..Submission::default() };
        if let Some(text) = self.record.as_ref().and_then(Record::created_at) {
            submission.submitted = submitted(&text);
            if submission.submitted.is_none() {
                submission.notes.push(format!("`{text}` in {METADATA} is not a time"));
            }
        }
        match self.node {
            Some(node) => submission.uploads.push(node.clone().into()),
            None => submission.unreadable.push(format!("`{}` is not in the export", self.name)),
        }
        submission
    }
}

/// Ruby writes `2030-01-31 09:05:44.000000000 -08:00`, which is ISO 8601 but for the last space.
fn submitted(text: &str) -> Option<Submitted> {
    let (date, clock) = text.split_once([' ', 'T'])?;
    let iso = format!("{date}T{}", clock.replace(' ', "").replace("UTC", "Z"));
    let pieces = Pieces::parse(&iso).ok()?;
    let time = pieces.date().to_datetime(pieces.time()?);
    Some(Submitted { time, offset: pieces.to_numeric_offset() })
}
