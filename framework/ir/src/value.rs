//! Slots, which hold one scalar in each lane, and the two ways to use one: as a value or as a cell.

use vklab_device::Scalar;

use crate::{LocalId, SlotId};

/// Storage for one scalar in each lane: a constant, an SSA value or a cell.
#[derive(Clone, Copy, Debug)]
pub struct Slot {
    pub scalar: Scalar,
    pub kind: SlotKind,
}

/// What a slot holds, and so what may write it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SlotKind {
    Constant(u64),
    /// An SSA value, which exactly one instruction defines.
    Value,
    /// One scalar of this local variable.
    Cell(LocalId),
    /// A cell that carries a phi's input from the end of one block to the start of the next.
    PhiCell,
}

/// A constant or an SSA value, with the type that it is read as. A bitcast between types of one
/// size needs no instruction, since it only changes that type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Value {
    pub slot: SlotId,
    /// A boolean is a `u32` that is 0 or 1.
    pub scalar: Scalar,
}

impl Value {
    /// Returns the same bits, read as `u`nsigned, s`i`gned or `f`loat.
    pub fn read_as(self, letter: char) -> Self {
        Self { scalar: self.scalar.with_letter(letter), ..self }
    }
}

/// A slot that can be written many times. Arithmetic never uses one: it must be read into a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cell {
    pub slot: SlotId,
}

/// Returns the 32-bit words that a scalar takes in a register file.
#[inline]
pub fn words(scalar: Scalar) -> u32 {
    scalar.size().div_ceil(4) as u32
}
