//! A set of a buffer's elements in few words, such as `b[0..35][5]`.

use indexmap::IndexMap;
use vklab_results::IndexSet;

/// One pair of brackets lists at most so many runs of indexes.
const MOST_RUNS: usize = 5;
/// A set is shown as at most so many blocks, each of which has the buffer's name.
const MOST_BLOCKS: usize = 4;

/// Names one element by its index along each dimension of the shape.
pub fn element(name: &str, shape: &[u64], index: u64) -> String {
    elements(name, shape, &IndexSet::from(vec![index]))
}

/// Names a set of elements. A range leaves out its end, so `0..35` has 35 indexes. A set that has
/// no short form is cut, and then ends with its size.
pub fn elements(name: &str, shape: &[u64], set: &IndexSet) -> String {
    let mut is_cut = false;
    let blocks = blocks(shape.get(1..).unwrap_or(&[]), set.indexes());
    let mut show = |block: &Block| {
        let brackets = block.iter().map(|indexes| format!("[{}]", list(indexes, &mut is_cut)));
        name.to_owned() + &String::from_iter(brackets)
    };
    let mut parts = Vec::from_iter(blocks.iter().take(MOST_BLOCKS).map(&mut show));
    if blocks.len() > MOST_BLOCKS {
        parts.push("more".into());
        is_cut = true;
    }
    let text = parts.join(", ");
    if is_cut { format!("{text} ({} elements)", set.indexes().len()) } else { text }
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
fn list(indexes: &[u64], is_cut: &mut bool) -> String {
    let ranges = Vec::from_iter(indexes.chunk_by(|a, b| b - a == 1));
    let mut rest = &ranges[..];
    let mut parts = Vec::new();
    while let [first, others @ ..] = rest {
        if parts.len() == MOST_RUNS {
            *is_cut = true;
            parts.push("more".into());
            break;
        }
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

fn range(indexes: &[u64]) -> String {
    match *indexes {
        [first, second] => format!("{first}, {second}"),
        [first, .., last] => format!("{first}..{}", u128::from(last) + 1),
        _ => indexes[0].to_string(),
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
    fn a_set_with_no_short_form_is_cut_and_counted() {
        let squares = || (2..30).map(|index| index * index);
        assert_eq!(shown(&[900], squares()), "a[4, 9, 16, 25, 36, more] (28 elements)");
        let diagonal = (0..9).map(|index| index * 10);
        assert_eq!(
            shown(&[9, 9], diagonal),
            "a[0][0], a[1][1], a[2][2], a[3][3], more (9 elements)"
        );
    }
}
