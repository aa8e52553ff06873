//! Looking up a sheet's students by name, id or group. Each lookup gives their indices.

use std::collections::{BTreeMap, BTreeSet};

use crate::layout::StudentRow;
use crate::spelling::{name_forms, squash, words};

/// The indices of students, by a form of their name or id.
#[derive(Default)]
struct Index(BTreeMap<String, BTreeSet<usize>>);

impl Index {
    fn new<F: IntoIterator<Item = String>>(
        entries: &[StudentRow],
        forms: impl Fn(&StudentRow) -> F,
    ) -> Self {
        let mut index = Self::default();
        for (at, entry) in entries.iter().enumerate() {
            for form in forms(entry).into_iter().filter(|form| !form.is_empty()) {
                index.0.entry(form).or_default().insert(at);
            }
        }
        index
    }

    fn get(&self, form: &str) -> Vec<usize> {
        self.0.get(form).into_iter().flatten().copied().collect()
    }
}

/// An index that finds a gradebook's students by name, login or email address.
pub struct NameIndex {
    names: Index,
    aliases: Index,
    squashed_aliases: Index,
    prefixes: Index,
}

impl NameIndex {
    pub fn new(entries: &[StudentRow]) -> Self {
        let aliases = |entry: &StudentRow, form: fn(&str) -> String| {
            let logins = entry.aliases.iter().filter_map(|alias| Some(alias.split_once('@')?.0));
            Vec::from_iter(entry.aliases.iter().map(String::as_str).chain(logins).map(form))
        };
        Self {
            names: Index::new(entries, |entry| name_forms(&entry.name)),
            aliases: Index::new(entries, |entry| aliases(entry, str::to_lowercase)),
            squashed_aliases: Index::new(entries, |entry| aliases(entry, squash)),
            prefixes: Index::new(entries, |entry| entry.prefixes.clone()),
        }
    }

    pub fn get(&self, name: &str) -> Vec<usize> {
        let found = self.by_whole_name(name);
        if !found.is_empty() {
            return found;
        }
        // A login before the name counts unless the name is someone else's.
        let after_login = |(at, _): (usize, &str)| {
            let named = self.names.get(&squash(&name[at..]));
            let rows = self.prefixes.get(&name[..at]).into_iter();
            rows.filter(move |row| named.is_empty() || named.contains(row))
        };
        name.match_indices([' ', '_']).flat_map(after_login).collect()
    }

    fn by_whole_name(&self, name: &str) -> Vec<usize> {
        let mut found = self.aliases.get(&name.to_lowercase());
        // Punctuation is all that tells `1.1` from `11`.
        if found.is_empty() && name.contains(char::is_alphabetic) {
            found = self.squashed_aliases.get(&squash(name));
        }
        found.extend(self.names.get(&squash(name)));
        BTreeSet::from_iter(found).into_iter().collect()
    }
}

/// An index that finds a gradebook's students by one kind of id, such as the SIS id, which the
/// university's student information system assigns.
pub struct IdIndex<'a> {
    entries: &'a [StudentRow],
    kind: usize,
    as_text: Index,
}

impl<'a> IdIndex<'a> {
    pub fn new(entries: &'a [StudentRow], kind: usize) -> Self {
        Self { entries, kind, as_text: Index::new(entries, |entry| [as_text(&entry.ids[kind])]) }
    }

    /// An id is text, so `007` is not `7`. Only in the rows that have the student's name, `by_name`,
    /// may a spreadsheet have made a number of it.
    pub fn get(&self, id: &str, by_name: &[usize]) -> Vec<usize> {
        let exact = self.as_text.get(&as_text(id));
        if exact.iter().any(|at| by_name.contains(at)) {
            return exact;
        }
        let is_same_number = |at: &usize| {
            as_number(id).is_some_and(|id| as_number(&self.entries[*at].ids[self.kind]) == Some(id))
        };
        let rewritten = Vec::from_iter(by_name.iter().copied().filter(is_same_number));
        if rewritten.is_empty() { exact } else { rewritten }
    }

    /// Says whether a row has an id. One that a spreadsheet shortened to `1.2E+11` is lost.
    pub fn has_one(&self, at: usize) -> bool {
        let id = as_text(&self.entries[at].ids[self.kind]);
        !id.is_empty() && !id.contains("e+")
    }
}

/// Gives an id without the `="..."` or the apostrophe that keeps a cell from becoming a number.
fn as_text(id: &str) -> String {
    id.trim().trim_start_matches(['=', '\'']).trim_matches('"').to_lowercase()
}

/// Gives an id that is a number, without the zeros that a spreadsheet drops in front, and drops or
/// adds in the decimals.
fn as_number(id: &str) -> Option<String> {
    let id = as_text(id);
    let (whole, decimals) = id.split_once(['.', ',']).unwrap_or((&id, ""));
    let is_number = !whole.is_empty()
        && whole.bytes().chain(decimals.bytes()).all(|byte| byte.is_ascii_digit());
    is_number
        .then(|| format!("{}.{}", whole.trim_start_matches('0'), decimals.trim_end_matches('0')))
}

/// An index that finds a gradebook's students by the name of their group.
pub struct GroupIndex<'a> {
    entries: &'a [StudentRow],
    /// There is one index for each column that names groups.
    columns: Vec<Index>,
}

impl<'a> GroupIndex<'a> {
    pub fn new(entries: &'a [StudentRow]) -> Self {
        let count = entries.first().map_or(0, |entry| entry.groups.len());
        let index = |column: usize| Index::new(entries, |entry| [squash(&entry.groups[column])]);
        Self { entries, columns: (0..count).map(index).collect() }
    }

    /// Gives the members of each group that has this name. `Team 1.1` is not `Team 11`, but a name
    /// that has lost its spaces and punctuation in the download could be either.
    pub fn get(&self, name: &str) -> BTreeSet<Vec<usize>> {
        let sought = words(name);
        let mut groups: BTreeMap<(usize, Vec<String>), Vec<usize>> = BTreeMap::new();
        for (column, index) in self.columns.iter().enumerate() {
            for at in index.get(&sought.concat()) {
                let theirs = words(&self.entries[at].groups[column]);
                if theirs == sought || sought.len() == 1 {
                    groups.entry((column, theirs)).or_default().push(at);
                }
            }
        }
        groups.into_values().collect()
    }
}
