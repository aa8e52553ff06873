//! The one pass over an output that gives its check.

use std::fmt::Write;

use twox_hash::XxHash3_128;
use vklab_device::{Number, POISON};
use vklab_lab::Output;
use vklab_results::{Check, Mismatch, Pattern};

use crate::reference::{Distance, Reference};
use crate::region::Region;
use crate::relation::Probes;

/// A check lists so many wrong elements, and its message describes the first few of them.
const LISTED: usize = 8;
const DESCRIBED: usize = 3;
/// A map of wrong cells has at most so many rows and columns.
const MAP_ROWS: u64 = 12;
const MAP_COLUMNS: u64 = 48;
/// Fewer wrong elements with one value are no pattern.
const LEAST_ALIKE: u64 = 4;

/// The comparison of one output, which takes that output piece by piece.
pub struct Comparison<'a> {
    reference: Reference<'a>,
    check: Check,
    compared_bytes: usize,
    hasher: Option<XxHash3_128>,
    first_element: Vec<u8>,
    /// Some element differs from the first.
    varies: bool,
    /// These are the least and the greatest index of a wrong element, along each dimension.
    bounds: Vec<(u64, u64)>,
    worst: Option<WorstError>,
    /// This counts the wrong cells in each block of a matrix.
    blocks: [[u64; MAP_COLUMNS as usize]; MAP_ROWS as usize],
    region: Region,
    probes: Probes,
    /// All the wrong elements so far have this value.
    same_value: Option<Number>,
}

/// The finite error that is the most times its tolerance.
struct WorstError {
    times_tolerance: f64,
    error: f64,
    position: Vec<u64>,
}

impl<'a> Comparison<'a> {
    /// `columns` is a matrix's width, or 0.
    pub fn new(name: &str, output: Output, reference: &'a [u8], columns: u64) -> Self {
        let count = (reference.len() / output.scalar.size()) as u64;
        let check = Check {
            output: name.into(),
            scalar: Some(output.scalar),
            shape: count.checked_div(columns).map_or(vec![count], |rows| vec![rows, columns]),
            reference: Some(blake3::hash(reference).to_hex()[..16].into()),
            ..Check::default()
        };
        Self {
            reference: Reference {
                output,
                bytes: reference,
                rows: count.checked_div(columns).unwrap_or(1),
                columns: if columns == 0 { count } else { columns },
                is_matrix: columns != 0,
            },
            bounds: vec![(u64::MAX, 0); check.shape.len()],
            check,
            compared_bytes: 0,
            hasher: None,
            first_element: Vec::new(),
            varies: false,
            worst: None,
            blocks: [[0; MAP_COLUMNS as usize]; MAP_ROWS as usize],
            region: Region::default(),
            probes: Probes::default(),
            same_value: None,
        }
    }

    /// Makes the check record a hash of the output itself.
    pub fn hash_output(&mut self) {
        self.hasher = Some(XxHash3_128::new());
    }

    /// Takes the next whole elements of the output.
    pub fn add(&mut self, got: &[u8]) {
        let start = self.compared_bytes;
        let size = self.reference.output.scalar.size();
        let expected = &self.reference.bytes[start..][..got.len()];
        self.compared_bytes += got.len();
        if let Some(hasher) = &mut self.hasher {
            hasher.write(got);
        }
        if start == 0 {
            self.first_element = got.iter().copied().take(size).collect();
        }
        self.varies = self.varies || got.chunks(size).any(|element| element != self.first_element);
        if expected != got {
            let pairs = expected.chunks(size).zip(got.chunks(size)).zip(start / size..);
            pairs
                .filter(|((expected, got), _)| expected != got)
                .for_each(|((expected, got), index)| self.judge(index, expected, got));
        }
    }

