//! Which of a student's attempts count. The files are sorted with the newest first.

use super::gather::{Chosen, ListedFile};
use super::{HandedIn, Wanted, choose, likeness, listed};
use crate::limits;

/// Gives the files of the newest attempt, and of as many earlier ones as it takes to have the
/// required files: a student may hand in the shader first and the report later.
pub fn counted<'a>(files: &'a [ListedFile], wanted: &Wanted) -> &'a [ListedFile] {
    let is_complete = |newest: &&[ListedFile]| {
        let mut handed_in = HandedIn::default();
        let taken = choose::wanted_files(newest, wanted, &mut handed_in);
        !taken.is_empty() && handed_in.missing.is_empty()
    };
    let ends = (1..files.len()).filter(|&end| files[end].order != files[end - 1].order);
    ends.take(limits::ATTEMPTS).map(|end| &files[..end]).find(is_complete).unwrap_or(files)
}

/// Names the wanted files that only an earlier attempt has, whether they were taken or not.
pub fn notes(
    files: &[ListedFile],
    counted: &[ListedFile],
    taken: &[Chosen],
    wanted: &Wanted,
) -> Vec<String> {
    let is_earlier =
        |file: &ListedFile| files.first().is_some_and(|newest| file.order < newest.order);
    let mut notes = Vec::new();
    for Chosen { name, file } in taken.iter().filter(|chosen| is_earlier(chosen.file)) {
        notes.push(format!("the newest attempt has no {name}; took `{}`", file.node.path));
    }
    let is_dropped = |file: &&ListedFile| {
        let is_replaced =
            taken.iter().any(|chosen| likeness::of(&file.node.name, chosen.name).is_some());
        wanted.has(&file.node.name) && !is_replaced
    };
    let dropped = Vec::from_iter(files[counted.len()..].iter().filter(is_dropped));
    if !dropped.is_empty() {
        notes.push(format!("did not use {}: a newer attempt is complete", listed(dropped)));
    }
    notes
}
