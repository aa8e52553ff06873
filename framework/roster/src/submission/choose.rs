//! Choosing the file for each wanted name.

use std::cmp::Reverse;

use super::gather::{Chosen, ListedFile};
use super::likeness::{self, Likeness};
use super::{HandedIn, TakenFile, Wanted, listed, unreadable};
use crate::limits;

/// Reads the best file for each wanted name into `handed_in`, and says which files those were.
pub fn wanted_files<'a>(
    files: &'a [ListedFile],
    wanted: &'a Wanted,
    handed_in: &mut HandedIn,
) -> Vec<Chosen<'a>> {
    let mut taken: Vec<Chosen> = Vec::new();
    let mut absent = Vec::new();
    for name in wanted.all() {
        if taken.iter().any(|earlier| earlier.name == name) {
            continue;
        }
        let ranked = ranked(files, name, wanted, taken.first().map(|first| first.file));
        if ranked.is_empty() && wanted.required.contains(name) && likeness::is_shader(name) {
            absent.push(name.as_str());
        }
        let mut tries = ranked.iter().take(limits::TRIES);
        let Some(chosen) = tries.position(|file| take(name, file, handed_in)) else { continue };
        let file = ranked[chosen];
        let passed_over = &ranked[chosen + 1..];
        let path = &file.node.path;
        if !passed_over.is_empty() {
            let others = listed(passed_over.iter().copied());
            handed_in.notes.push(format!("took `{path}` as {name}, and not {others}"));
        } else if file.node.name != *name {
            handed_in.notes.push(format!("took `{path}` as {name}"));
        }
        taken.push(Chosen { name, file });
    }
    for name in &absent {
        if let Some(file) = substitute(files, name, &absent, wanted, handed_in) {
            taken.push(Chosen { name, file });
        }
    }

    let missing = wanted.required.iter().filter(|name| !handed_in.files.contains_key(*name));
    handed_in.missing = missing.cloned().collect();
    let sound = Vec::from_iter(files.iter().filter(|file| file.fault.is_none()));
    if handed_in.files.is_empty() && !sound.is_empty() && handed_in.notes.is_empty() {
        handed_in.notes.push(format!("found only {}", listed(sound)));
    }
    taken
}

/// How well a file suits a wanted name. The least is the best, and an earlier field decides first.
/// File times play no part, because copying changes them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    is_empty: bool,
    age: Reverse<u64>,
    /// The file is not in the folder of the first file that was taken.
    is_apart: bool,
    depth: usize,
    likeness: Likeness,
    has_fault: bool,
}

/// Gives the files that could be `name`, with the best first.
fn ranked<'a>(
    files: &'a [ListedFile],
    name: &str,
    wanted: &Wanted,
    first: Option<&ListedFile>,
) -> Vec<&'a ListedFile> {
    let rank = |file: &'a ListedFile| {
        let likeness = likeness::of(&file.node.name, name)?;
        // `pass-2.comp` is no copy of `pass.comp` in a lab that wants both.
        let suits_better = |other: &String| {
            likeness::of(&file.node.name, other).is_some_and(|theirs| match (theirs, likeness) {
                (Likeness::Copy(_), Likeness::Copy(_)) => other.len() > name.len(),
                _ => theirs < likeness,
            })
        };
        let is_apart = first.is_some_and(|first| first.folder != file.folder);
        let rank = Rank {
            is_empty: file.node.is_empty_file(),
            age: Reverse(file.order),
            is_apart,
            depth: file.folder.len(),
            likeness,
            has_fault: file.fault.is_some(),
        };
        // An optional file that is far from the work and cannot be opened is only a stray.
        let is_stray =
            is_apart && file.fault.is_some() && !wanted.required.iter().any(|it| it == name);
        (!is_stray && !wanted.all().any(suits_better)).then_some((rank, file))
    };
    let mut ranked: Vec<_> = files.iter().filter_map(rank).collect();
    ranked.sort_by_key(|(rank, _)| *rank);
    ranked.into_iter().map(|(_, file)| file).collect()
}

/// Takes a shader of another name, if there can be no doubt which.
fn substitute<'a>(
    files: &'a [ListedFile],
    name: &str,
    absent: &[&str],
    wanted: &Wanted,
    handed_in: &mut HandedIn,
) -> Option<&'a ListedFile> {
    let kind = likeness::kind(name);
    let is_spare = |file: &&ListedFile| {
        likeness::kind(&file.node.name) == kind && !wanted.has(&file.node.name)
    };
    let spare: Vec<&ListedFile> = files.iter().filter(is_spare).collect();
    let rivals = absent.iter().filter(|name| likeness::kind(name) == kind).count();
    match spare[..] {
        [] => None,
        [file] if rivals == 1 => take(name, file, handed_in).then(|| {
            let path = &file.node.path;
            handed_in.notes.push(format!("no {name}; took `{path}`, the only other .{kind} file"));
            file
        }),
        _ => {
            handed_in.notes.push(format!("no {name}; did not guess among {}", listed(spare)));
            None
        }
    }
}

/// Reads a file into `handed_in` under `name`, and says whether that worked.
fn take(name: &str, file: &ListedFile, handed_in: &mut HandedIn) -> bool {
    let Some(bytes) = unreadable::read_needed(file, &mut { limits::FILE_BYTES }, handed_in) else {
        return false;
    };
    handed_in.files.insert(name.into(), bytes);
    handed_in.taken.push(TakenFile { name: name.into(), origin: file.node.path.clone() });
    true
}
