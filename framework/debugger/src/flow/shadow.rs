//! What is known of each part of a buffer: who wrote it last, and what that was made of.

use std::ops::Range;

use vklab_interpreter::Invocation;

use super::graph::Node;

/// Who wrote a cell last.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Writer {
    Nobody,
    Host,
    /// A copy brought what the host had written elsewhere.
    Copy,
    Fill,
    /// The `store` is an index into the stores of the [`DataFlow`](super::DataFlow).
    Shader {
        store: u32,
        invocation: Invocation,
    },
}

/// The state of one [unit](Shadow::unit) of a buffer.
#[derive(Clone, Copy)]
pub(super) struct Cell {
    pub node: Node,
    pub writer: Writer,
}

impl Cell {
    pub const UNWRITTEN: Self = Self { node: Node::NONE, writer: Writer::Nobody };
    pub const INPUT: Self = Self { node: Node::OWN, writer: Writer::Host };
    pub const FILLED: Self = Self { node: Node::NONE, writer: Writer::Fill };
}

/// The cells of one buffer. A buffer that is only ever written as a whole takes no memory for them.
pub(super) struct Shadow {
    /// The buffer's first byte has this address among the inputs.
    pub address: u32,
    pub size: usize,
    /// One cell stands for so many bytes: 4, or fewer once something smaller has been accessed.
    pub unit: usize,
    /// While `cells` is empty, every cell is this one.
    all: Cell,
    cells: Vec<Cell>,
}

impl Shadow {
    pub fn new(address: u32, size: usize, unit: usize) -> Self {
        Self { address, size, unit, all: Cell::UNWRITTEN, cells: Vec::new() }
    }

    /// Gives the number of cells that take memory.
    pub fn stored_cells(&self) -> usize {
        self.cells.len()
    }

    /// Gives the number of cells that a write to a part of it would add, at this unit or a finer one.
    pub fn missing_cells(&self, unit: usize) -> usize {
        self.size.div_ceil(self.unit.min(unit)) - self.cells.len()
    }

    /// Makes the cells at most `unit` bytes long.
    pub fn refine(&mut self, unit: usize) {
        if unit < self.unit {
            let parts = self.unit / unit;
            let split = self.cells.iter().flat_map(|&cell| std::iter::repeat_n(cell, parts));
            self.cells = split.take(self.size.div_ceil(unit)).collect();
            self.unit = unit;
        }
    }

    /// Gives the cell that holds a byte.
    #[inline]
    pub fn cell(&self, at: usize) -> Cell {
        let cell = *self.cells.get(at >> self.unit.trailing_zeros()).unwrap_or(&self.all);
        match cell.node {
            Node::OWN => Cell { node: Node::input(self.address + at as u32), ..cell },
            _ => cell,
        }
    }

    /// Gives the cells of a range that starts at a multiple of the unit.
    #[inline]
    pub fn cells(&self, bytes: Range<usize>) -> impl Iterator<Item = Cell> {
        bytes.step_by(self.unit).map(|at| self.cell(at))
    }

    /// Sets the cells of a range that starts at a multiple of the unit.
    #[inline]
    pub fn set(&mut self, bytes: Range<usize>, cell: Cell) {
        if bytes.len() == self.size {
            self.all = cell;
            self.cells = Vec::new();
            return;
        }
        if self.cells.is_empty() {
            self.cells = vec![self.all; self.size.div_ceil(self.unit)];
        }
        let shift = self.unit.trailing_zeros();
        self.cells[bytes.start >> shift..=(bytes.end - 1) >> shift].fill(cell);
    }
}
