//! What one lane does in one dispatch. A step is noted as bits, and gets its names only if it is kept.

use std::rc::Rc;

use vklab_interpreter::{Mask, MemoryAccess, Wave};
use vklab_ir::{AccessId, AccessKind, BlockId, CallId, Exit, PathSegment, Storage, Value};

use super::values::{self, Bits, Note, NotedStep};
use super::{Last, Tracer};
use crate::DispatchFacts;
use crate::steps::outline::{Outline, VariableScalar};
use crate::steps::stepper::{Sink, Visit, undefined_after_atomic};

/// The sink that adds one lane's steps to a trace.
pub(super) struct LaneSink<'a> {
    tracer: &'a mut Tracer,
    facts: DispatchFacts<'a>,
    outline: Rc<Outline<'a>>,
    dispatch: usize,
    lane: usize,
    /// This has what each scalar of each variable holds.
    held: Vec<Bits>,
    open: Option<NotedStep>,
    /// The start of the trace is full, and these may be its last steps.
    last: Last<NotedStep>,
    /// The running access is in a buffer or in LDS, and within bounds.
    moves_data: bool,
    /// The running atomic has written these bits. A compare-and-swap that fails writes none.
    left: Option<u64>,
}

impl<'a> LaneSink<'a> {
    pub fn new(
        tracer: &'a mut Tracer,
        facts: DispatchFacts<'a>,
        outline: Rc<Outline<'a>>,
        dispatch: usize,
        lane: usize,
    ) -> Self {
        let held = vec![None; outline.scalars];
        let last = Last::default();
        Self {
            tracer,
            facts,
            outline,
            dispatch,
            lane,
            held,
            open: None,
            last,
            moves_data: false,
            left: None,
        }
    }

    fn bits(&self, wave: &Wave, value: Value) -> Bits {
        let is_defined = self.facts.undefined.of(wave, value.slot) >> self.lane & 1 == 0;
        is_defined.then(|| wave.bits(value, self.lane))
    }

    fn note(&mut self, note: Note) {
        self.open.as_mut().expect("a step has begun").notes.push(note);
    }

    fn keep(&mut self, step: &NotedStep) {
        self.tracer.add(values::named(&self.outline, step, self.dispatch), step.notes.len());
    }

    /// Ends the open step, and returns one that is no longer needed.
    fn close(&mut self) -> Option<NotedStep> {
        let mut step = self.open.take()?;
        values::complete_vectors(&self.outline, &self.held, &mut step.notes);
        if self.tracer.is_start_full() {
            let values = step.notes.len();
            return self.last.push(step, values);
        }
        self.keep(&step);
        Some(step)
    }
}

impl Sink for LaneSink<'_> {
    fn begin(&mut self, _: &Wave, Visit { line, call, .. }: Visit) {
        let mut notes = self.close().map(|spare| spare.notes).unwrap_or_default();
        notes.clear();
        self.tracer.steps += 1;
        self.open = Some(NotedStep { number: self.tracer.steps, line, call, notes });
    }

    fn enter(&mut self, call: CallId) {
        for &variable in &self.outline.declared[call] {
            let variable = &self.outline.variables[variable];
            self.held[variable.first..][..variable.values.len()].fill(None);
        }
    }

    fn write(&mut self, wave: &Wave, written: VariableScalar, _: Mask) {
        let bits = self.bits(wave, self.outline.value(written));
        self.held[self.outline.number(written)] = bits;
        self.note(Note::Written(written, bits));
    }

    fn announce(&mut self, wave: &Wave, event: &MemoryAccess) {
        let is_inside = event.lanes.in_bounds >> self.lane & 1 == 1;
        let storage = self.facts.program.storage(event.access);
        self.moves_data = is_inside && storage.is_some_and(|storage| storage != Storage::Push);
        if is_inside && !self.moves_data {
            return;
        }
        self.note(Note::Access { id: event.id, is_inside });
        for segment in &event.access.path {
            if let &PathSegment::Index { index, .. } = segment {
                self.note(Note::Operand(self.bits(wave, index)));
            }
        }
    }

    fn leave(&mut self, _: usize, bits: u64, writes: bool) {
        self.left = writes.then_some(bits);
    }

    fn accessed(&mut self, wave: &Wave, id: AccessId) {
        if !self.moves_data {
            return;
        }
        let access = &self.facts.program.accesses[id];
        for part in &access.parts {
            self.note(Note::Operand(self.bits(wave, part.value)));
        }
        if let (AccessKind::Atomic(atomic), Some(left)) = (access.kind, self.left) {
            let undefined = undefined_after_atomic(self.facts, wave, access, atomic);
            self.note(Note::Operand((undefined >> self.lane & 1 == 0).then_some(left)));
        }
    }

    fn exit(&mut self, _: &Wave, block: BlockId, _: bool) {
        self.tracer.returns +=
            usize::from(matches!(self.facts.program.blocks[block].exit, Exit::Return));
    }

    fn finish(&mut self) {
        self.close();
        let last = std::mem::take(&mut self.last).steps;
        // The end of a trace has no gap, so what earlier dispatches left there may have to go.
        let kept = self.tracer.end.steps.back().map(|(step, _)| step.number + 1);
        if last.front().is_some_and(|(first, _)| Some(first.number) != kept) {
            self.tracer.end = Last::default();
        }
        last.iter().for_each(|(step, _)| self.keep(step));
    }
}
