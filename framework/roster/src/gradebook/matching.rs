//! Deciding which row is whose. A grade in the wrong row is worse than none, so doubt gives a note.

use std::collections::BTreeSet;

use super::Mark;
use super::index::{Groups, Ids, Names};
use super::layout::{Entry, Layout};
use crate::download::printable;

struct Matcher<'a> {
    entries: &'a [Entry],
    names: Names,
    groups: Groups<'a>,
    /// The kind of id that the download's marks carry.
    ids: Option<Ids<'a>>,
}

/// Stronger evidence is less.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum By {
    Id,
    Name,
}

/// A mark that fits a row.
#[derive(Clone, Copy)]
struct Claim<'a> {
    by: By,
    is_of_group: bool,
    mark: &'a Mark,
}

/// Between a group's name and the member who handed in for it.
const JOINT: &str = " - ";

impl<'a> Matcher<'a> {
    fn new(entries: &'a [Entry], marks: &[Mark]) -> Self {
        let names = Names::new(entries);
        let identified = marks.iter().filter(|mark| !mark.id.is_empty() && !mark.is_typed);
        let named = Vec::from_iter(identified.map(|mark| (mark, names.get(&mark.name))));
        // One student's SIS id can be another's Canvas id, so the kind is settled for the whole
        // class: it is the one that most often agrees with the names.
        let mut kinds = Vec::new();
        for ids in kinds_of_id(entries) {
            let mut agree = 0;
            let mut clash = 0;
            let mut hits = 0;
            for (mark, by_name) in &named {
                let by_id = ids.get(&mark.id, by_name);
                let agrees = by_id.iter().any(|at| by_name.contains(at));
                agree += usize::from(agrees);
                clash += usize::from(!agrees && !by_name.is_empty());
                hits += usize::from(!by_id.is_empty());
            }
            // With no name to confirm them, a few hits may be chance.
            if agree > 0 || (hits > 0 && hits * 2 >= named.len() && clash == 0) {
                kinds.push(((agree, hits), ids));
            }
        }
        kinds.sort_by_key(|(evidence, _)| std::cmp::Reverse(*evidence));
        let is_tied = matches!(&kinds[..], [a, b, ..] if a.0 == b.0 && a.0.0 == 0);
        let ids = kinds.into_iter().next().filter(|_| !is_tied).map(|(_, ids)| ids);
        Self { entries, names, groups: Groups::new(entries), ids }
    }

    fn claim<'m>(
        &self,
        mark: &'m Mark,
        notes: &mut Vec<String>,
    ) -> Result<(Claim<'m>, Vec<usize>), String> {
        let by_name = self.names.get(&mark.name);
        // A group's folder has the group's id, which may be some student's too.
        if by_name.is_empty()
            && let Some(rows) = self.members(mark, notes)?
        {
            return Ok((Claim { by: By::Name, is_of_group: true, mark }, rows));
        }
        let (by, at) = self.row(mark, by_name, notes)?;
        // What staff typed never silently takes the place of a student's own work.
        let by = if mark.is_typed { By::Name } else { by };
        Ok((Claim { by, is_of_group: false, mark }, vec![at]))
    }

    fn with_id(&self, mark: &Mark, by_name: &[usize]) -> Vec<usize> {
        if !mark.is_typed {
            return self.ids.as_ref().map_or(Vec::new(), |ids| ids.get(&mark.id, by_name));
        }
        let each = kinds_of_id(self.entries).flat_map(|ids| ids.get(&mark.id, by_name));
        Vec::from_iter(BTreeSet::from_iter(each))
    }

    fn row(
        &self,
        mark: &Mark,
        by_name: Vec<usize>,
        notes: &mut Vec<String>,
    ) -> Result<(By, usize), String> {
        let by_id = self.with_id(mark, &by_name);
        let label = |at: usize| printable(&self.entries[at].label);
        let agreed: Vec<usize> = by_id.iter().copied().filter(|at| by_name.contains(at)).collect();
        match (&agreed[..], &by_id[..], &by_name[..]) {
            (&[at], ..) => Ok((By::Id, at)),
            (_, &[at], []) => {
                if !self.entries[at].name.is_empty() {
                    notes.push(format!("matched {} to {} by the id alone", who(mark), label(at)));
                }
                Ok((By::Id, at))
            }
            (_, &[at], _) => Err(format!("the id is that of {}, and the name is not", label(at))),
            (_, [_, _, ..], _) => Err("more than one row has this id".into()),
            (.., []) => Err("no row has this id or name".into()),
            (.., &[at]) => {
                if !mark.id.is_empty() && self.ids.as_ref().is_some_and(|ids| ids.has_one(at)) {
                    return Err(format!("the row of {} has another id", label(at)));
                }
                Ok((By::Name, at))
            }
            _ => Err("more than one row has this name".into()),
        }
    }

    /// The rows of a mark that is named `<group>` or `<group> - <submitter>`.
    fn members(&self, mark: &Mark, notes: &mut Vec<String>) -> Result<Option<Vec<usize>>, String> {
        let split = mark.name.rsplit_once(JOINT);
        let submitter = split.map_or(Vec::new(), |(_, submitter)| self.names.get(submitter));
        let mut groups = self.groups.get(&mark.name);
        if groups.is_empty()
            && let Some((group, _)) = split
        {
            groups = self.groups.get(group);
        }
        if groups.is_empty() {
            let [at] = submitter[..] else { return Ok(None) };
            let label = printable(&self.entries[at].label);
            notes.push(format!("{} reaches only {label}: the sheet has no such group", who(mark)));
            return Ok(Some(submitter));
        }
        groups.retain(|rows| submitter.is_empty() || submitter.iter().any(|at| rows.contains(at)));
        match groups.len() {
            0 => Err("the sheet has the student who handed in outside this group".into()),
            1 => Ok(groups.pop_first()),
            _ => Err("more than one group has this name".into()),
        }
    }
}

fn kinds_of_id(entries: &[Entry]) -> impl Iterator<Item = Ids<'_>> {
    (0..entries.first().map_or(0, |entry| entry.ids.len())).map(|kind| Ids::new(entries, kind))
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
    let mut claims = vec![Vec::new(); layout.entries.len()];
    for mark in marks {
        match matcher.claim(mark, notes) {
            Ok((claim, rows)) => rows.into_iter().for_each(|at| claims[at].push(claim)),
            Err(reason) => notes.push(unplaced(mark, &reason)),
        }
    }
    let settle = |mut claims: Vec<Claim<'a>>| {
        // That is how staff give one member another score than the group's.
        if claims.iter().any(|claim| claim.mark.is_typed) {
            claims.retain(|claim| !claim.is_of_group);
        }
        claims.sort_by_key(|claim| claim.by);
        let winner = match claims[..] {
            [] => None,
            [first, second, ..] if first.by == second.by => None,
            [first, ..] => Some(first.mark),
        };
        let losers = claims.iter().skip(usize::from(winner.is_some()));
        notes.extend(losers.map(|claim| unplaced(claim.mark, "another mark fits the same row")));
        winner
    };
    claims.into_iter().map(settle).collect()
}
