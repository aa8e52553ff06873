//! Each pattern is named where it holds, and not where it nearly does.

use std::convert::Infallible;

use vklab_comparison::Comparison;
use vklab_device::{Number, POISON, Scalar};
use vklab_lab::{Output, Tolerance};
use vklab_results::{Axis, Pattern, TileEdge};

const FLOATS: Output =
    Output { scalar: Scalar::F32, tolerance: Tolerance { absolute: 1e-4, relative: 0.0 } };
const WORDS: Output =
    Output { scalar: Scalar::U32, tolerance: Tolerance { absolute: 0.0, relative: 0.0 } };
const UNWRITTEN: f64 = f64::NAN;

/// Gives a word that looks random.
fn word(index: usize) -> u32 {
    let hash = blake3::hash(&index.to_le_bytes());
    u32::from_le_bytes([0, 1, 2, 3].map(|at| hash.as_bytes()[at]))
}

/// Gives a number from 1 to 2 that looks random.
fn noise(index: usize) -> f64 {
    1.0 + f64::from(word(index) >> 12) / f64::from(1 << 20)
}

/// Gives the patterns of an output in workgroups of 8 by 8, and how often it was read again.
fn examine(
    output: Output,
    shape: &[usize],
    right: impl Fn(usize) -> f64,
    got: impl Fn(usize) -> f64,
) -> (Vec<Pattern>, usize) {
    let bytes = |value: &dyn Fn(usize) -> f64| {
        let bits = (0..shape.iter().product()).map(value).map(|value| match value.is_nan() {
            true => POISON,
            false => output.scalar.bits(Number::Float(value)) as u32,
        });
        Vec::from_iter(bits.flat_map(u32::to_le_bytes))
    };
    let right = bytes(&right);
    let got = bytes(&got);
    let columns = shape.get(1).map_or(0, |&columns| columns as u64);
    let mut comparison = Comparison::new("c", output, &right, columns);
    got.chunks(28).for_each(|piece| comparison.add(piece));
    let mut reads = 0;
    let Ok(check) = comparison.finish(&[[8, 8, 1]], |take| {
        reads += 1;
        got.chunks(28).for_each(take);
        Ok::<_, Infallible>(())
    });
    (check.patterns, reads)
}

fn patterns(shape: &[usize], got: impl Fn(usize) -> f64) -> Vec<Pattern> {
    examine(FLOATS, shape, noise, got).0
}

/// Asserts a pattern, which survives an error within the tolerance, and not one wrong element more.
#[track_caller]
fn holds_exactly(shape: &[usize], pattern: Pattern, got: impl Fn(usize) -> f64) {
    assert_eq!(patterns(shape, &got), std::slice::from_ref(&pattern));
    let jitter = |i| got(i) + if i % 2 == 0 { 1e-5 } else { -1e-5 };
    assert_eq!(patterns(shape, jitter), [pattern]);
    let late = shape.iter().product::<usize>() * 4 / 5 + 5;
    assert_eq!(patterns(shape, |i| got(i) + if i == late { 0.01 } else { 0.0 }), []);
}

fn edge(axis: Axis, first: u64, sizes: &[u64]) -> TileEdge {
    TileEdge { axis, first, sizes: sizes.into(), is_workgroup: sizes == [8] }
}

#[test]
fn values_in_other_places() {
    holds_exactly(&[20, 20], Pattern::Transposed, |i| noise(i % 20 * 20 + i / 20));
    holds_exactly(&[10, 30], Pattern::Transposed, |i| noise(i % 10 * 30 + i / 10));
    holds_exactly(&[300], Pattern::Reversed, |i| noise(299 - i));
    let shifted = |by: &[i64]| Pattern::Shifted { by: by.into() };
    holds_exactly(&[300], shifted(&[-1]), |i| if i < 299 { noise(i + 1) } else { 0.0 });
    holds_exactly(&[300], shifted(&[70]), |i| i.checked_sub(70).map_or(UNWRITTEN, noise));
    holds_exactly(&[20, 20], shifted(&[-2, 0]), |i| noise(i + 40));
    holds_exactly(&[20, 20], shifted(&[0, -1]), |i| noise(i + 1));
    holds_exactly(&[20, 20], shifted(&[1, -1]), |i| i.checked_sub(19).map_or(0.0, noise));
    assert_eq!(patterns(&[300], |i| noise(i + 200)), [], "too little is left to tell");
}

#[test]
fn other_values_in_their_places() {
    for factor in [2.0, -1.0, 1.0 / 3.0, 0.5, 35.0, 1.25] {
        holds_exactly(&[300], Pattern::Factor { factor }, |i| factor * noise(i));
    }
    holds_exactly(&[300], Pattern::Offset { offset: -0.5 }, |i| noise(i) - 0.5);
    let factor = 1.0 / 1000.0;
    assert_eq!(patterns(&[300], |i| factor * noise(i)), [Pattern::Factor { factor }]);
    assert_eq!(patterns(&[300], |i| 1e-9 * noise(i + 999)), [], "small is not yet a factor");
}