    /// Judges an element whose bits differ from the reference's.
    fn judge(&mut self, index: usize, expected: &[u8], got: &[u8]) {
        let scalar = self.reference.output.scalar;
        let poison = POISON.to_le_bytes();
        let unwritten =
            got.iter().zip(index * got.len()..).all(|(byte, at)| *byte == poison[at % 4]);
        let expected = scalar.decode(expected);
        let got = scalar.decode(got);
        let distance = self.reference.distance(expected, got);
        // In a byte or two, poison is also a value that a right answer can have.
        if distance.is_close() && !(unwritten && scalar.is_float()) {
            return;
        }

        let check = &mut self.check;
        let position: &[u64] = match check.shape[..] {
            [_, columns] => &[index as u64 / columns, index as u64 % columns],
            _ => &[index as u64],
        };
        let place = match *position {
            [row, column] => [row, column],
            _ => [0, index as u64],
        };
        self.region.add(place[0], place[1]);
        self.probes.offer(&self.reference, place, got);
        self.same_value = Some(got).filter(|_| check.wrong == 0 || self.same_value == Some(got));
        check.wrong += 1;
        if let (&[row, column], &[rows, columns]) = (position, &check.shape[..]) {
            self.blocks[(row / rows.div_ceil(MAP_ROWS)) as usize]
                [(column / columns.div_ceil(MAP_COLUMNS)) as usize] += 1;
        }
        check.unwritten += u64::from(unwritten);
        for (bound, &at) in self.bounds.iter_mut().zip(position) {
            *bound = (bound.0.min(at), bound.1.max(at));
        }
        if check.mismatches.len() < LISTED {
            let got = if unwritten { "nothing (never written)".into() } else { scalar.show(got) };
            check.mismatches.push(Mismatch {
                index: position.to_vec(),
                expected: scalar.show(expected),
                got,
            });
        }
        let Distance { error, allowed, .. } = distance;
        let times_tolerance = error / allowed;
        if !unwritten
            && error.is_finite()
            && self
                .worst
                .as_ref()
                .is_none_or(|worst| (times_tolerance, error) > (worst.times_tolerance, worst.error))
        {
            self.worst = Some(WorstError { times_tolerance, error, position: position.to_vec() });
        }
    }

    /// `workgroups` has the sizes of the case's workgroups. `read_again` gives the whole output to
    /// its argument once more, and is called only to confirm a pattern.
    pub fn finish<E>(
        self,
        workgroups: &[[u32; 3]],
        read_again: impl FnOnce(&mut dyn FnMut(&[u8])) -> Result<(), E>,
    ) -> Result<Check, E> {
        let mut candidates = self.probes.candidates(self.reference);
        if !candidates.is_empty() {
            read_again(&mut |piece| candidates.add(piece))?;
        }
        let patterns = match candidates.finish() {
            Some(relation) => vec![relation],
            None if self.check.wrong == 0 => Vec::new(),
            None => {
                let place = self.region.pattern(&self.reference, workgroups);
                place.into_iter().chain(self.shared_value()).collect()
            }
        };
        let message =
            (self.check.wrong > 0).then(|| self.describe().expect("a string takes any text"));
        Ok(Check {
            passed: message.is_none(),
            actual: self
                .hasher
                .as_ref()
                .map(|hasher| format!("{:016x}", hasher.finish_128() as u64)),
            constant: message.is_some()
                && !self.varies
                && self.compared_bytes > self.first_element.len(),
            message,
            map: self.map(),
            patterns,
            ..self.check
        })
    }

    fn shared_value(&self) -> Option<Pattern> {
        let Check { wrong, unwritten, .. } = self.check;
        if unwritten == wrong {
            return Some(Pattern::NeverWritten);
        }
        let value = self.same_value.filter(|_| wrong >= LEAST_ALIKE)?;
        Some(Pattern::SameValue { value: self.reference.output.scalar.show(value) })
    }

    fn map(&self) -> Vec<String> {
        let [rows, columns] = self.check.shape[..] else { return Vec::new() };
        if self.check.wrong == 0 {
            return Vec::new();
        }
        // The last block can be smaller.
        let edges = |all: u64, most: u64| {
            let edge = all.div_ceil(most);
            (0..all).step_by(edge as usize).map(move |first| edge.min(all - first))
        };
        let line = |(height, wrong): (u64, &[u64; MAP_COLUMNS as usize])| {
            let mark = |(width, &wrong)| match wrong {
                0 => '.',
                _ if wrong == height * width => '#',
                _ => '+',
            };
            edges(columns, MAP_COLUMNS).zip(wrong).map(mark).collect()
        };
        edges(rows, MAP_ROWS).zip(&self.blocks).map(line).collect()
    }

