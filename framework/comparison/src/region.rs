//! Patterns in where an output is wrong.

use vklab_results::{Axis, Pattern, TileEdge};

use crate::reference::Reference;

/// A smaller power of two divides a boundary too often by chance to count as a tile.
const SMALLEST_TILE: u64 = 16;

/// Follows the places of the wrong elements, which come in order.
#[derive(Default)]
pub(crate) struct Region {
    wrong: u64,
    /// These are the row and the column of the first.
    first: [u64; 2],
    /// This is the first row that is wrong to the left of the first wrong element.
    first_row_further_left: Option<u64>,
}

impl Region {
    #[inline]
    pub fn add(&mut self, row: u64, column: u64) {
        if self.wrong == 0 {
            self.first = [row, column];
        } else if column < self.first[1] {
            self.first_row_further_left.get_or_insert(row);
        }
        self.wrong += 1;
    }

    /// `workgroups` has the sizes of the case's workgroups.
    pub fn pattern(&self, reference: &Reference, workgroups: &[[u32; 3]]) -> Option<Pattern> {
        self.last_tile(reference, workgroups).or_else(|| self.first_right(reference, workgroups))
    }

    /// Gives the rows and columns of a rectangle at the start that has no wrong element.
    fn right_corner(&self, reference: &Reference) -> Option<[u64; 2]> {
        match self.first {
            _ if !reference.is_matrix => None,
            [0, 0] => None,
            [0, column] => Some([self.first_row_further_left.unwrap_or(reference.rows), column]),
            [row, 0] => Some([row, reference.columns]),
            _ => None,
        }
    }

    fn first_index(&self, reference: &Reference) -> u64 {
        self.first[0] * reference.columns + self.first[1]
    }

    fn last_tile(&self, reference: &Reference, workgroups: &[[u32; 3]]) -> Option<Pattern> {
        let &Reference { rows, columns, .. } = reference;
        // A wrong tile can have some elements that are right by chance, such as zeros.
        let tile = |size: u64, starts: &[(Axis, u64, u64)], is_corner| {
            let cut = starts.iter().filter(|(_, first, length)| first < length);
            let edges = cut.map(|&(axis, first, length)| edge(axis, first, length, workgroups));
            let edges = edges.collect::<Option<Vec<_>>>()?;
            (4 * self.wrong >= 3 * size).then_some(Pattern::LastTile { edges, is_corner })
        };
        let both =
            |[row, column]: [u64; 2]| [(Axis::Row, row, rows), (Axis::Column, column, columns)];
        let border = self.right_corner(reference).and_then(|corner| {
            tile(reference.count() - corner[0] * corner[1], &both(corner), false)
        });
        let corner = || {
            let [row, column] = self.first;
            let size = (rows - row) * (columns - column);
            tile(size, &both(self.first), true).filter(|_| self.first_row_further_left.is_none())
        };
        let first = self.first_index(reference);
        let tail = [(Axis::Element, first, reference.count())];
        border.or_else(corner).or_else(|| tile(reference.count() - first, &tail, false))
    }

    fn first_right(&self, reference: &Reference, workgroups: &[[u32; 3]]) -> Option<Pattern> {
        let right = reference.count() - self.wrong;
        // The message says it well enough where only a few elements are right, or only a few wrong.
        if right < 2 || self.wrong < 2 {
            return None;
        }
        let shape = match self.right_corner(reference) {
            Some([rows, columns]) if rows * columns == right => vec![rows, columns],
            _ if self.first_index(reference) == right => vec![right],
            _ => return None,
        };
        let is_one_workgroup = workgroups.iter().any(|size| {
            let [x, y, z] = size.map(u64::from);
            x * y * z == right && (shape.len() == 1 || shape == [y, x] || shape == [x, y])
        });
        Some(Pattern::FirstRight { shape, is_one_workgroup })
    }
}

/// Finds the sizes of tile whose last, partial one starts at `first`, along an axis of this length.
fn edge(axis: Axis, first: u64, length: u64, workgroups: &[[u32; 3]]) -> Option<TileEdge> {
    let fits = |size: &u64| first > 0 && first.is_multiple_of(*size) && length - first < *size;
    let workgroup = workgroups.iter().flatten().map(|&size| u64::from(size)).find(fits);
    let powers = (SMALLEST_TILE.ilog2()..u64::BITS).map(|exponent| 1 << exponent);
    let sizes = workgroup.map_or_else(|| powers.filter(fits).collect(), |size| vec![size]);
    let is_workgroup = workgroup.is_some();
    (!sizes.is_empty()).then_some(TileEdge { axis, first, sizes, is_workgroup })
}
