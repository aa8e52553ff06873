//! Deciding whether something that cannot be opened may hold the work, so that a person must look.

use super::gather::Found;
use super::{HandedIn, Wanted, likeness};
use crate::limits;

/// Reports the faults that put the `taken` files in doubt.
pub fn add(files: &[Found], taken: &[(&str, &Found)], wanted: &Wanted, handed_in: &mut HandedIn) {
    let is_required = |name: &str| wanted.required.iter().any(|required| required == name);
    let required = || taken.iter().filter(|(name, _)| is_required(name));
    // An empty file, or one of another name, may be a leftover beside the real work.
    let is_makeshift = required()
        .any(|(name, file)| file.node.is_empty() || likeness::of(&file.node.name, name).is_none());
    let oldest = required().map(|(_, file)| file.order).min();
    let is_lacking = !handed_in.missing.is_empty() || taken.is_empty();
    for file in files {
        let Some(reason) = &file.fault else { continue };
        let is_newer = oldest.is_some_and(|oldest| file.order > oldest);
        if is_lacking || (is_makeshift || is_newer) && may_hold_work(file, wanted) {
            report(file, reason, handed_in);
        }
    }
}

fn may_hold_work(Found { node, .. }: &Found, wanted: &Wanted) -> bool {
    let is_of_a_wanted_kind =
        wanted.all().any(|name| likeness::kind(name) == likeness::kind(&node.name));
    node.is_folder() || node.is_archive() || node.is_link() || is_of_a_wanted_kind
}

/// Reads a file that the work needs, or reports it.
pub fn read_needed(file: &Found, allowance: &mut u64, handed_in: &mut HandedIn) -> Option<Vec<u8>> {
    let refuse = |reason: String| {
        // A fault that the listing found has its note already.
        if file.fault.is_none() {
            handed_in.notes.push(format!("ignored `{}`: {reason}", file.node.path));
        }
        report(file, &reason, handed_in);
    };
    file.node.read(allowance).map_err(refuse).ok()
}

fn report(file: &Found, reason: &str, handed_in: &mut HandedIn) {
    let text = format!("`{}` may hold the work, and was not read: {reason}", file.node.path);
    // Only the first few are shown, and searching them all would make a flood of faults slow.
    if !handed_in.unreadable.iter().take(limits::NOTES).any(|earlier| *earlier == text) {
        handed_in.unreadable.push(text);
    }
}
