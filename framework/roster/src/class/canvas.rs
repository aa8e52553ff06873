//! Canvas: flat files named `<name>[_LATE]_<user id>_<attachment id>_<file>`.

use std::collections::BTreeMap;

use super::{Person, Roster, Submission, System, is_number};
use crate::download::Node;
use crate::submission::Upload;

struct Label {
    person: Person,
    late: bool,
    attachment: u64,
    file: String,
}

pub fn roster(top: &[Node]) -> Option<Roster> {
    let mut by_id: BTreeMap<String, Submission> = BTreeMap::new();
    let (mut strays, mut labelled) = (Vec::new(), 0);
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
    (labelled > folders.count()).then(|| Roster {
        system: System::Canvas,
        submissions: by_id.into_values().collect(),
        strays,
        notes: Vec::new(),
    })
}

/// Takes the first place where the ids fit, since the student chooses all that follows.
fn label(name: &str) -> Option<Label> {
    let words: Vec<&str> = name.split('_').collect();
    (1..words.len()).find_map(|at| {
        let (before, id, after) = (&words[..at], words[at], &words[at + 1..]);
        let (attachment, file) = match after {
            ["text.html" | "link.html"] => (0, after),
            [number, file @ ..] if is_number(number) && !file.is_empty() => {
                (number.parse().ok()?, file)
            }
            _ => return None,
        };
        let (name, id, late) = match before {
            // The prefix stays, so that an id of digits alone cannot pass for a user's.
            ["anon"] | ["LATE", "anon"] => {
                (format!("anon_{id}"), format!("anon_{id}"), before.len() == 2)
            }
            _ if !is_number(id) => return None,
            [name @ .., "LATE"] => (name.join("_"), id.into(), true),
            name => (name.join("_"), id.into(), false),
        };
        let person = Person { name, id, ..Person::default() };
        Some(Label { person, late, attachment, file: file.join("_") })
    })
}
