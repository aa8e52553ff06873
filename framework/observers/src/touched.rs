//! The bytes of each variable that a dispatch has read and written.

use std::ops::Range;

use vklab_interpreter::{MemoryAccess, Observer, Wave};
use vklab_ir::{AccessRoot, LineId, Program, Table, VariableId};

#[derive(Clone)]
pub struct Touched {
    /// It goes from the first byte to the last, within the variable.
    pub bytes: Range<u32>,
    /// The first access stands on this line.
    pub line: LineId,
}

/// It has what was read of each variable, and what was written.
pub(super) struct TouchedBytes(Table<VariableId, [Option<Touched>; 2]>);

impl TouchedBytes {
    pub fn new(program: &Program) -> Self {
        Self(program.variables.map(|_| [None, None]))
    }

    pub fn finish(self) -> Table<VariableId, [Option<Touched>; 2]> {
        self.0
    }
}

impl Observer for TouchedBytes {
    #[inline]
    fn access(&mut self, _: &Wave, &MemoryAccess { access, lanes, .. }: &MemoryAccess) {
        let AccessRoot::Memory(variable) = access.root else { return };
        if lanes.in_bounds == 0 || access.parts.is_empty() {
            return;
        }
        let start = lanes.offset_range.start() + access.extent.start;
        let end = lanes.offset_range.end() + access.extent.end;
        let side = &mut self.0[variable][usize::from(access.kind.writes())];
        let touched = side.get_or_insert(Touched { bytes: start..end, line: access.line });
        touched.bytes = touched.bytes.start.min(start)..touched.bytes.end.max(end);
    }
}
