//! The plain patterns of a wrong output.

use serde::{Deserialize, Serialize};

/// A pattern says how a wrong output as a whole relates to the right one. It holds for every
/// element, within the output's tolerance.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Pattern {
    /// The output is the right matrix, stored column by column.
    Transposed,
    /// The output is the right one, from its last element to its first.
    Reversed,
    /// Each right value stands so many places further on: in elements, or in rows and columns. The
    /// edge that no value is moved to may hold anything.
    Shifted { by: Vec<i64> },
    /// Each element is its right value times this factor.
    Factor { factor: f64 },
    /// Each element is its right value plus this offset.
    Offset { offset: f64 },
    /// Only elements past the last whole tile are wrong. They lie past one of the edges, or in a
    /// corner past both.
    LastTile { edges: Vec<TileEdge>, is_corner: bool },
    /// The first elements are right, and all others wrong. The shape has their number, or their
    /// rows and columns.
    FirstRight { shape: Vec<u64>, is_one_workgroup: bool },
    /// No wrong element was written.
    NeverWritten,
    /// All the wrong elements have this value. It is text, because JSON has no NaN.
    SameValue { value: String },
}

/// This is where the last, partial tile starts along one axis.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TileEdge {
    pub axis: Axis,
    /// This is the first index past the whole tiles.
    pub first: u64,
    /// Tiles of these sizes would end there.
    pub sizes: Vec<u64>,
    /// The one size is that of a workgroup of the case.
    pub is_workgroup: bool,
}

/// An axis is a way to count through an output. Elements are counted row after row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Axis {
    Element,
    Row,
    Column,
}

impl Axis {
    pub fn name(self) -> &'static str {
        ["element", "row", "column"][self as usize]
    }
}
