//! Which lanes of each slot are undefined, in a form that another observer can read.

use std::cell::Cell;

use vklab_interpreter::{Grid, Mask, Wave};
use vklab_ir::{Program, SlotId, Table};

/// The undefined lanes of every slot of every wave, in the running workgroup.
/// [`UndefinedValues`](super::UndefinedValues) keeps them, so they hold for any observer after it.
pub struct UndefinedLanes(pub(super) Vec<Table<SlotId, Cell<Mask>>>);

impl UndefinedLanes {
    pub fn new(program: &Program, grid: Grid) -> Self {
        Self(vec![program.slots.map(|_| Cell::new(0)); grid.waves()])
    }

    #[inline]
    pub fn of(&self, wave: &Wave, slot: SlotId) -> Mask {
        self.0[wave.index()][slot].get()
    }
}
