//! A set of a buffer's elements in few words, such as `b[0..35][5]`.

use indexmap::IndexMap;
use vklab_results::IndexSet;

/// A set whose exact form is longer than this is given by its size and its bounds.
const LONGEST_FORM: usize = 100;

/// Names one element by its index along each dimension of the shape.
pub fn element(name: &str, shape: &[u64], index: u64) -> String {
    elements(name, shape, &IndexSet::from(vec![index]))
}

/// Names a set of elements. A range leaves out its end, so `0..35` has 35 indexes.
pub fn elements(name: &str, shape: &[u64], set: &IndexSet) -> String {
    let blocks = blocks(shape.get(1..).unwrap_or(&[]), set.indexes());
    let show = |block: &Block| {
        name.to_owned() + &String::from_iter(block.iter().map(|it| format!("[{}]", list(it))))
    };
    let exact = Vec::from_iter(blocks.iter().map(show)).join(", ");
    if exact.len() <= LONGEST_FORM + name.len() {
        return exact;
    }
    let bounds = |dimension: usize| {
        let indexes = blocks.iter().flat_map(|block| &block[dimension]);
        let (first, last) =
            indexes.fold((u64::MAX, 0), |(first, last), &it| (first.min(it), last.max(it)));
        format!("[{}]", range(first, last))
    };
    let bounds = String::from_iter((0..blocks[0].len()).map(bounds));
    format!("{} elements within {name}{bounds}", set.indexes().len())
}

/// All combinations of some indexes along each dimension.
type Block = Vec<Vec<u64>>;

/// Divides a set into blocks. `inner` has all dimensions but the first. Rows with the same
/// elements share their blocks.
fn blocks(inner: &[u64], indexes: &[u64]) -> Vec<Block> {
    let row_length = inner.iter().fold(1, |all: u64, &length| all.saturating_mul(length));
    if inner.is_empty() || row_length == 0 {
        return vec![vec![indexes.into()]];
    }
    let mut rows_by_elements = IndexMap::<Vec<u64>, Vec<u64>>::new();
    for row in indexes.chunk_by(|a, b| a / row_length == b / row_length) {
        let within = row.iter().map(|index| index % row_length).collect();
        rows_by_elements.entry(within).or_default().push(row[0] / row_length);
    }
    let of_rows = |(within, rows): (Vec<u64>, Vec<u64>)| {
        let blocks = blocks(&inner[1..], &within).into_iter();
        blocks.map(move |block| [vec![rows.clone()], block].concat())
    };
    rows_by_elements.into_iter().flat_map(of_rows).collect()
}

/// Lists ascending indexes. Four or more ranges of one length at even distances are shown by the
/// first two and the last, as in `0..4, 64..68, ..., 960..964`.
fn list(indexes: &[u64]) -> String {
    let ranges = Vec::from_iter(indexes.chunk_by(|a, b| b - a == 1));
    let mut rest = &ranges[..];
    let range = |indexes: &[u64]| range(indexes[0], indexes[indexes.len() - 1]);
    let mut parts = Vec::new();
    while let [first, others @ ..] = rest {
        let step = others.first().map(|second| second[0] - first[0]);
        let goes_on = |pair: &&[&[u64]]| {
            pair[1].len() == first.len() && Some(pair[1][0] - pair[0][0]) == step
        };
        let count = Some(1 + rest.windows(2).take_while(goes_on).count()).filter(|&it| it >= 4);
        parts.push(match count {
            Some(count) => {
                format!("{}, {}, ..., {}", range(first), range(rest[1]), range(rest[count - 1]))
            }
            None => range(first),
        });
        rest = &rest[count.unwrap_or(1)..];
    }
    parts.join(", ")
}

fn range(first: u64, last: u64) -> String {
    match last - first {
        0 => first.to_string(),
        1 => format!("{first}, {last}"),
        _ => format!("{first}..{}", u128::from(last) + 1),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(shape: &[u64], indexes: impl IntoIterator<Item = u64>) -> String {
        elements("a", shape, &IndexSet::from_iter(indexes))
    }

    #[test]
    fn rows_columns_and_tiles_have_a_short_form() {
        assert_eq!(shown(&[35, 35], 105..140), "a[3][0..35]");
        assert_eq!(shown(&[35, 35], (5..35 * 35).step_by(35)), "a[0..35][5]");
        assert_eq!(shown(&[8, 8], [9, 10, 11, 17, 18, 19]), "a[1, 2][1..4]");
        assert_eq!(shown(&[8, 8], [1, 8, 9, 10, 17]), "a[0, 2][1], a[1][0..3]");
        assert_eq!(shown(&[2, 3, 4], [1, 5, 13, 17]), "a[0, 1][0, 1][1]");
        assert_eq!(element("c", &[4, 6], 23), "c[3][5]");
    }

    #[test]
    fn even_steps_are_shown_by_the_first_two_and_the_last() {
        assert_eq!(shown(&[999], (3..999).step_by(64)), "a[3, 67, ..., 963]");
        assert_eq!(shown(&[999], [3, 67, 131]), "a[3, 67, 131]");
        let quads = (0..256).filter(|index| index % 64 < 4).chain([300]);
        assert_eq!(shown(&[999], quads), "a[0..4, 64..68, ..., 192..196, 300]");
    }

    #[test]
    fn a_set_with_no_short_form_is_counted_and_bounded() {
        let squares = (2..40).map(|index| index * index);
        assert_eq!(shown(&[1600], squares), "38 elements within a[4..1522]");
        let diagonal = (3..20).map(|index| index * 21);
        assert_eq!(shown(&[20, 20], diagonal), "17 elements within a[3..20][3..20]");
    }
}
