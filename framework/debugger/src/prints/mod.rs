//! Gathering what `debugPrintfEXT` prints.

mod log;

use std::collections::HashMap;

use vklab_interpreter::{Grid, Observer, Wave, lanes};
use vklab_ir::{
    BlockId, Instruction, InstructionId, InstructionKind, Print, Program, Table, Value,
};
use vklab_printf::{Argument, Format};

pub use self::log::PrintLog;
use crate::DispatchFacts;

/// Adds the lines of one dispatch to its case's log.
struct Printer<'a> {
    log: &'a mut PrintLog,
    dispatch: usize,
    program: &'a Program,
    grid: Grid,
    has_print: Table<BlockId, bool>,
    /// A print's format is read when it first gives a line that is kept.
    formats: HashMap<InstructionId, Format>,
}

impl PrintLog {
    pub(crate) fn follow<'a>(
        &'a mut self,
        facts: DispatchFacts<'a>,
        dispatch: usize,
    ) -> Box<dyn Observer + 'a> {
        let DispatchFacts { program, grid, .. } = facts;
        let is_print = |id| matches!(program.instructions[id].kind, InstructionKind::Print(_));
        let has_print = program.blocks.map(|block| block.instructions.iter().any(is_print));
        Box::new(Printer { log: self, dispatch, program, grid, has_print, formats: HashMap::new() })
    }
}

fn argument(components: &[Value]) -> Argument {
    let of = |first: &Value| Argument { scalar: first.scalar, components: components.len() };
    components.first().map_or(Argument::UNPRINTABLE, of)
}

pub(crate) fn format_of(print: &Print) -> Format {
    let arguments = print.arguments.iter().map(|components| argument(components));
    Format::new(&print.format, &Vec::from_iter(arguments))
}

/// Gives what one lane prints.
pub(crate) fn text(format: &Format, print: &Print, wave: &Wave, lane: usize) -> String {
    let bits = print.arguments.iter().flatten().map(|&value| wave.bits(value, lane));
    format.text(&Vec::from_iter(bits))
}

impl Observer for Printer<'_> {
    fn wants_instructions(&self, _: &Wave, block: BlockId) -> bool {
        self.has_print[block]
    }

    fn instruction_ran(&mut self, wave: &Wave, id: InstructionId, instruction: &Instruction) {
        let InstructionKind::Print(print) = &instruction.kind else { return };
        for lane in lanes(wave.active()) {
            let invocation = self.grid.global_id(wave.invocation(lane));
            // The higher lanes have later invocations.
            if !self.log.has_room_for(self.dispatch, invocation) {
                return self.log.skip((wave.active() >> lane).count_ones().into());
            }
            let format = self.formats.entry(id).or_insert_with(|| format_of(print));
            let line = &self.program.lines[instruction.line];
            self.log.add(self.dispatch, invocation, line, || text(format, print, wave, lane));
        }
    }
}
