//! Dividing what waves do into steps.
//!
//! A step is one visit of a source line. It ends where the wave, the line, the call or the followed
//! lanes change, at a barrier, and before it would run an instruction or write a scalar a second
//! time. So each turn of a one-line loop is a step, and no value that a variable had is lost.

use std::rc::Rc;

use vklab_interpreter::{Mask, MemoryAccess, Observer, Wave, lanes};
use vklab_ir::arithmetic::CombineOp;
use vklab_ir::{
    Access, AccessId, AccessKind, Atomic, BlockId, CallId, Exit, Instruction, InstructionId,
    InstructionKind, LineId, Table,
};

use super::outline::{Outline, Role, VariableScalar};
use crate::DispatchFacts;

/// Some lanes of one wave, on one line of one call.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Visit {
    pub wave: usize,
    pub line: LineId,
    pub call: CallId,
    pub lanes: Mask,
}

/// A receiver of steps. Each event belongs to the step that began last.
#[allow(unused_variables)]
pub(super) trait Sink {
    fn begin(&mut self, wave: &Wave, visit: Visit);

    /// The step's lanes have entered a call, whose variables start anew.
    fn enter(&mut self, call: CallId);

    /// Some of the step's lanes have written a scalar, which the wave now holds.
    fn write(&mut self, wave: &Wave, written: VariableScalar, lanes: Mask);

    /// An access is about to move its data.
    fn announce(&mut self, wave: &Wave, event: &MemoryAccess);

    /// One lane of that access, which is an atomic, leaves these bits, whether or not it `writes`.
    fn leave(&mut self, lane: usize, bits: u64, writes: bool);

    /// That access has moved its data.
    fn accessed(&mut self, wave: &Wave, id: AccessId);

    /// An instruction has run that is neither a write nor an access.
    fn other(&mut self, wave: &Wave, instruction: &Instruction) {}

    fn exit(&mut self, wave: &Wave, block: BlockId, diverged: bool) {}

    /// The dispatch is over.
    fn finish(&mut self);
}

/// Returns the lanes in which an atomic that has run has left an undefined value.
pub(super) fn undefined_after_atomic(
    facts: DispatchFacts,
    wave: &Wave,
    access: &Access,
    atomic: Atomic,
) -> Mask {
    let found = facts.undefined.of(wave, access.parts[0].value.slot);
    match atomic.change {
        Some((CombineOp::Replace, operand)) if atomic.if_equal_to.is_none() => {
            facts.undefined.of(wave, operand.slot)
        }
        Some((_, operand)) => found | facts.undefined.of(wave, operand.slot),
        None => found,
    }
}

/// The invocations whose steps are wanted, which are all of one workgroup.
#[derive(Clone, Copy)]
pub(super) struct Followed {
    pub workgroup: [u32; 3],
    /// If only one is followed, this is its `gl_LocalInvocationIndex`.
    pub only: Option<usize>,
}

/// The observer that gives the steps of some invocations to a sink.
pub(super) struct Stepper<'a, S> {
    facts: DispatchFacts<'a>,
    outline: Rc<Outline<'a>>,
    sink: S,
    workgroup: [u32; 3],
    /// These lanes of each wave are followed.
    followed: Vec<Mask>,
    is_in_workgroup: bool,
    open: Option<Visit>,
    /// This counts the steps that have begun. The next three say which step last ran each
    /// instruction and each exit, and which last wrote each scalar.
    step: u64,
    instruction_steps: Table<InstructionId, u64>,
    exit_steps: Table<BlockId, u64>,
    scalar_steps: Vec<u64>,
    calls: Table<InstructionId, CallId>,
    /// The next step begins this call.
    entered: Option<CallId>,
    /// The next step shows these writes, which have no line of their own.
    carried: Vec<VariableScalar>,
    /// These are the scalars that the running store to a local array writes, each with its lanes.
    elements: Vec<(VariableScalar, Mask)>,
}

impl<'a, S: Sink> Stepper<'a, S> {
    pub fn new(
        facts: DispatchFacts<'a>,
        outline: Rc<Outline<'a>>,
        followed: Followed,
        sink: S,
    ) -> Self {
        let DispatchFacts { program, grid, .. } = facts;
        facts.undefined.show(followed.workgroup);
        let of_wave = |wave| match followed.only {
            Some(index) => Mask::from(index / grid.width == wave) << (index % grid.width),
            None => Mask::MAX,
        };
        let calls =
            program.blocks.entries().iter().flat_map(|it| it.instructions.iter().map(|_| it.call));
        Self {
            facts,
            sink,
            workgroup: followed.workgroup,
            followed: (0..grid.waves()).map(of_wave).collect(),
            is_in_workgroup: false,
            open: None,
            step: 0,
            instruction_steps: program.instructions.map(|_| 0),
            exit_steps: program.blocks.map(|_| 0),
            scalar_steps: vec![0; outline.scalars],
            calls: calls.collect(),
            entered: None,
            carried: Vec::new(),
            elements: Vec::new(),
            outline,
        }
    }

    /// Returns the followed lanes that are active.
    #[inline]
    fn lanes(&self, wave: &Wave) -> Mask {
        if self.is_in_workgroup { wave.active() & self.followed[wave.index()] } else { 0 }
    }