#[test]
fn integers_wrap_and_are_cut() {
    let of =
        |got: fn(u32) -> u32| examine(WORDS, &[99], |i| word(i).into(), |i| got(word(i)).into()).0;
    assert_eq!(of(|right| right.wrapping_mul(3)), [Pattern::Factor { factor: 3.0 }]);
    assert_eq!(of(|right| right / 3), [Pattern::Factor { factor: 1.0 / 3.0 }]);
    assert_eq!(of(|right| right.wrapping_sub(1)), [Pattern::Offset { offset: -1.0 }]);
    assert_eq!(of(|right| right ^ 1), []);
}

#[test]
fn the_last_partial_tile() {
    let wrong_in = |shape: &[usize], is_wrong: fn(usize) -> bool| {
        patterns(shape, |i| if is_wrong(i) { 2.0 + noise(i + 9999) } else { noise(i) })
    };
    let tile =
        |edges: &[TileEdge], is_corner| [Pattern::LastTile { edges: edges.into(), is_corner }];
    let rows = edge(Axis::Row, 16, &[8]);
    let columns = edge(Axis::Column, 16, &[8]);
    let both = [rows.clone(), columns.clone()];
    assert_eq!(wrong_in(&[20, 20], |i| i / 20 >= 16), tile(&[rows], false));
    assert_eq!(wrong_in(&[20, 20], |i| i % 20 >= 16), tile(&[columns], false));
    assert_eq!(wrong_in(&[20, 20], |i| i / 20 >= 16 || i % 20 >= 16), tile(&both, false));
    assert_eq!(wrong_in(&[20, 20], |i| i / 20 >= 16 && i % 20 >= 16), tile(&both, true));
    assert_eq!(
        wrong_in(&[300], |i| i >= 256),
        tile(&[edge(Axis::Element, 256, &[64, 128, 256])], false)
    );

    assert_eq!(wrong_in(&[20, 20], |i| i / 20 >= 16 || i == 47), []);
    assert_eq!(wrong_in(&[300], |i| i == 256 || i == 290), []);
    assert_eq!(wrong_in(&[300], |i| i == 299), []);
    let first = |shape: &[u64], is_one_workgroup| {
        [Pattern::FirstRight { shape: shape.into(), is_one_workgroup }]
    };
    assert_eq!(wrong_in(&[24, 24], |i| i / 24 >= 8 || i % 24 >= 8), first(&[8, 8], true));
    assert_eq!(wrong_in(&[512], |i| i >= 256), first(&[256], false), "that tile is whole");
    assert_eq!(wrong_in(&[300], |i| i >= 64), first(&[64], true));
    assert_eq!(wrong_in(&[300], |i| i >= 64 && i != 200), []);
}

#[test]
fn never_written_or_all_alike() {
    assert_eq!(patterns(&[300], |_| UNWRITTEN), [Pattern::NeverWritten]);
    let odd = |value: f64| patterns(&[300], |i| if i % 2 == 1 { value } else { noise(i) });
    assert_eq!(odd(UNWRITTEN), [Pattern::NeverWritten]);
    assert_eq!(odd(0.0), [Pattern::SameValue { value: "0.0".into() }]);
    assert_eq!(patterns(&[300], |i| if i == 7 { 0.0 } else { UNWRITTEN }), []);
    let tail = Pattern::LastTile { edges: vec![edge(Axis::Element, 296, &[8])], is_corner: false };
    assert_eq!(
        patterns(&[300], |i| if i < 296 { noise(i) } else { UNWRITTEN }),
        [tail, Pattern::NeverWritten]
    );
}

#[test]
fn a_tiny_or_constant_output_has_no_relation() {
    assert_eq!(patterns(&[1], |i| 2.0 * noise(i)), []);
    assert_eq!(patterns(&[3], |i| noise(2 - i)), []);
    assert_eq!(patterns(&[2, 2], |i| noise(i % 2 * 2 + i / 2)), []);
    let same = [Pattern::SameValue { value: "6.0".into() }];
    assert_eq!(examine(FLOATS, &[300], |_| 3.0, |_| 6.0).0, same);
    let spike = |at| move |i| if i == at { 1.0 } else { 0.0 };
    assert_eq!(examine(FLOATS, &[300], spike(5), spike(9)).0, []);
}

#[test]
fn only_a_likely_pattern_costs_a_second_read() {
    assert_eq!(examine(FLOATS, &[20, 20], noise, noise), (Vec::new(), 0));
    assert_eq!(examine(FLOATS, &[20, 20], noise, |i| noise(i + 9999)), (Vec::new(), 0));
    assert_eq!(examine(FLOATS, &[20, 20], noise, |i| 2.0 * noise(i)).1, 1);
}
