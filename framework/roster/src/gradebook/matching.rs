//! Deciding which row is whose. A grade in the wrong row is worse than none, so doubt gives a note.

use std::collections::BTreeSet;

use vklab_archive::printable;

use super::StudentScore;
use super::error::MatchError;
use super::index::{GroupIndex, IdIndex, NameIndex};
use crate::layout::{Layout, StudentRow};

/// The indexes by which a score finds its rows.
struct Matcher<'a> {
    entries: &'a [StudentRow],
    names: NameIndex,
    groups: GroupIndex<'a>,
    /// The download's ids are of this kind, if the sheet has it.
    ids: Option<IdIndex<'a>>,
}

/// What ties a score to a row. The stronger evidence sorts first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Evidence {
    Id,
    Name,
}

/// A score that fits one row. Several scores may claim the same row.
#[derive(Clone, Copy)]
struct Claim<'a> {
    row: usize,
    by: Evidence,
    is_of_group: bool,
    score: &'a StudentScore,
}

/// How well one kind of id fits the ids of a download. A better fit is greater.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Fit {
    /// For so many students, the id and the name lead to the same row.
    confirmed: usize,
    /// For so many students, the id leads to any row.
    found: usize,
}

/// This stands between a group's name and the member who handed in for it.
const BEFORE_SUBMITTER: &str = " - ";

impl<'a> Matcher<'a> {
    fn new(entries: &'a [StudentRow], scores: &[StudentScore]) -> Self {
        let names = NameIndex::new(entries);
        let ids = kind_of_the_download(entries, &names, scores);
        Self { entries, names, groups: GroupIndex::new(entries), ids }
    }

    /// Gives a claim on a student's row, or one on the row of each member of a group.
    fn claims<'m>(
        &self,
        score: &'m StudentScore,
        notes: &mut Vec<String>,
    ) -> Result<Vec<Claim<'m>>, MatchError> {
        let by_name = self.names.get(&score.name);
        // A group's folder has the group's id, which may be some student's too.
        if by_name.is_empty()
            && let Some(rows) = self.members(score, notes)?
        {
            let claim = |row| Claim { row, by: Evidence::Name, is_of_group: true, score };
            return Ok(rows.into_iter().map(claim).collect());
        }
        let (by, row) = self.row(score, by_name, notes)?;
        // What staff typed never silently takes the place of a student's own work.
        let by = if score.is_typed { Evidence::Name } else { by };
        Ok(vec![Claim { row, by, is_of_group: false, score }])
    }

    fn with_id(&self, score: &StudentScore, by_name: &[usize]) -> Vec<usize> {
        if !score.is_typed {
            return self.ids.as_ref().map_or(Vec::new(), |ids| ids.get(&score.id, by_name));
        }
        let each = kinds_of_id(self.entries).flat_map(|ids| ids.get(&score.id, by_name));
        Vec::from_iter(BTreeSet::from_iter(each))
    }

    fn row(
        &self,
        score: &StudentScore,
        by_name: Vec<usize>,
        notes: &mut Vec<String>,
    ) -> Result<(Evidence, usize), MatchError> {
        let by_id = self.with_id(score, &by_name);
        let label = |at: usize| printable(&self.entries[at].label);
        let agreed: Vec<usize> = by_id.iter().copied().filter(|at| by_name.contains(at)).collect();
        match (&agreed[..], &by_id[..], &by_name[..]) {
            (&[at], ..) => Ok((Evidence::Id, at)),
            (_, &[at], []) => {
                if !self.entries[at].name.is_empty() {
                    notes.push(format!("matched {} to {} by the id alone", who(score), label(at)));
                }
                Ok((Evidence::Id, at))
            }
            (_, &[at], _) => Err(MatchError::OtherName { row: label(at) }),
            (_, [_, _, ..], _) => Err(MatchError::SharedId),
            (.., []) => Err(MatchError::NoRow),
            (.., &[at]) => {
                if !score.id.is_empty() && self.ids.as_ref().is_some_and(|ids| ids.has_one(at)) {
                    return Err(MatchError::OtherId { row: label(at) });
                }
                Ok((Evidence::Name, at))
            }
            _ => Err(MatchError::SharedName),
        }
    }

    /// Finds the rows of a score that is named `<group>` or `<group> - <submitter>`.
    fn members(
        &self,
        score: &StudentScore,
        notes: &mut Vec<String>,
    ) -> Result<Option<Vec<usize>>, MatchError> {
        let split = score.name.rsplit_once(BEFORE_SUBMITTER);
        let submitter = split.map_or(Vec::new(), |(_, submitter)| self.names.get(submitter));
        let mut groups = self.groups.get(&score.name);
        if groups.is_empty()
            && let Some((group, _)) = split
        {
            groups = self.groups.get(group);
        }
        if groups.is_empty() {
            let [at] = submitter[..] else { return Ok(None) };
            let label = printable(&self.entries[at].label);
            notes.push(format!("{} reaches only {label}: the sheet has no such group", who(score)));
            return Ok(Some(submitter));
        }
        groups.retain(|rows| submitter.is_empty() || submitter.iter().any(|at| rows.contains(at)));
        match groups.len() {
            0 => Err(MatchError::SubmitterOutsideGroup),
            1 => Ok(groups.pop_first()),
            _ => Err(MatchError::SharedGroupName),
        }
    }
}

