//! How the inputs of a wrong element differ from those that the solution uses, in words.

use std::borrow::Borrow;

use vklab_report::{element, elements, plural};
use vklab_results::{Explanation, IndexSet, Inputs};

/// At most so many inputs that differ get a line each.
const MOST_INPUTS: usize = 3;
/// A set whose text is longer is given by its size, where its differences are shown.
const LONGEST_SET: usize = 60;
/// Indexes with more different gaps between them look picked by their data, and not by a formula.
const MOST_REGULAR_GAPS: usize = 8;

pub(super) struct Difference<'a> {
    pub explanation: &'a Explanation,
    pub should_use: &'a Inputs,
    /// The solution makes this one element of the inputs that the submission has used.
    pub right_for: Option<u64>,
    /// These are the defaults of the parameters that the submission has tuned. The solution ran with those.
    pub defaults: Vec<String>,
}

/// One input, as the submission and the solution use it.
struct Use<'a> {
    name: &'a str,
    shape: &'a [u64],
    used: &'a [u64],
    wanted: &'a [u64],
}

fn without(indexes: &[u64], others: &[u64]) -> Vec<u64> {
    indexes.iter().copied().filter(|index| others.binary_search(index).is_err()).collect()
}

impl Use<'_> {
    fn show(&self, indexes: &[u64]) -> String {
        elements(self.name, self.shape, &IndexSet::from(indexes.to_vec()))
    }

    /// Says how the two differ, unless they have so little in common that the sets themselves tell more.
    fn detail(&self) -> Option<String> {
        let missing = without(self.wanted, self.used);
        let extra = without(self.used, self.wanted);
        let common = self.wanted.len() - missing.len();
        match (missing.is_empty(), extra.is_empty()) {
            _ if self.wanted.is_empty() => None,
            _ if self.used.is_empty() => Some(format!("it uses nothing of {}", self.name)),
            (false, true) if missing.len() > 2 * common => {
                Some(format!("it uses only {common} of them"))
            }
            (false, true) => Some(format!("it lacks {}", self.show(&missing))),
            (true, false) => Some(format!("it also uses {}", self.show(&extra))),
            _ if 2 * common < self.wanted.len() => self.shift(),
            _ => Some(format!(
                "it lacks {}, and uses {} instead",
                self.show(&missing),
                self.show(&extra)
            )),
        }
    }

    fn wanted(&self, has_detail: bool) -> String {
        match self.show(self.wanted) {
            _ if self.wanted.is_empty() => format!("nothing of {}", self.name),
            set if has_detail && set.len() > LONGEST_SET => {
                format!("{} of {}", plural(self.wanted.len(), "element"), self.name)
            }
            set => set,
        }
    }

    /// Says how far off the indexes are, if there are several and all are off by the same.
    fn shift(&self) -> Option<String> {
        let distance = |(used, wanted): (&u64, &u64)| i128::from(*used) - i128::from(*wanted);
        let mut distances = self.used.iter().zip(self.wanted).map(distance);
        let first = distances.next()?;
        let is_shift = self.used.len() == self.wanted.len()
            && self.used.len() > 1
            && distances.all(|distance| distance == first);
        let size = first.unsigned_abs() as u64;
        let side = if first > 0 { "high" } else { "low" };
        is_shift.then(|| match *self.shape {
            [_, columns] if size.is_multiple_of(columns) => {
                format!("its row is {} too {side}", size / columns)
            }
            _ => format!("its index is {size} too {side}"),
        })
    }

    /// Says whether one side may have kept only the winners of comparisons, where the other has
    /// passed all to a function such as `min`. Both can be right.
    fn may_be_picked_by_data(&self) -> bool {
        let [fewer, more] = match self.used.len() < self.wanted.len() {
            true => [self.used, self.wanted],
            false => [self.wanted, self.used],
        };
        let gaps = |indexes: &[u64]| {
            IndexSet::from_iter(indexes.windows(2).map(|pair| pair[1] - pair[0])).indexes().len()
        };
        // A loop that keeps only its first or its last element has a plain mistake.
        let is_one_within = match (fewer, more) {
            ([only], [_, within @ .., _]) => {
                within.len() > MOST_REGULAR_GAPS && within.contains(only)
            }
            _ => false,
        };
        (is_one_within || gaps(fewer) > MOST_REGULAR_GAPS)
            && gaps(more) <= MOST_REGULAR_GAPS
            && without(fewer, more).is_empty()
    }
}

impl Difference<'_> {
    fn uses(&self) -> Vec<Use<'_>> {
        let Explanation { inputs, shapes, .. } = self.explanation;
        let names = indexmap::IndexSet::<_>::from_iter(self.should_use.keys().chain(inputs.keys()));
        let uses = names.into_iter().map(|name| Use {
            name,
            shape: shapes.get(name).map_or(&[], Vec::as_slice),
            used: inputs.get(name).map_or(&[], IndexSet::indexes),
            wanted: self.should_use.get(name).map_or(&[], IndexSet::indexes),
        });
        uses.collect()
    }

    pub fn text(&self) -> String {
        let Explanation { output, shapes, .. } = self.explanation;
        let (right, wrong): (Vec<_>, Vec<_>) =
            self.uses().into_iter().partition(|it| it.used == it.wanted);
        let mut lines = self.should_use(&wrong);
        if wrong.is_empty() {
            lines.push("those are the right elements, so the mistake is in the arithmetic, in their order or in how often each is used".into());
        } else if !self.defaults.is_empty() {
            lines[0].insert_str(0, &format!("with the default {}, ", list(&self.defaults)));
        }
        // What an output starts with is seldom the point.
        let right = Vec::from_iter(right.iter().map(|it| it.name).filter(|name| name != output));
        if !wrong.is_empty() && !right.is_empty() {
            lines.push(format!("its elements of {} are the right ones", list(&right)));
        }
        if let Some(other) = self.right_for.filter(|_| !wrong.is_empty()) {
            let other = element(output, shapes.get(output).map_or(&[], Vec::as_slice), other);
            lines.push(format!("the elements that it used are the right ones for {other}"));
        }
        if !wrong.is_empty() && wrong.iter().all(Use::may_be_picked_by_data) {
            lines.push("if values are picked by comparing them, as for a minimum, this can differ with no mistake: only the winner counts as used".into());
        }
        lines.join("\n")
    }

    /// Gives a line for each input that differs, or one for all if their sets tell enough.
    fn should_use(&self, wrong: &[Use]) -> Vec<String> {
        let (shown, others) = wrong.split_at(wrong.len().min(MOST_INPUTS));
        let details = Vec::from_iter(shown.iter().map(Use::detail));
        let mut lines = Vec::new();
        if shown.len() > 1 && (self.right_for.is_some() || details.iter().all(Option::is_none)) {
            let sets = Vec::from_iter(shown.iter().map(|it| it.wanted(false)));
            lines.push(format!("it should use {}", sets.join(" and ")));
        } else {
            lines.extend(shown.iter().zip(details).map(|(it, detail)| match detail {
                Some(detail) => format!("it should use {}: {detail}", it.wanted(true)),
                None => format!("it should use {}", it.wanted(false)),
            }));
        }
        let others = Vec::from_iter(others.iter().map(|it| it.name));
        lines.extend(
            (!others.is_empty()).then(|| format!("its elements of {} differ too", list(&others))),
        );
        lines
    }
}

fn list(words: &[impl Borrow<str>]) -> String {
    match words {
        [others @ .., last] if !others.is_empty() => {
            format!("{} and {}", others.join(", "), last.borrow())
        }
        _ => words.concat(),
    }
}
