//! The bytes of each variable that a dispatch has read and written.

use std::ops::Range;

use vklab_interpreter::{MemoryAccess, Observer, Wave};
use vklab_ir::{AccessRoot, LineId, Program, Table, VariableId};

/// The range of a variable that a dispatch has read, or the range that it has written.
#[derive(Clone)]
pub struct TouchedRange {
    /// The range from the first byte to the last, within the variable.
    pub bytes: Range<u32>,
    /// The first access stands on this line.
    pub line: LineId,
}

/// What a dispatch has read of one variable, and what it has written.
#[derive(Default)]
pub struct TouchedRanges {
    pub read: Option<TouchedRange>,
    pub written: Option<TouchedRange>,
}

/// The observer that collects those ranges for each variable.
pub(super) struct TouchedBytes(Table<VariableId, TouchedRanges>);

impl TouchedBytes {
    pub fn new(program: &Program) -> Self {
        Self(program.variables.map(|_| TouchedRanges::default()))
    }

    pub fn finish(self) -> Table<VariableId, TouchedRanges> {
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
        let ranges = &mut self.0[variable];
        let side = if access.kind.writes() { &mut ranges.written } else { &mut ranges.read };
        let touched = side.get_or_insert(TouchedRange { bytes: start..end, line: access.line });
        touched.bytes = touched.bytes.start.min(start)..touched.bytes.end.max(end);
    }
}
