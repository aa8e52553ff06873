//! The lines that a case has printed, of which only the first are kept.

use std::collections::BTreeMap;

use vklab_ir::SourceLine;
use vklab_results::{Case, Print};

/// A case keeps so many lines, with so many bytes of text.
const MAX_LINES: usize = 4096;
const MAX_BYTES: usize = 1 << 20;

/// The place of a line among all of a case's.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Position {
    dispatch: usize,
    /// This has z first, so that x counts fastest.
    invocation: [u32; 3],
    time: u64,
}

/// The first lines of a case, by dispatch, then invocation, then time. They may come in any order
/// of invocations.
#[derive(Default)]
pub struct PrintLog {
    lines: BTreeMap<Position, Print>,
    bytes: usize,
    /// So many lines have been printed, whether they are kept or not.
    printed: u64,
    first_cut: Option<Position>,
}

impl PrintLog {
    /// Says whether the next line of an invocation would be among the first.
    pub(super) fn has_room_for(&self, dispatch: usize, invocation: [u32; 3]) -> bool {
        self.first_cut.is_none_or(|cut| self.next_position(dispatch, invocation) < cut)
    }

    fn next_position(&self, dispatch: usize, [x, y, z]: [u32; 3]) -> Position {
        Position { dispatch, invocation: [z, y, x], time: self.printed }
    }

    /// Counts lines for which there is no room.
    pub fn skip(&mut self, lines: u64) {
        self.printed += lines;
    }

    pub fn add(
        &mut self,
        dispatch: usize,
        invocation: [u32; 3],
        SourceLine { file, number }: &SourceLine,
        text: impl FnOnce() -> String,
    ) {
        if self.has_room_for(dispatch, invocation) {
            let print =
                Print { text: text(), line: *number, invocation, file: file.clone(), dispatch };
            self.bytes += print.text.len();
            self.lines.insert(self.next_position(dispatch, invocation), print);
        }
        self.printed += 1;
        while (self.lines.len() > MAX_LINES || self.bytes > MAX_BYTES)
            && let Some((position, last)) = self.lines.pop_last()
        {
            self.bytes -= last.text.len();
            self.first_cut = Some(position);
        }
    }

    /// Says whether lines have been cut, so that no later dispatch can add one.
    pub fn is_full(&self) -> bool {
        self.first_cut.is_some()
    }

    /// Moves the lines into a case.
    pub fn write(&mut self, case: &mut Case) {
        let Self { lines, printed, .. } = std::mem::take(self);
        case.prints_cut = printed - lines.len() as u64;
        case.prints = lines.into_values().collect();
    }
}
