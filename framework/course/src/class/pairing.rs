//! Telling which student of a download is which student of the folder.

use std::collections::BTreeMap;

use super::lookup::folded;
use super::member::Member;

/// Gives `wanted`, numbered if a member has that key, also where the file system ignores letter case.
pub(super) fn free_key<'a>(wanted: &str, taken: impl Iterator<Item = &'a Member>) -> String {
    let taken = Vec::from_iter(taken.map(|member| member.key.to_lowercase()));
    let mut key = wanted.to_owned();
    let mut number = 1;
    while taken.contains(&key.to_lowercase()) {
        number += 1;
        key = format!("{wanted}-{number}");
    }
    key
}

/// How a student of a download relates to those who were graded before.
pub(super) enum Pairing {
    /// It is the stored student with this index.
    Same(usize),
    /// The download does not tell which of these it is.
    Ambiguous(Vec<usize>),
    New,
}

/// Gives a pairing for each of `downloaded`. Each rule pairs those whom it fits one to one, and
/// leaves the rest to the next.
pub(super) fn pair(downloaded: &[Member], stored: &[Member]) -> Vec<Pairing> {
    let rules: [fn(&Member, &Member) -> bool; 6] = [
        |new, old| is_alike(new, old) && new.submission == old.submission,
        |new, old| is_alike(new, old) && new.key == old.key && new.submission == old.submission,
        is_alike,
        has_same_id,
        was_anonymous,
        |new, old| is_named_for(new, old) || is_named_for(old, new),
    ];
    let mut pairings = Vec::from_iter(downloaded.iter().map(|_| Pairing::New));
    let mut is_free = vec![true; stored.len()];
    for rule in rules {
        let open = (0..downloaded.len()).filter(|&new| !matches!(pairings[new], Pairing::Same(_)));
        let fitting = |new: usize| {
            let fits = |&old: &usize| is_free[old] && rule(&downloaded[new], &stored[old]);
            (new, Vec::from_iter((0..stored.len()).filter(fits)))
        };
        let fitting = Vec::from_iter(open.map(fitting));
        let mut claims = BTreeMap::<usize, usize>::new();
        for &old in fitting.iter().flat_map(|(_, olds)| olds) {
            *claims.entry(old).or_default() += 1;
        }
        for (new, olds) in fitting {
            match olds[..] {
                [] => {}
                [old] if claims[&old] == 1 => {
                    pairings[new] = Pairing::Same(old);
                    is_free[old] = false;
                }
                _ => pairings[new] = Pairing::Ambiguous(olds),
            }
        }
    }
    pairings
}

/// With no id, a key still tells apart two students whose email addresses differ. The number that
/// separates equal keys depends on who else is in the download, so it does not count.
fn is_alike(new: &Member, old: &Member) -> bool {
    fn unnumbered(key: &str) -> &str {
        match key.rsplit_once('-') {
            Some((stem, number)) if number.len() < 4 && number.parse::<u16>().is_ok() => {
                unnumbered(stem)
            }
            _ => key,
        }
    }
    new.name == old.name
        && new.id == old.id
        && (!new.id.is_empty() || unnumbered(&new.key) == unnumbered(&old.key))
}

fn may_share_a_system(new: &Member, old: &Member) -> bool {
    let system = &old.hand_in.version.system;
    system.is_none() || *system == new.hand_in.version.system
}

/// A student's name can change within a term.
fn has_same_id(new: &Member, old: &Member) -> bool {
    !new.id.is_empty() && new.id == old.id && may_share_a_system(new, old)
}

/// Canvas gives other names and ids while its grading is anonymous, and the same attachments.
fn was_anonymous(new: &Member, old: &Member) -> bool {
    let attempt = old.hand_in.version.attempt;
    new.id.starts_with("anon_") != old.id.starts_with("anon_")
        && may_share_a_system(new, old)
        && new.submission == old.submission
        && (attempt.is_none() || attempt == new.hand_in.version.attempt)
}

/// Staff name a folder, for work that came another way, with a student's key, id or name.
fn is_named_for(folder: &Member, student: &Member) -> bool {
    if !folder.id.is_empty() {
        return false;
    }
    let is_from_elsewhere = folder.hand_in.version.system != student.hand_in.version.system;
    let is_spelled = |name: &&str| folded(name) == folded(&folder.name);
    folder.name == student.key
        || (!student.id.is_empty() && is_from_elsewhere && student.names().iter().any(is_spelled))
}
