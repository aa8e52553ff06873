//! The inputs of every element of one output, in little room.
//!
//! Neighbouring elements mostly use the same pattern of indexes, a *stencil*, a constant distance
//! further on. So each stencil is stored once, and a run of elements as its stencil and that distance.

use std::iter;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use vklab_results::{IndexSet, Inputs, MAX_LISTED_ELEMENTS};

/// For each input, this has what each element of an output uses of it.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Table(IndexMap<String, Uses>);

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Uses {
    stencils: Vec<Stencil>,
    /// A run is a stencil's number, how far each element's first index is from that of the element
    /// before, and the number of elements.
    runs: Vec<(usize, i64, usize)>,
}

/// For each index of a set, this has its distance from the one before. The first has 0.
type Stencil = Vec<u64>;

fn stencil(indexes: &[u64]) -> Stencil {
    let before = indexes.iter().take(1).chain(indexes);
    indexes.iter().zip(before).map(|(index, before)| index - before).collect()
}

fn indexes_of<'i>(inputs: &'i Inputs, name: &str) -> &'i [u64] {
    inputs.get(name).map_or(&[], IndexSet::indexes)
}

impl Uses {
    fn new<'s>(sets: impl Iterator<Item = &'s [u64]>) -> Self {
        let mut stencils = indexmap::IndexSet::new();
        let mut runs = Vec::new();
        let mut before = 0;
        for indexes in sets {
            let (number, _) = stencils.insert_full(stencil(indexes));
            let first = indexes.first().copied().unwrap_or(before);
            let step = first.wrapping_sub(before) as i64;
            match runs.last_mut() {
                Some((same, by, count)) if (*same, *by) == (number, step) => *count += 1,
                _ => runs.push((number, step, 1)),
            }
            before = first;
        }
        Self { stencils: stencils.into_iter().collect(), runs }
    }

    /// Gives each element's stencil by its number, and its first index.
    fn elements(&self) -> impl Iterator<Item = (usize, u64)> {
        let each = self
            .runs
            .iter()
            .flat_map(|&(number, step, count)| iter::repeat_n((number, step), count));
        each.take(MAX_LISTED_ELEMENTS).scan(0u64, |first, (number, step)| {
            *first = first.wrapping_add_signed(step);
            Some((number, *first))
        })
    }

    fn of(&self, element: usize) -> Option<IndexSet> {
        let (number, mut index) = self.elements().nth(element)?;
        let indexes = self.stencils.get(number)?.iter().map(|&distance| {
            index = index.checked_add(distance)?;
            Some(index)
        });
        indexes.collect()
    }

    /// Gives the elements that use exactly these indexes.
    fn users(&self, indexes: &[u64]) -> IndexSet {
        let wanted = stencil(indexes);
        let wanted = self.stencils.iter().position(|stencil| *stencil == wanted);
        let is_user = |(number, first): (usize, u64)| {
            Some(number) == wanted && indexes.first().is_none_or(|&index| index == first)
        };
        self.elements()
            .zip(0..)
            .filter(|&(it, _)| is_user(it))
            .map(|(_, element)| element)
            .collect()
    }
}

impl Table {
    pub(super) fn new(elements: &[Inputs]) -> Self {
        let names = indexmap::IndexSet::<_>::from_iter(elements.iter().flat_map(IndexMap::keys));
        let uses =
            |name: &String| Uses::new(elements.iter().map(|inputs| indexes_of(inputs, name)));
        Self(names.into_iter().map(|name| (name.clone(), uses(name))).collect())
    }

    /// Names the inputs that any element uses.
    pub fn input_names(&self) -> impl Iterator<Item = &String> {
        self.0.keys()
    }

    pub fn inputs_of(&self, element: u64) -> Option<Inputs> {
        let sets =
            self.0.iter().map(|(name, uses)| Some((name.clone(), uses.of(element as usize)?)));
        let mut inputs = sets.collect::<Option<Inputs>>()?;
        inputs.retain(|_, set| !set.indexes().is_empty());
        Some(inputs)
    }

    /// Gives the element that is made of exactly these inputs, if there is just one.
    pub fn only_user_of(&self, inputs: &Inputs) -> Option<u64> {
        if inputs.is_empty() || inputs.keys().any(|name| !self.0.contains_key(name)) {
            return None;
        }
        let users = self.0.iter().map(|(name, uses)| uses.users(indexes_of(inputs, name)));
        let of_all = users.reduce(|some, others| {
            let both =
                some.indexes().iter().filter(|it| others.indexes().binary_search(it).is_ok());
            both.copied().collect()
        })?;
        if let [only] = of_all.indexes() { Some(*only) } else { None }
    }
}
