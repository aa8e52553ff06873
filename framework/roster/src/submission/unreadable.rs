//! Deciding whether something that cannot be opened may hold the work, so that a person must look.

use vklab_archive::ReadError;

use super::gather::{Chosen, ListedFile};
use super::{HandedIn, Wanted, ignored, likeness};
use crate::limits;

/// Reports the faults that put the `taken` files in doubt.
pub fn add(files: &[ListedFile], taken: &[Chosen], wanted: &Wanted, handed_in: &mut HandedIn) {
    let is_required = |name: &str| wanted.required.iter().any(|required| required == name);
    let required = || taken.iter().filter(|chosen| is_required(chosen.name));
    // An empty file, or one of another name, may be a leftover beside the real work.
    let is_makeshift = required().any(|Chosen { name, file }| {
        file.node.is_empty_file() || likeness::of(&file.node.name, name).is_none()
    });
    let oldest = required().map(|chosen| chosen.file.order).min();
    let is_lacking = !handed_in.missing.is_empty() || taken.is_empty();
    for file in files {
        let Some(reason) = &file.fault else { continue };
        let is_newer = oldest.is_some_and(|oldest| file.order > oldest);
        if is_lacking || (is_makeshift || is_newer) && may_hold_work(file, wanted) {
            report(file, reason, handed_in);
        }
    }
}

fn may_hold_work(ListedFile { node, .. }: &ListedFile, wanted: &Wanted) -> bool {
    let is_of_a_wanted_kind =
        wanted.all().any(|name| likeness::kind(name) == likeness::kind(&node.name));
    node.is_folder() || node.is_archive() || node.is_link() || is_of_a_wanted_kind
}

/// Reads a file that the work needs, or reports it.
pub fn read_needed(
    file: &ListedFile,
    allowance: &mut u64,
    handed_in: &mut HandedIn,
) -> Option<Vec<u8>> {
    let refuse = |reason: ReadError| {
        // A fault that the listing found has its note already.
        if file.fault.is_none() {
            handed_in.notes.push(ignored(&file.node, &reason));
        }
        report(file, &reason, handed_in);
    };
    file.node.read(allowance).map_err(refuse).ok()
}

fn report(file: &ListedFile, reason: &ReadError, handed_in: &mut HandedIn) {
    let text = format!("`{}` may hold the work, and was not read: {reason}", file.node.path);
    // Only the first few are shown, and searching them all would make a flood of faults slow.
    if !handed_in.unreadable.iter().take(limits::NOTES).any(|earlier| *earlier == text) {
        handed_in.unreadable.push(text);
    }
}
