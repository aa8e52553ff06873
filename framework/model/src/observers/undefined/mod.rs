//! Undefined values, followed as Valgrind's memcheck does.
//!
//! Beside each value and each cell, [`shadow`] keeps for every lane which bits are undefined and
//! where they came from. They begin at a variable that was never set, or at an operation outside its
//! domain. They flow through arithmetic ([`flow`]), across lanes ([`subgroup`]) and through memory
//! ([`memory`]). Only a use that shows is a finding: a store to a buffer, an index or a branch.
//!
//! A wave in which nothing is undefined is followed only through the blocks that [`Origins`] lists.

mod flow;
mod memory;
mod message;
mod origins;
mod shadow;
mod subgroup;

use std::collections::HashMap;

use vklab_interpreter::{Mask, MemoryAccess, Observer, Wave, lanes};
use vklab_ir::arithmetic::Violation;
use vklab_ir::{
    BlockId, Compute, Exit, Instruction, InstructionId, InstructionKind, LineId, LocalId, SlotId,
    SlotKind, Undefined,
};

use self::memory::MemoryShadow;
use self::message::Use;
use self::origins::Origin;
pub(super) use self::origins::Origins;
use self::shadow::{Cause, Taint, WaveShadow};
use super::Context;
use super::report::{Key, Report};
use crate::buffer::ByteFlags;

pub(super) struct UndefinedValues<'a> {
    context: Context<'a>,
    report: &'a Report,
    origins: &'a Origins,
    waves: Vec<WaveShadow>,
    memory: MemoryShadow<'a>,
    /// The line of each unset variable's finding, which stands for its other reads too.
    first_reads: HashMap<LocalId, LineId>,
}

impl<'a> UndefinedValues<'a> {
    /// `defined` has the flags of each region.
    pub fn new(
        context: Context<'a>,
        report: &'a Report,
        origins: &'a Origins,
        defined: Vec<&'a mut ByteFlags>,
    ) -> Self {
        let waves = (0..context.grid.waves()).map(|_| WaveShadow::new(context.program)).collect();
        Self {
            context,
            report,
            origins,
            waves,
            memory: MemoryShadow::new(defined),
            first_reads: HashMap::new(),
        }
    }

    /// Follows the undefined operands of an instruction to its results.
    #[inline]
    fn propagate(&mut self, wave: &Wave, instruction: &Instruction) {
        use InstructionKind::*;
        let shadow = &mut self.waves[wave.index()];
        let (active, line) = (wave.active(), instruction.line);
        match instruction.kind {
            Compute(ref compute) => flow::compute(shadow, wave, compute, line),
            Read { result, cell, .. } | Phi { result, cell, .. } => {
                shadow.copy(result.slot, cell.slot, active, line)
            }
            Write { cell, value } | PhiInput { cell, value } => {
                shadow.copy(cell.slot, value.slot, active, line)
            }
            Keep { result, value } => shadow.copy(result.slot, value.slot, active, line),
            Subgroup(ref operation) => subgroup::propagate(shadow, wave, operation, line),
            _ => {}
        }
    }

    /// Marks what an instruction itself leaves undefined.
    #[inline]
    fn originate(&mut self, wave: &Wave, instruction: &Instruction, origin: &Origin) {
        let shadow = &mut self.waves[wave.index()];
        let (active, line) = (wave.active(), instruction.line);
        match (origin, &instruction.kind) {
            (Origin::Domain(test), InstructionKind::Compute(compute)) => {
                let outside = test.violations(wave);
                if outside != 0 {
                    self.violate(wave, instruction, compute, outside);
                }
            }
            (Origin::Variable(cells), _) => {
                for &cell in cells {
                    // Its line will be that of its first read.
                    let taint = Taint::whole(Cause::Unset(cell), LineId::NONE);
                    shadow.set(cell, active, [(active, taint)]);
                }
            }
            (Origin::Constant, &InstructionKind::Undefined { result, cause, .. }) => {
                let cause = match cause {
                    Undefined::Declared => Cause::Declared,
                    Undefined::Computed(violation) => Cause::Operation(violation, None),
                };
                shadow.set(result.slot, active, [(active, Taint::whole(cause, line))]);
            }
            (Origin::Subgroup, InstructionKind::Subgroup(operation)) => {
                let on_course = self.report.on_course(wave.invocation(0), active);
                let width = self.context.grid.width;
                subgroup::originate(shadow, wave, instruction, operation, width, on_course);
            }
            _ => unreachable!("each origin was made from its instruction"),
        }
    }

