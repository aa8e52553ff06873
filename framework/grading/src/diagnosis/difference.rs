//! How the inputs of a wrong element differ from those that the solution uses, in words.

use vklab_report::{element, elements, plural};
use vklab_results::{Explanation, IndexSet, Inputs};

/// At most so many inputs that differ get a line each.
const MOST_INPUTS: usize = 3;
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

    fn sentence(&self) -> String {
        if self.wanted.is_empty() {
            return format!("it should use nothing of {}", self.name);
        }
        let missing = without(self.wanted, self.used);
        let extra = without(self.used, self.wanted);
        let common = self.wanted.len() - missing.len();
        let how = match (missing.is_empty(), extra.is_empty()) {
            _ if self.used.is_empty() => format!(", and uses nothing of {}", self.name),
            (false, true) => format!(": it lacks {}", self.show(&missing)),
            (true, false) => format!(", and not also {}", self.show(&extra)),
            // Where the sets have little in common, they tell more than their differences do.
            _ if 2 * common < self.wanted.len() => self.shift().unwrap_or_default(),
            _ => {
                format!(": it lacks {}, and has {} instead", self.show(&missing), self.show(&extra))
            }
        };
        format!("it should use {}{how}", self.show(self.wanted))
    }

    /// Says how far off the indexes are, if there are several and all are off by the same.
    fn shift(&self) -> Option<String> {
        let distance = |(used, wanted): (&u64, &u64)| i128::from(*used) - i128::from(*wanted);
        let mut distances = self.used.iter().zip(self.wanted).map(distance);
        let first = distances.next()?;
        let is_shift = self.used.len() == self.wanted.len()
            && self.used.len() > 1
            && distances.all(|distance| distance == first);
        let size = first.unsigned_abs() as usize;
        let far = match *self.shape {
            [_, columns] if size.is_multiple_of(columns as usize) => {
                plural(size / columns as usize, "row")
            }
            _ => plural(size, "element"),
        };
        is_shift.then(|| format!(", and is {far} too {}", if first > 0 { "far" } else { "early" }))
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
        let is_scattered = gaps(fewer) > MOST_REGULAR_GAPS && gaps(more) <= MOST_REGULAR_GAPS;
        (fewer.len() == 1 || is_scattered) && without(fewer, more).is_empty()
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
        let condition = match self.defaults.is_empty() {
            true => String::new(),
            false => format!("with the default {}, ", self.defaults.join(" and ")),
        };
        let (right, wrong): (Vec<_>, Vec<_>) =
            self.uses().into_iter().partition(|it| it.used == it.wanted);
        if wrong.is_empty() {
            return format!(
                "{condition}those are the right elements, so look at the arithmetic: what is done with each, in which order and how often"
            );
        }
        let mut lines = Vec::from_iter(wrong.iter().take(MOST_INPUTS).map(Use::sentence));
        lines[0].insert_str(0, &condition);
        let names = |uses: &[Use]| Vec::from_iter(uses.iter().map(|it| it.name)).join(" and ");
        if wrong.len() > MOST_INPUTS {
            lines.push(format!("its elements of {} differ too", names(&wrong[MOST_INPUTS..])));
        }
        if !right.is_empty() {
            lines.push(format!("its elements of {} are the right ones", names(&right)));
        }
        let Explanation { output, shapes, .. } = self.explanation;
        if let Some(other) = self.right_for {
            let other = element(output, shapes.get(output).map_or(&[], Vec::as_slice), other);
            lines.push(format!("what it used is what {other} should use"));
        }
        if wrong.iter().all(Use::may_be_picked_by_data) {
            lines.push("a value that is only compared does not count as used, so a right minimum, maximum or choice can differ in this".into());
        }
        lines.join("\n")
    }
}
