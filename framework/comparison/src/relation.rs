//! Patterns in how a wrong output's values follow from the right ones.
//!
//! A few wrong elements, the *probes*, pick the candidates. [`Candidates`] then holds each of those
//! against the whole output.

use vklab_device::Number;
use vklab_results::Pattern;

use crate::reference::Reference;

/// So many probes come from the output's start, and as many from its middle, which no shift cuts off.
const PROBES: usize = 16;
/// A pattern must account for so many wrong elements, with so many different values. With less, it
/// could hold by accident.
const LEAST_EXPLAINED: usize = 6;
const LEAST_VALUES: usize = 3;
/// Shifts are tried up to these distances, in a vector and along each axis of a matrix.
const LONGEST_SHIFT: u64 = 4096;
const LONGEST_SHIFT_IN_MATRIX: u64 = 64;
/// A factor is tried as a fraction up to this denominator.
const LARGEST_DENOMINATOR: i32 = 16;
/// No fit finds a factor that makes integers wrap, so each up to this size is tried.
const LARGEST_WRAPPING_FACTOR: i32 = 64;
/// Each candidate costs a pass over the output, so only the first few are kept.
const MOST_CANDIDATES: usize = 6;

/// How each element of an output would follow from the reference.
#[derive(Clone, Copy, PartialEq)]
enum Relation {
    Transposed,
    Reversed,
    Shifted { rows: i64, columns: i64 },
    Factor(f64),
    Offset(Number),
}

impl Relation {
    /// Gives the index in the reference that an element comes from. A shift leaves an edge with none.
    fn origin(self, reference: &Reference, index: u64) -> Option<u64> {
        let &Reference { rows: height, columns: width, .. } = reference;
        match self {
            Self::Transposed => Some(index % height * width + index / height),
            Self::Reversed => Some(reference.count() - 1 - index),
            Self::Shifted { rows, columns } => {
                let row = (index / width).checked_add_signed(-rows)?;
                let column = (index % width).checked_add_signed(-columns)?;
                (row < height && column < width).then(|| row * width + column)
            }
            Self::Factor(_) | Self::Offset(_) => Some(index),
        }
    }

    fn holds(self, reference: &Reference, index: u64, got: Number) -> bool {
        let Some(origin) = self.origin(reference, index) else { return true };
        let right = reference.value(origin);
        let predicted = match (self, right) {
            (Self::Offset(Number::Int(offset)), Number::Int(right)) => Number::Int(right + offset),
            (Self::Offset(offset), _) => Number::Float(right.as_f64() + offset.as_f64()),
            (Self::Factor(factor), Number::Int(right)) if factor.fract() == 0.0 => {
                Number::Int(right.wrapping_mul(factor as i128))
            }
            // A third is a little too small as a float, and the product would be cut to the integer below.
            (Self::Factor(factor), Number::Int(right)) => {
                Number::Float(right as f64 * factor * (1.0 + 4.0 * f64::EPSILON))
            }
            (Self::Factor(factor), _) => Number::Float(right.as_f64() * factor),
            _ => return reference.matches(right, got),
        };
        let scalar = reference.output.scalar;
        let predicted = scalar.value(scalar.bits(predicted));
        let scale = if let Self::Factor(factor) = self { factor.abs() } else { 1.0 };
        let mut distance = reference.distance(predicted, got);
        distance.allowed = scale * reference.distance(right, right).allowed;
        predicted == got || distance.is_close()
    }

    fn pattern(self, reference: &Reference) -> Pattern {
        match self {
            Self::Transposed => Pattern::Transposed,
            Self::Reversed => Pattern::Reversed,
            Self::Shifted { rows, columns } => Pattern::Shifted {
                by: if reference.is_matrix { vec![rows, columns] } else { vec![columns] },
            },
            Self::Factor(factor) => Pattern::Factor { factor },
            Self::Offset(offset) => Pattern::Offset { offset: offset.as_f64() },
        }
    }
}

/// Some wrong elements, each as its index and its value.
#[derive(Default)]
pub(crate) struct Probes(Vec<(u64, Number)>);

impl Probes {
    #[inline]
    pub fn offer(&mut self, reference: &Reference, [row, column]: [u64; 2], got: Number) {
        let is_central = row >= reference.rows / 2 && column >= reference.columns / 2;
        if self.0.len() < PROBES || is_central && self.0.len() < 2 * PROBES {
            self.0.push((row * reference.columns + column, got));
        }
    }

    /// Says whether the probes agree with a relation, and are enough to rule out an accident.
    fn support(&self, reference: &Reference, relation: Relation) -> bool {
        if !self.0.iter().rev().all(|&(index, got)| relation.holds(reference, index, got)) {
            return false;
        }
        let origins = self.0.iter().filter_map(|&(index, got)| {
            Some((reference.value(relation.origin(reference, index)?), got))
        });
        let explained = Vec::from_iter(origins);
        let mut different = Vec::<(Number, Number)>::new();
        for &(right, got) in &explained {
            if different.iter().all(|seen| !reference.matches(seen.0, right) && seen.1 != got) {
                different.push((right, got));
            }
        }
        explained.len() >= LEAST_EXPLAINED && different.len() >= LEAST_VALUES
    }

