//! Choosing the file for each wanted name.

use std::cmp::Reverse;

use super::gather::Found;
use super::likeness::{self, Likeness};
use super::{HandedIn, Wanted, listed, unreadable};
use crate::limits;

/// Fills in the wanted files. Returns them, each with its wanted name.
pub fn wanted_files<'a>(
    files: &'a [Found],
    wanted: &'a Wanted,
    handed_in: &mut HandedIn,
) -> Vec<(&'a str, &'a Found)> {
    let mut taken: Vec<(&str, &Found)> = Vec::new();
    let mut absent = Vec::new();
    for name in wanted.all() {
        if taken.iter().any(|(earlier, _)| earlier == name) {
            continue;
        }
        let ranked = ranked(files, name, wanted, taken.first().map(|(_, first)| *first));
        if ranked.is_empty() && wanted.required.contains(name) && likeness::is_shader(name) {
            absent.push(name.as_str());
        }
        let mut tries = ranked.iter().take(limits::TRIES);
        let Some(chosen) = tries.position(|file| take(name, file, handed_in)) else { continue };
        let (file, passed_over) = (ranked[chosen], &ranked[chosen + 1..]);
        let path = &file.node.path;
        if !passed_over.is_empty() {
            let others = listed(passed_over.iter().copied());
            handed_in.notes.push(format!("took `{path}` as {name}, and not {others}"));
        } else if file.node.name != *name {
            handed_in.notes.push(format!("took `{path}` as {name}"));
        }
        taken.push((name, file));
    }
    for name in &absent {
        taken.extend(stand_in(files, name, &absent, wanted, handed_in).map(|file| (*name, file)));
    }

    let missing = wanted.required.iter().filter(|name| !handed_in.files.contains_key(*name));
    handed_in.missing = missing.cloned().collect();
    let sound = Vec::from_iter(files.iter().filter(|file| file.fault.is_none()));
    if handed_in.files.is_empty() && !sound.is_empty() && handed_in.notes.is_empty() {
        handed_in.notes.push(format!("found only {}", listed(sound)));
    }
    taken
}

/// The files that could be `name`, best first. Times are left out of it: copying changes them.
fn ranked<'a>(
    files: &'a [Found],
    name: &str,
    wanted: &Wanted,
    first: Option<&Found>,
) -> Vec<&'a Found> {
    let rank = |file: &'a Found| {
        let likeness = likeness::of(&file.node.name, name)?;
        // `pass-2.comp` is no copy of `pass.comp` in a lab that wants both.
        let suits_better = |other: &String| {
            likeness::of(&file.node.name, other).is_some_and(|theirs| match (theirs, likeness) {
                (Likeness::Copy(_), Likeness::Copy(_)) => other.len() > name.len(),
                _ => theirs < likeness,
            })
        };
        let is_apart = first.is_some_and(|first| first.folder != file.folder);
        let rank =
            (file.node.is_empty(), Reverse(file.order), is_apart, file.folder.len(), likeness);
        // An optional file that is far from the work and cannot be opened is only a stray.
        let is_stray =
            is_apart && file.fault.is_some() && !wanted.required.iter().any(|it| it == name);
        (!is_stray && !wanted.all().any(suits_better)).then_some((rank, file))
    };
    let mut ranked: Vec<_> = files.iter().filter_map(rank).collect();
    ranked.sort_by_key(|(rank, file)| (*rank, file.fault.is_some()));
    ranked.into_iter().map(|(_, file)| file).collect()
}

/// Takes a shader of another name, if there can be no doubt which.
fn stand_in<'a>(
    files: &'a [Found],
    name: &str,
    absent: &[&str],
    wanted: &Wanted,
    handed_in: &mut HandedIn,
) -> Option<&'a Found> {
    let kind = likeness::kind(name);
    let is_spare =
        |file: &&Found| likeness::kind(&file.node.name) == kind && !wanted.has(&file.node.name);
    let spare: Vec<&Found> = files.iter().filter(is_spare).collect();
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

fn take(name: &str, file: &Found, handed_in: &mut HandedIn) -> bool {
    let Some(bytes) = unreadable::read_needed(file, &mut { limits::FILE_BYTES }, handed_in) else {
        return false;
    };
    handed_in.files.insert(name.into(), bytes);
    handed_in.taken.push((name.into(), file.node.path.clone()));
    true
}