    #[cold]
    fn violate(
        &mut self,
        wave: &Wave,
        instruction: &Instruction,
        compute: &Compute,
        outside: Mask,
    ) {
        let Some(precondition) = &compute.precondition else { return };
        let shadow = &mut self.waves[wave.index()];
        // An operand that is undefined itself is the earlier cause.
        let outside = outside & !shadow.lanes_of(&precondition.operands);
        let on_course = self.report.on_course(wave.invocation(0), outside);
        let taints = lanes(outside).map(|lane| {
            let operands = precondition.operands.iter().map(|&it| (it.scalar, wave.bits(it, lane)));
            let violation = Violation::new(precondition.domain, instruction.opcode, operands);
            let cause = match on_course >> lane & 1 {
                1 => Cause::Operation(violation, Some(wave.invocation(lane))),
                _ => Cause::Reported,
            };
            (1 << lane, Taint::whole(cause, instruction.line))
        });
        shadow.set(compute.result.slot, outside, taints);
    }

    /// Reports that some lanes use a slot on a line, if it is undefined in any, and gives those.
    /// All uses of one origin are one finding.
    fn report_use(
        &mut self,
        wave: &Wave,
        slot: SlotId,
        mask: Mask,
        how: Use,
        line: LineId,
    ) -> Mask {
        let shadow = &self.waves[wave.index()];
        let undefined = shadow.lanes(slot) & mask;
        if undefined == 0 {
            return 0;
        }
        for (mask, taint) in shadow.taints(slot, mask) {
            let taint = taint.seen_on(line);
            let Some(kind) = message::kind(taint.cause) else { continue };
            let mut origin = taint.line;
            if let Cause::Unset(cell) = taint.cause
                && let SlotKind::Cell(local) = self.context.program.slots[cell].kind
            {
                origin = *self.first_reads.entry(local).or_insert(origin);
            }
            self.report.add(Key::Undefined(kind, origin), 0, mask.count_ones().into(), || {
                let lane = mask.trailing_zeros() as usize;
                let message = message::describe(&self.context, wave, lane, taint, how, line);
                self.context.finding(kind, taint.line, Some(line), message)
            });
        }
        undefined
    }
}

impl Observer for UndefinedValues<'_> {
    fn workgroup_began(&mut self, _turn: u64) {
        self.waves.iter_mut().for_each(WaveShadow::clear);
        self.memory.clear_shared();
    }

    #[inline]
    fn wants_instructions(&self, wave: &Wave, block: BlockId) -> bool {
        self.origins.blocks[block]
            || !self.waves[wave.index()].is_clean()
            || !self.memory.is_clean()
    }

    #[inline]
    fn instruction_ran(&mut self, wave: &Wave, id: InstructionId, instruction: &Instruction) {
        if !self.waves[wave.index()].is_clean() {
            self.propagate(wave, instruction);
        }
        if let Some(origin) = &self.origins.instructions[id] {
            self.originate(wave, instruction, origin);
        }
    }

    #[inline]
    fn block_ran(&mut self, wave: &Wave, block: BlockId, _diverged: bool) {
        if self.waves[wave.index()].is_clean() {
            return;
        }
        let block = &self.context.program.blocks[block];
        let decider = match block.exit {
            Exit::Branch { targets: [then, otherwise], .. } if then == otherwise => None,
            ref exit => exit.decider(),
        };
        let Some(decider) = decider else { return };
        let stray =
            self.report_use(wave, decider.slot, wave.active(), Use::Branch, block.exit_line);
        if stray != 0 {
            self.report.go_astray(wave.invocation(0), stray);
        }
    }

    #[inline]
    fn access(&mut self, wave: &Wave, event: &MemoryAccess) {
        if !self.waves[wave.index()].is_clean() || !self.memory.is_clean() {
            self.follow_access(wave, event);
        }
    }

    #[inline]
    fn atomic(&mut self, wave: &Wave, event: &MemoryAccess, lane: usize, writes: bool) {
        if !self.waves[wave.index()].is_clean() || !self.memory.is_clean() {
            self.follow_atomic(wave, event, lane, writes);
        }
    }
}