    /// Makes sure that the open step is on this line. With `is_repeat`, a new one begins anyway.
    #[inline]
    fn visit(&mut self, wave: &Wave, line: LineId, call: CallId, is_repeat: bool) {
        let visit = Visit { wave: wave.index(), line, call, lanes: self.lanes(wave) };
        if is_repeat || self.open != Some(visit) {
            self.open = Some(visit);
            self.step += 1;
            self.sink.begin(wave, visit);
        }
        if self.entered.is_some() || !self.carried.is_empty() {
            self.show_carried(wave, visit.lanes);
        }
    }

    fn show_carried(&mut self, wave: &Wave, lanes: Mask) {
        if let Some(call) = self.entered.take() {
            self.sink.enter(call);
        }
        self.carried.drain(..).for_each(|written| self.sink.write(wave, written, lanes));
    }

    #[inline]
    fn visit_instruction(&mut self, wave: &Wave, id: InstructionId, writes_again: bool) {
        let line = self.facts.program.instructions[id].line;
        self.visit(
            wave,
            line,
            self.calls[id],
            writes_again || self.instruction_steps[id] == self.step,
        );
        self.instruction_steps[id] = self.step;
    }

    /// A call's first step is on its function's head, and shows the arguments.
    fn enter(&mut self, wave: &Wave, call: CallId) {
        let outline = &self.outline;
        let passed = outline.declared[call].iter().filter(|&&it| outline.variables[it].is_passed);
        self.carried.extend(passed.flat_map(|&variable| outline.scalars_of(variable)));
        self.entered = Some(call);
        let head = self.facts.program.calls[call].head;
        if head != LineId::NONE {
            self.visit(wave, head, call, true);
            self.open = None;
        }
    }

    fn find_elements(&mut self, wave: &Wave, variable: usize, event: &MemoryAccess) {
        let offsets = event.lanes.offsets;
        let mut left = event.lanes.in_bounds & self.lanes(wave);
        while let Some(first) = lanes(left).next() {
            let alike = lanes(left).filter(|&lane| offsets[lane] == offsets[first]);
            let alike = if event.lanes.is_uniform {
                left
            } else {
                alike.fold(0, |all, lane| all | 1 << lane)
            };
            left &= !alike;
            let scalars =
                event.access.parts.iter().map(|part| (part.offset + offsets[first]) as usize);
            self.elements
                .extend(scalars.map(|scalar| (VariableScalar { variable, scalar }, alike)));
        }
    }
}

impl<S: Sink> Observer for Stepper<'_, S> {
    fn workgroup_began(&mut self, ordinal: u64) {
        self.is_in_workgroup = self.facts.grid.workgroup_at(ordinal) == self.workgroup;
    }

    fn dispatch_ended(&mut self) {
        self.sink.finish();
    }

    fn wants_instructions(&self, wave: &Wave, _: BlockId) -> bool {
        self.lanes(wave) != 0
    }

    fn instruction_ran(&mut self, wave: &Wave, id: InstructionId, instruction: &Instruction) {
        let lanes = self.lanes(wave);
        if lanes == 0 {
            return;
        }
        match self.outline.roles[id] {
            Role::Silent => {}
            Role::Visit => {
                self.visit_instruction(wave, id, false);
                self.sink.other(wave, instruction);
                if matches!(instruction.kind, InstructionKind::WaveBarrier(_)) {
                    self.open = None;
                }
            }
            Role::Write(written) => {
                let number = self.outline.number(written);
                self.visit_instruction(wave, id, self.scalar_steps[number] == self.step);
                self.scalar_steps[number] = self.step;
                self.sink.write(wave, written, lanes);
            }
            Role::Initialize(written) => self.carried.push(written),
            Role::WriteElement(_) => {
                self.elements.drain(..).for_each(|(it, lanes)| self.sink.write(wave, it, lanes));
            }
            Role::Access(access) => self.sink.accessed(wave, access),
        }
    }

    fn access(&mut self, wave: &Wave, event: &MemoryAccess) {
        if self.lanes(wave) == 0 {
            return;
        }
        let id = self.outline.instructions[event.id];
        if let Role::WriteElement(variable) = self.outline.roles[id] {
            self.find_elements(wave, variable, event);
        }
        self.visit_instruction(wave, id, false);
        self.sink.announce(wave, event);
    }

    fn atomic(&mut self, wave: &Wave, event: &MemoryAccess, lane: usize, writes: bool) {
        let AccessKind::Atomic(atomic) = event.access.kind else { return };
        if self.lanes(wave) >> lane & 1 == 1 {
            let held = event.held(&event.access.parts[0], lane);
            let left = atomic.change.filter(|_| writes).map_or(held, |(combine, operand)| {
                combine.apply(operand.scalar, held, wave.bits(operand, lane))
                    & operand.scalar.mask()
            });
            self.sink.leave(lane, left, writes);
        }
    }

    fn block_ran(&mut self, wave: &Wave, id: BlockId, diverged: bool) {
        if self.lanes(wave) == 0 {
            return;
        }
        let block = &self.facts.program.blocks[id];
        let is_jump = matches!(block.exit, Exit::Jump(_));
        if !is_jump || self.outline.is_exit_visible(block) {
            self.visit(wave, block.exit_line, block.call, self.exit_steps[id] == self.step);
            self.exit_steps[id] = self.step;
            self.sink.exit(wave, id, diverged);
        }
        if matches!(block.exit, Exit::Barrier { .. }) || !self.outline.has_lines {
            self.open = None;
        }
        if let Some(call) = self.outline.call_after(block) {
            self.enter(wave, call);
        }
    }
}
