//! Which lanes of each slot are undefined, in a form that another observer can read.

use std::cell::Cell;

use vklab_interpreter::{Grid, Mask, Wave};
use vklab_ir::{Program, SlotId, Table};

/// The undefined lanes of every slot of every wave, in the running workgroup.
/// [`UndefinedValues`](super::UndefinedValues) keeps them, so they hold for any observer after it.
pub struct UndefinedLanes {
    pub(super) waves: Vec<Table<SlotId, Cell<Mask>>>,
    shown_workgroup: Cell<Option<[u32; 3]>>,
}

impl UndefinedLanes {
    pub fn new(program: &Program, grid: Grid) -> Self {
        let waves = vec![program.slots.map(|_| Cell::new(0)); grid.waves()];
        Self { waves, shown_workgroup: Cell::new(None) }
    }

    /// Makes what a workgroup loads from unwritten memory undefined too. Findings about such a load
    /// come from the race detector, and this can hide them. So it is for a run that only shows values.
    pub fn show(&self, workgroup: [u32; 3]) {
        self.shown_workgroup.set(Some(workgroup));
    }

    pub fn shown_workgroup(&self) -> Option<[u32; 3]> {
        self.shown_workgroup.get()
    }

    #[inline]
    pub fn of(&self, wave: &Wave, slot: SlotId) -> Mask {
        self.waves[wave.index()][slot].get()
    }
}
