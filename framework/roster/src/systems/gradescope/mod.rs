//! Gradescope: a folder for each submission, and `submission_metadata.yml` to say whose it is.

mod metadata;

use std::cmp::Reverse;
use std::collections::BTreeMap;

use jiff::fmt::temporal::Pieces;

use super::System;
use crate::class::{Person, Roster, Submission, Submitted};
use crate::download::Node;
use crate::limits;
use metadata::Record;

pub const SYSTEM: System =
    System { name: "Gradescope", flags_lateness: false, roster, exports: &[] };

const METADATA: &str = "submission_metadata.yml";

fn roster(top: &[Node]) -> Result<Option<Roster>, String> {
    let is_metadata = |node: &&Node| {
        let name = node.name.to_lowercase().replace(".yaml", ".yml");
        node.size().is_some() && name.trim_end_matches(".txt") == METADATA
    };
    let Some(file) = top.iter().find(is_metadata) else { return Ok(None) };
    let bytes = file.read(&mut { limits::METADATA_BYTES });
    let bytes = bytes.map_err(|reason| format!("{}: {reason}", file.path))?;
    let mut listed = metadata::records(&file.path, &vklab_files::decode(&bytes))?;

    let (mut named, mut strays) = (Vec::new(), Vec::new());
    for node in top.iter().filter(|node| !std::ptr::eq(*node, file)) {
        let unlisted = || Err(format!("{METADATA} does not list it"));
        let is_submission = node.is_folder() && node.name.starts_with("submission_");
        match listed.remove(&node.name).or_else(|| is_submission.then(unlisted)) {
            Some(record) => named.push((node.name.clone(), record, Some(node))),
            None => strays.push(node.clone()),
        }
    }
    named.extend(listed.into_iter().map(|(name, record)| (name, record, None)));
    // Submissions are numbered in order, so this puts the newest first.
    named.sort_by_key(|(name, ..)| Reverse((name.len(), name.clone())));

    let (mut submissions, mut notes) = (Vec::new(), Vec::new());
    let mut newest: BTreeMap<Person, String> = BTreeMap::new();
    for (folder, record, node) in named {
        let attempt = folder.strip_prefix("submission_").and_then(|number| number.parse().ok());
        let mut submission = Submission { attempt, ..Submission::default() };
        let Record { people, created_at } = record.unwrap_or_else(|reason| {
            notes.push(format!("`{folder}` is graded under that name: {reason}"));
            let people = vec![Person { name: folder.clone(), ..Person::default() }];
            Record { people, created_at: None }
        });
        if let Some(text) = created_at {
            submission.submitted = submitted(&text);
            if submission.submitted.is_none() {
                submission.notes.push(format!("`{text}` in {METADATA} is not a time"));
            }
        }
        if people.len() > 1 {
            let names: Vec<&str> = people.iter().map(|person| person.name.as_str()).collect();
            submission.notes.push(format!("handed in by a group: {}", names.join(", ")));
        }
        for person in people {
            // With only a name to go by, these may be two people.
            let is_known = !person.id.is_empty() || !person.email.is_empty();
            if let Some(newer) = newest.get(&person).filter(|_| is_known) {
                notes.push(format!("{}: took `{newer}`, and not `{folder}`", person.name));
            } else {
                newest.insert(person.clone(), folder.clone());
                submission.people.push(person);
            }
        }
        match node {
            Some(node) => submission.uploads.push(node.clone().into()),
            None => submission.unreadable.push(format!("`{folder}` is not in the export")),
        }
        submissions.push(submission);
    }
    Ok(Some(Roster { submissions, strays, notes }))
}

/// Ruby writes `2030-01-31 09:05:44.000000000 -08:00`, which is ISO 8601 but for the last space.
fn submitted(text: &str) -> Option<Submitted> {
    let (date, clock) = text.split_once([' ', 'T'])?;
    let iso = format!("{date}T{}", clock.replace(' ', "").replace("UTC", "Z"));
    let pieces = Pieces::parse(&iso).ok()?;
    let time = pieces.date().to_datetime(pieces.time()?);
    Some(Submitted { time, offset: pieces.to_numeric_offset() })
}
