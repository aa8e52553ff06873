//! Deciding which row is whose. A grade in the wrong row is worse than none, so doubt gives a note.

use std::collections::{BTreeMap, BTreeSet};

use super::Mark;
use super::layout::{Entry, Layout};
use crate::download::printable;
use crate::spelling::squash;

/// A spreadsheet takes an id for a number: it drops the zeros in front and may add decimals. One
/// that it shortened to `1.2E+11` is lost.
fn plain_id(id: &str) -> Option<String> {
    let id = id.trim().to_lowercase();
    let id = id.trim_start_matches(['=', '\'']).trim_matches('"');
    let is_digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    let id = match id.split_once(['.', ',']) {
        Some((whole, zeros))
            if is_digits(whole) && zeros.len() < 3 && zeros.trim_matches('0').is_empty() =>
        {
            whole
        }
        _ => id,
    };
    let id = if is_digits(id) { id.trim_start_matches('0') } else { id };
    (!id.is_empty() && !id.contains("e+")).then(|| id.into())
}

/// Entries by a form of their name or id.
#[derive(Default)]
struct Index(BTreeMap<String, BTreeSet<usize>>);

impl Index {
    fn new<F: IntoIterator<Item = String>>(entries: &[Entry], forms: impl Fn(&Entry) -> F) -> Self {
        let mut index = Self::default();
        for (at, entry) in entries.iter().enumerate() {
            for form in forms(entry).into_iter().filter(|form| !form.is_empty()) {
                index.0.entry(form).or_default().insert(at);
            }
        }
        index
    }

    fn get(&self, form: Option<String>) -> Vec<usize> {
        form.and_then(|form| self.0.get(&form)).into_iter().flatten().copied().collect()
    }
}

/// The family name may come first or last, and only a comma says where it ends.
fn name_forms(entry: &Entry) -> Vec<String> {
    let name = entry.name.as_str();
    let turned = name.split_once(',').or_else(|| name.rsplit_once(' '));
    let turned = turned.map(|(front, back)| squash(back) + &squash(front));
    let logins = entry.aliases.iter().filter_map(|alias| Some(alias.split_once('@')?.0));
    let names = [name].into_iter().chain(entry.aliases.iter().map(String::as_str)).chain(logins);
    names.map(squash).chain(turned).collect()
}

struct Matcher<'a> {
    entries: &'a [Entry],
    names: Index,
    groups: Index,
    /// The kind of id that the marks carry, and its index.
    ids: Option<(usize, Index)>,
}

/// Stronger evidence is less.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum By {
    Id,
    Name,
}

impl<'a> Matcher<'a> {
    fn new(entries: &'a [Entry], marks: &[Mark]) -> Self {
        let names = Index::new(entries, name_forms);
        let groups = Index::new(entries, |entry| [squash(&entry.group)]);
        // One student's SIS id can be another's Canvas id, so the kind is settled for the whole
        // class: it is the one that most often agrees with the names.
        let mut kinds = Vec::new();
        for kind in 0..entries.first().map_or(0, |entry| entry.ids.len()) {
            let index = Index::new(entries, |entry| plain_id(&entry.ids[kind]));
            let (mut agree, mut clash, mut hits) = (0, 0, 0);
            for mark in marks {
                let (by_id, by_name) =
                    (index.get(plain_id(&mark.id)), names.get(Some(squash(&mark.name))));
                let agrees = by_id.iter().any(|at| by_name.contains(at));
                agree += usize::from(agrees);
                clash += usize::from(!agrees && !mark.id.is_empty() && !by_name.is_empty());
                hits += usize::from(!by_id.is_empty());
            }
            if agree > 0 || (hits > 0 && clash == 0) {
                kinds.push(((agree, hits), kind, index));
            }
        }
        kinds.sort_by_key(|(evidence, kind, _)| (std::cmp::Reverse(*evidence), *kind));
        let is_tied = matches!(&kinds[..], [a, b, ..] if a.0 == b.0 && a.0.0 == 0);
        let ids = kinds.into_iter().next().filter(|_| !is_tied).map(|(_, kind, ids)| (kind, ids));
        Self { entries, names, groups, ids }
    }

    fn rows(&self, mark: &Mark, notes: &mut Vec<String>) -> Result<(By, Vec<usize>), String> {
        let (id, name) = (plain_id(&mark.id), Some(squash(&mark.name)));
        let by_name = self.names.get(name.clone());
        let by_id = self.ids.as_ref().map(|(_, ids)| ids.get(id.clone())).unwrap_or_default();
        // A Moodle group's folder has the group's id, which may be some participant's too.
        let group = self.groups.get(name);
        if by_name.is_empty() && !group.is_empty() {
            return Ok((By::Name, group));
        }
        let label = |at: usize| printable(&self.entries[at].label);
        let agreed: Vec<usize> = by_id.iter().copied().filter(|at| by_name.contains(at)).collect();
        match (&agreed[..], &by_id[..], &by_name[..]) {
            (&[at], ..) => Ok((By::Id, vec![at])),
            (_, &[at], []) => {
                notes.push(format!("matched {} to {} by the id alone", who(mark), label(at)));
                Ok((By::Id, vec![at]))
            }
            (_, &[at], _) => Err(format!("the id is that of {}, and the name is not", label(at))),
            (_, [_, _, ..], _) => Err("more than one row has this id".into()),
            (.., []) => Err("no row has this id or name".into()),
            (.., &[at]) => {
                let theirs =
                    self.ids.as_ref().and_then(|(kind, _)| plain_id(&self.entries[at].ids[*kind]));
                if id.is_some() && theirs.is_some() {
                    return Err(format!("the row of {} has another id", label(at)));
                }
                Ok((By::Name, vec![at]))
            }
            _ => Err("more than one row has this name".into()),
        }
    }
}

fn who(mark: &Mark) -> String {
    let name = printable(&mark.name);
    if mark.id.is_empty() { name } else { format!("{name} (id {})", printable(&mark.id)) }
}

/// The mark for each of the layout's entries.
pub fn assign<'a>(
    layout: &Layout,
    marks: &'a [Mark],
    notes: &mut Vec<String>,
) -> Vec<Option<&'a Mark>> {
    let matcher = Matcher::new(&layout.entries, marks);
    let unplaced = |mark: &Mark, reason: &str| format!("{} was not entered: {reason}", who(mark));
    let mut claims: Vec<Vec<(By, &Mark)>> = vec![Vec::new(); layout.entries.len()];
    for mark in marks {
        match matcher.rows(mark, notes) {
            Ok((by, rows)) => rows.into_iter().for_each(|at| claims[at].push((by, mark))),
            Err(reason) => notes.push(unplaced(mark, &reason)),
        }
    }
    let settle = |mut claims: Vec<(By, &'a Mark)>| {
        claims.sort_by_key(|(by, _)| *by);
        let winner = match claims[..] {
            [] => None,
            [(first, _), (second, _), ..] if first == second => None,
            [(_, mark), ..] => Some(mark),
        };
        let losers = claims.iter().skip(usize::from(winner.is_some()));
        notes.extend(losers.map(|(_, mark)| unplaced(mark, "another mark fits the same row")));
        winner
    };
    claims.into_iter().map(settle).collect()
}