    /// Gives each probe's right value and its own, where both are finite.
    fn pairs(&self, reference: &Reference) -> Vec<[f64; 2]> {
        let pairs = self.0.iter().map(|&(index, got)| [reference.value(index), got]);
        let pairs = pairs.map(|pair| pair.map(Number::as_f64));
        pairs.filter(|pair| pair.iter().all(|value| value.is_finite())).collect()
    }

    /// Gives the factors that could fit, the simplest first.
    fn factors(&self, reference: &Reference) -> Vec<Relation> {
        let pairs = self.pairs(reference);
        let products: f64 = pairs.iter().map(|[right, got]| right * got).sum();
        let squares: f64 = pairs.iter().map(|[right, _]| right * right).sum();
        let fitted = products / squares;
        let fractions = (1..=LARGEST_DENOMINATOR).map(f64::from).map(|n| (fitted * n).round() / n);
        let reciprocal = 1.0 / (1.0 / fitted).round();
        let wrapping = (-LARGEST_WRAPPING_FACTOR..=LARGEST_WRAPPING_FACTOR).map(f64::from);
        let all = fractions.chain([reciprocal]).chain(roundings(fitted)).chain(wrapping);
        all.filter(|factor| factor.is_normal()).map(Relation::Factor).collect()
    }

    /// Gives the offsets that could fit, the simplest first.
    fn offsets(&self, reference: &Reference) -> Vec<Relation> {
        let scalar = reference.output.scalar;
        if let Some(&(index, Number::Int(got))) = self.0.first()
            && let Number::Int(right) = reference.value(index)
        {
            let wrapped = scalar.with_letter('i').value((got - right) as u64);
            return vec![Relation::Offset(wrapped)];
        }
        let pairs = self.pairs(reference);
        let mean = pairs.iter().map(|[right, got]| got - right).sum::<f64>() / pairs.len() as f64;
        let finite = roundings(mean).filter(|offset| offset.is_finite());
        finite.map(|offset| Relation::Offset(Number::Float(offset))).collect()
    }

    /// Gives the relations that the probes support. Those that account for every element come first.
    pub fn candidates<'a>(&self, reference: Reference<'a>) -> Candidates<'a> {
        let mut relations = Vec::new();
        if self.0.len() >= LEAST_EXPLAINED {
            let is_supported = |relation: &Relation| self.support(&reference, *relation);
            relations.extend(
                [Relation::Transposed, Relation::Reversed].into_iter().filter(is_supported),
            );
            for family in [self.offsets(&reference), self.factors(&reference)] {
                // The simplest can fit the probes alone, and so the most exact is kept too.
                let mut supported = family.into_iter().filter(is_supported);
                relations.extend(supported.next());
                relations.extend(supported.next_back());
            }
            relations.dedup();
            let mut shifts = Vec::from_iter(shifts(&reference).filter(is_supported));
            shifts.sort_by_key(|shift| match *shift {
                Relation::Shifted { rows, columns } => rows.abs() + columns.abs(),
                _ => 0,
            });
            relations.extend(shifts);
            relations.truncate(MOST_CANDIDATES);
        }
        Candidates { reference, relations, next: 0 }
    }
}

/// Gives a number with one significant digit, then with two, and so on.
fn roundings(number: f64) -> impl Iterator<Item = f64> {
    (0..8).filter_map(move |decimals| format!("{number:.decimals$e}").parse().ok())
}

/// Gives the shifts that leave at least half of the output in it.
fn shifts(reference: &Reference) -> impl Iterator<Item = Relation> {
    let &Reference { rows: height, columns: width, .. } = reference;
    let longest = if height.min(width) == 1 { LONGEST_SHIFT } else { LONGEST_SHIFT_IN_MATRIX };
    let along = move |length: u64| {
        let most = longest.min(length / 2) as i64;
        -most..=most
    };
    let all = along(height).flat_map(move |rows| along(width).map(move |columns| (rows, columns)));
    all.filter(move |(rows, columns)| {
        2 * (height - rows.unsigned_abs()) * (width - columns.unsigned_abs()) >= height * width
    })
    .map(|(rows, columns)| Relation::Shifted { rows, columns })
}

/// The relations that have held so far, as the output comes piece by piece.
pub(crate) struct Candidates<'a> {
    reference: Reference<'a>,
    relations: Vec<Relation>,
    /// The next piece starts with the element of this index.
    next: u64,
}

impl Candidates<'_> {
    pub fn is_empty(&self) -> bool {
        self.relations.is_empty()
    }

    pub fn add(&mut self, piece: &[u8]) {
        let scalar = self.reference.output.scalar;
        self.relations.retain(|relation| {
            let mut elements = piece.chunks(scalar.size()).zip(self.next..);
            elements.all(|(got, index)| relation.holds(&self.reference, index, scalar.decode(got)))
        });
        self.next += (piece.len() / scalar.size()) as u64;
    }

    pub fn finish(self) -> Option<Pattern> {
        self.relations.first().map(|relation| relation.pattern(&self.reference))
    }
}
