//! Grouping items, in the order in which they first appear.

use std::hash::Hash;

use indexmap::{IndexMap, IndexSet};
use vklab_results::{Case, Run};

/// Gives each distinct item once.
pub(crate) fn distinct<T: Eq + Hash>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    IndexSet::<T>::from_iter(items).into_iter().collect()
}

/// Gives the items that have each key. No group is empty.
pub(crate) fn grouped<T, K: Eq + Hash>(
    items: impl IntoIterator<Item = T>,
    key: impl Fn(&T) -> K,
) -> IndexMap<K, Vec<T>> {
    let mut groups = IndexMap::<K, Vec<T>>::new();
    items.into_iter().for_each(|item| groups.entry(key(&item)).or_default().push(item));
    groups
}

/// Gives the cases that have each key, where a case may have any number of keys. No group is empty.
pub(crate) fn cases_by<'a, K: Eq + Hash, Keys: IntoIterator<Item = K>>(
    run: &'a Run,
    keys: impl Fn(&'a Case) -> Keys,
) -> IndexMap<K, Vec<&'a Case>> {
    let mut groups = IndexMap::<K, Vec<&Case>>::new();
    for case in &run.cases {
        keys(case).into_iter().for_each(|key| groups.entry(key).or_default().push(case));
    }
    groups
}