/// Finds the kind of id that the download has. One student's SIS id can be another's Canvas id, so
/// the kind is settled for the whole class: it is the one that most often agrees with the names.
fn kind_of_the_download<'a>(
    entries: &'a [StudentRow],
    names: &NameIndex,
    scores: &[StudentScore],
) -> Option<IdIndex<'a>> {
    let identified = scores.iter().filter(|score| !score.id.is_empty() && !score.is_typed);
    let named = Vec::from_iter(identified.map(|score| (score, names.get(&score.name))));
    let mut kinds = Vec::new();
    for ids in kinds_of_id(entries) {
        let mut fit = Fit::default();
        let mut is_contradicted = false;
        for (score, by_name) in &named {
            let by_id = ids.get(&score.id, by_name);
            let agrees = by_id.iter().any(|at| by_name.contains(at));
            fit.confirmed += usize::from(agrees);
            fit.found += usize::from(!by_id.is_empty());
            is_contradicted |= !agrees && !by_name.is_empty();
        }
        // With no name to confirm them, a few ids may be found by chance.
        let is_mostly_found = fit.found > 0 && fit.found * 2 >= named.len();
        if fit.confirmed > 0 || (is_mostly_found && !is_contradicted) {
            kinds.push((fit, ids));
        }
    }
    kinds.sort_by_key(|(fit, _)| std::cmp::Reverse(*fit));
    let is_tied =
        matches!(&kinds[..], [(best, _), (next, _), ..] if best == next && best.confirmed == 0);
    kinds.into_iter().next().filter(|_| !is_tied).map(|(_, ids)| ids)
}

fn kinds_of_id(entries: &[StudentRow]) -> impl Iterator<Item = IdIndex<'_>> {
    (0..entries.first().map_or(0, |entry| entry.ids.len())).map(|kind| IdIndex::new(entries, kind))
}

fn who(score: &StudentScore) -> String {
    let name = printable(&score.name);
    if score.id.is_empty() { name } else { format!("{name} (id {})", printable(&score.id)) }
}

/// Gives the score for each of the layout's students, in their order.
pub fn assign<'a>(
    layout: &Layout,
    scores: &'a [StudentScore],
    notes: &mut Vec<String>,
) -> Vec<Option<&'a StudentScore>> {
    let matcher = Matcher::new(&layout.entries, scores);
    let unplaced = |score: &StudentScore, reason: MatchError| {
        format!("{} was not entered: {reason}", who(score))
    };
    let mut claims = vec![Vec::new(); layout.entries.len()];
    for score in scores {
        match matcher.claims(score, notes) {
            Ok(made) => made.into_iter().for_each(|claim| claims[claim.row].push(claim)),
            Err(reason) => notes.push(unplaced(score, reason)),
        }
    }
    let settle = |mut claims: Vec<Claim<'a>>| {
        // That is how staff give one member another score than the group's.
        if claims.iter().any(|claim| claim.score.is_typed) {
            claims.retain(|claim| !claim.is_of_group);
        }
        claims.sort_by_key(|claim| claim.by);
        let winner = match claims[..] {
            [] => None,
            [first, second, ..] if first.by == second.by => None,
            [first, ..] => Some(first.score),
        };
        let losers = claims.iter().skip(usize::from(winner.is_some()));
        notes.extend(losers.map(|claim| unplaced(claim.score, MatchError::RowTaken)));
        winner
    };
    claims.into_iter().map(settle).collect()
}