    fn describe(&self) -> Result<String, std::fmt::Error> {
        let Check { output, wrong, unwritten, shape, mismatches, .. } = &self.check;
        let dimensions: &[&str] = if shape.len() == 2 { &["row", "column"] } else { &["element"] };
        let join = |parts: Vec<String>| parts.join(", ");
        let at = |index: &[u64]| {
            join(dimensions.iter().zip(index).map(|(name, at)| format!("{name} {at}")).collect())
        };
        let span = |(name, &(first, last)): (&&str, &(u64, u64))| match first == last {
            true => format!("{name} {first}"),
            false => format!("{name}s {first} to {last}"),
        };

        let count = shape.iter().product::<u64>();
        let verb = if *wrong == 1 { "is" } else { "are" };
        let region = join(dimensions.iter().zip(&self.bounds).map(span).collect());
        let mut text = format!("`{output}`: {wrong} of {count} elements {verb} wrong, in {region}");
        match unwritten {
            0 => {}
            _ if unwritten < wrong => write!(text, "; {unwritten} never written")?,
            1 => write!(text, "; it was never written")?,
            _ => write!(text, "; all never written")?,
        }
        for Mismatch { index, expected, got } in mismatches.iter().take(DESCRIBED) {
            write!(text, "\n{}: expected {expected}, got {got}", at(index))?;
        }
        if let Some(WorstError { times_tolerance, error, position }) = &self.worst {
            write!(text, "\nworst: off by {error:.2e} at {}, ", at(position))?;
            match times_tolerance {
                ..1000.0 => write!(text, "which is {times_tolerance:.1} times the tolerance")?,
                _ if times_tolerance.is_finite() => {
                    write!(text, "which is {times_tolerance:.1e} times the tolerance")?
                }
                _ => write!(text, "where the output must be exact")?,
            }
        }
        // Arithmetic keeps a NaN's bits, so a sum that starts from poison looks like poison.
        if *unwritten == count && count > 1 && self.reference.output.scalar.is_float() {
            write!(text, "\nan output starts as NaN, and stays so if the shader only adds to it")?;
        }
        Ok(text)
    }
}

#[cfg(test)]
mod tests {
    use vklab_device::Scalar;
    use vklab_lab::Tolerance;

    use super::*;

    fn compare(expected: &[f32], got: &[f32], columns: u64) -> Check {
        let output = Output {
            scalar: Scalar::F32,
            tolerance: Tolerance { absolute: 0.25, relative: 0.125 },
        };
        let mut comparison = Comparison::new("c", output, bytemuck::cast_slice(expected), columns);
        got.chunks(4).for_each(|piece| comparison.add(bytemuck::cast_slice(piece)));
        finish(comparison)
    }

    fn finish(comparison: Comparison) -> Check {
        comparison.finish(&[], |_| Err("so few elements have no pattern to confirm")).unwrap()
    }

    #[test]
    fn an_element_passes_only_within_its_tolerance() {
        let poison = f32::from_bits(POISON);
        let infinity = f32::INFINITY;
        let nan = f32::NAN;
        let verdicts = [
            (2.0, 2.5, true),
            (2.0, 2.5001, false),
            (-2.0, -1.5, true),
            (0.0, -0.0, true),
            (nan, -nan, true),
            (nan, 1.0, false),
            (1.0, nan, false),
            (nan, poison, false),
            (infinity, infinity, true),
            (infinity, -infinity, false),
            (infinity, f32::MAX, false),
            (1.0, infinity, false),
        ];
        for (expected, got, passed) in verdicts {
            assert_eq!(compare(&[expected], &[got], 0).passed, passed, "{expected} and {got}");
        }
    }

    #[test]
    fn a_mismatch_says_how_many_where_and_how_far() {
        let check = compare(&[2.0; 6], &[2.0, 3.0, 2.0, 2.0, 7.0, f32::from_bits(POISON)], 3);
        let expected = "`c`: 3 of 6 elements are wrong, in rows 0 to 1, columns 1 to 2; 1 never written\n\
            row 0, column 1: expected 2.0, got 3.0\n\
            row 1, column 1: expected 2.0, got 7.0\n\
            row 1, column 2: expected 2.0, got nothing (never written)\n\
            worst: off by 5.00e0 at row 1, column 1, which is 10.0 times the tolerance";
        assert_eq!(check.message.as_deref(), Some(expected));
        assert_eq!(check.map, [".#.", ".##"]);
    }

    #[test]
    fn large_integers_are_compared_exactly() {
        let output = Output { scalar: Scalar::U64, tolerance: Tolerance::default() };
        let reference = u64::MAX.to_le_bytes();
        let mut comparison = Comparison::new("n", output, &reference, 0);
        comparison.add(&(u64::MAX - 1).to_le_bytes());
        assert!(finish(comparison).message.unwrap().contains("must be exact"));
    }
}
