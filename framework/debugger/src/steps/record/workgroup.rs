//! The sink that records the steps of all waves of one workgroup.

use std::rc::Rc;

use indexmap::IndexMap;
use vklab_interpreter::{Mask, MemoryAccess, Wave, lanes};
use vklab_ir::{
    AccessId, AccessKind, BlockId, CallId, Exit, Id, Instruction, InstructionKind, MAX_LANES,
    Storage, Table,
};
use vklab_recording::survey::{Hit, Recorded, Target};
use vklab_recording::{Barrier, Lanes, Print, Recording, Step, VariableKind, Way, Write};

use super::cut::{self, Size};
use super::gaps::Gaps;
use super::rows::Rows;
use super::spots::Spots;
use super::{accesses, tables};
use crate::steps::outline::{Outline, VariableScalar};
use crate::steps::stepper::{Sink, Visit, undefined_after_atomic};
use crate::{DispatchFacts, prints};

/// How far one wave has come.
#[derive(Clone, Copy, Default)]
struct Progress {
    steps: u64,
    /// These lanes ran its last step.
    active: Mask,
    returned: Mask,
}

/// Records one workgroup, and leaves the recording in `recorded` when the dispatch ends.
pub(super) struct WorkgroupSink<'a> {
    facts: DispatchFacts<'a>,
    outline: Rc<Outline<'a>>,
    target: &'a Target,
    recorded: &'a mut Option<Recorded>,
    recording: Recording,
    sites: Table<AccessId, Option<usize>>,
    rows: Rows<'a>,
    gaps: Gaps,
    spots: Spots<'a>,
    waves: Vec<Progress>,
    visit: Option<Visit>,
    /// This is the running step, unless it is left out.
    open: Option<Step>,
    /// The steps before it take so many bytes in JSON.
    step_bytes: usize,
    /// This is the moment of the last event.
    now: u64,
    /// This is the running access, and what each lane leaves if that is an atomic.
    access: Option<AccessId>,
    left: [u64; MAX_LANES],
    /// For each load of a push constant, this says whether it has run.
    has_read_push: Table<AccessId, bool>,
}

impl<'a> WorkgroupSink<'a> {
    pub fn new(
        facts: DispatchFacts<'a>,
        outline: Rc<Outline<'a>>,
        target: &'a Target,
        recorded: &'a mut Option<Recorded>,
    ) -> Self {
        let (recording, sites) = tables::start(facts, &outline, target);
        Self {
            facts,
            target,
            recorded,
            sites,
            rows: Rows::new(facts),
            gaps: Gaps::new(facts.grid.waves(), &outline, &recording.memories),
            spots: Spots::new(facts.program, target),
            waves: vec![Progress::default(); facts.grid.waves()],
            visit: None,
            open: None,
            step_bytes: 0,
            now: 0,
            access: None,
            left: [0; MAX_LANES],
            has_read_push: facts.program.accesses.map(|_| false),
            outline,
            recording,
        }
    }

    #[inline]
    fn close(&mut self) {
        if let Some(step) = self.open.take() {
            self.step_bytes += serde_json::to_vec(&step).expect("a step is plain data").len();
            self.recording.steps.push(step);
        }
    }

    /// Stands for the running step.
    #[inline]
    fn hit(&self, visit: Visit) -> Hit {
        let step = self.open.is_some().then_some(self.recording.steps.len());
        Hit { moment: self.facts.report.moment(), line: visit.line.index(), step, access: None }
    }

    fn add_built_ins(&mut self, wave: &Wave) {
        let outline = &self.outline;
        let variables = (0..outline.variables.len())
            .filter(|&it| outline.variables[it].kind == VariableKind::BuiltIn);
        let writes = variables.flat_map(|variable| outline.scalars_of(variable)).map(|it| Write {
            variable: it.variable,
            scalar: it.scalar,
            lanes: None,
            values: self.rows.add_value(wave, outline.value(it), wave.launched()),
        });
        self.recording.waves[wave.index()].built_ins = writes.collect();
    }

    fn add_push_constant(&mut self, wave: &Wave, event: &MemoryAccess) {
        let is_new = !std::mem::replace(&mut self.has_read_push[event.id], true);
        if is_new || (event.access.dynamic.is_some() && self.open.is_some()) {
            let known = &mut self.recording.launch.push_constants;
            let read = accesses::push_constant(wave, event);
            let new = read.filter(|read| known.iter().all(|it| it.name != read.name));
            known.extend(new);
        }
    }

    /// Gives the lanes that go each way from an exit.
    fn ways(&self, wave: &Wave, exit: &Exit) -> Vec<Way> {
        let target = |lane| match *exit {
            Exit::Branch { condition, targets } => {
                Some(targets[usize::from(wave.truth(condition) >> lane & 1 == 0)])
            }
            Exit::Switch { selector, ref cases, default } => Some(
                cases
                    .iter()
                    .find(|case| case.0 == wave.bits(selector, lane))
                    .map_or(default, |case| case.1),
            ),
            _ => None,
        };
        let mut ways = IndexMap::<BlockId, Mask>::new();
        for lane in lanes(wave.active()) {
            target(lane).into_iter().for_each(|block| *ways.entry(block).or_default() |= 1 << lane);
        }
        ways.sort_keys();
        let way = |(block, mask)| Way {
            lanes: Lanes(mask),
            line: self.outline.first_line(block).index(),
        };
        ways.into_iter().map(way).collect()
    }
}

impl Sink for WorkgroupSink<'_> {
    fn begin(&mut self, wave: &Wave, visit: Visit) {
        self.close();
        self.visit = Some(visit);
        self.now = self.facts.report.moment();
        let before = self.waves[visit.wave];
        self.waves[visit.wave] =
            Progress { steps: before.steps + 1, active: visit.lanes, ..before };
        if before.steps == 0 {
            self.add_built_ins(wave);
        }
        let size =
            Size { steps: self.recording.steps.len(), bytes: self.step_bytes + self.rows.bytes };
        if cut::keeps(size, before.steps, self.now, &self.target.moments) {
            let has_stayed = visit.lanes & before.active != 0;
            self.open = Some(Step {
                wave: visit.wave,
                line: visit.line.index(),
                call: visit.call.index(),
                active: Lanes(visit.lanes),
                gap: self.gaps.take(wave, &self.outline, &mut self.rows),
                rejoined: Lanes::unless_empty(visit.lanes & !before.active).filter(|_| has_stayed),
                ..Step::default()
            });
        } else {
            self.gaps.add_step(visit.wave);
        }
        self.spots.begin(wave, visit, self.hit(visit));
    }

    fn enter(&mut self, call: CallId) {
        if let Some(step) = &mut self.open {
            step.unsets.extend(&self.outline.declared[call]);
        }
    }

    fn write(&mut self, wave: &Wave, written: VariableScalar, lanes: Mask) {
        let undefined = self.facts.undefined.of(wave, self.outline.value(written).slot) & lanes;
        if let Some(visit) = self.visit.filter(|_| undefined != 0) {
            self.spots.write_undefined(wave, visit, undefined, self.now);
        }
        let Some(step) = &mut self.open else {
            return self.gaps.add_write(wave.index(), self.outline.number(written), lanes);
        };
        step.writes.push(Write {
            variable: written.variable,
            scalar: written.scalar,
            lanes: Some(Lanes(lanes)).filter(|&lanes| lanes != step.active),
            values: self.rows.add_value(wave, self.outline.value(written), lanes),
        });
    }

    fn announce(&mut self, wave: &Wave, event: &MemoryAccess) {
        let visit = self.visit.expect("a step has begun");
        let mut hit = self.hit(visit);
        self.access = Some(event.id);
        match (self.sites[event.id], &mut self.open) {
            (Some(site), Some(step)) => {
                hit.access = Some(step.accesses.len());
                step.accesses.push(accesses::announced(
                    self.facts,
                    &mut self.rows,
                    wave,
                    event,
                    site,
                ));
            }
            (Some(site), None) => {
                self.gaps.announce(wave, event, self.recording.sites[site].memory)
            }
            _ if self.facts.program.storage(event.access) == Some(Storage::Push) => {
                self.add_push_constant(wave, event)
            }
            _ => {}
        }
        self.spots.access(wave, visit, event, hit);
    }

    fn leave(&mut self, lane: usize, bits: u64, _: bool) {
        self.left[lane] = bits;
        if let (None, Some(access)) = (&self.open, self.access) {
            self.gaps.store(&self.facts.program.accesses[access].parts[0], lane, bits);
        }
    }

    fn accessed(&mut self, wave: &Wave, id: AccessId) {
        let step = self.open.as_mut().filter(|_| self.sites[id].is_some());
        let Some(recorded) = step.and_then(|step| step.accesses.last_mut()) else { return };
        let access = &self.facts.program.accesses[id];
        let values =
            access.parts.iter().map(|part| self.rows.add_value(wave, part.value, wave.active()));
        recorded.values = values.collect();
        if let AccessKind::Atomic(atomic) = access.kind {
            let inside = wave.active() & !recorded.outside.unwrap_or_default().0;
            let undefined = undefined_after_atomic(self.facts, wave, access, atomic);
            let size = access.parts[0].value.scalar.size();
            recorded.left = Some(self.rows.add_bits(&self.left, size, inside, undefined));
        }
    }

    fn other(&mut self, wave: &Wave, instruction: &Instruction) {
        let Some(step) = &mut self.open else { return };
        match &instruction.kind {
            InstructionKind::WaveBarrier(_) => step.barrier = Some(Barrier::Subgroup),
            InstructionKind::Print(print) => {
                let format = prints::format_of(print);
                let line = |lane| Print { lane, text: prints::text(&format, print, wave, lane) };
                step.prints.extend(lanes(wave.active()).map(line));
            }
            _ => {}
        }
    }

    fn exit(&mut self, wave: &Wave, block: BlockId, diverged: bool) {
        let exit = &self.facts.program.blocks[block].exit;
        let returns = matches!(exit, Exit::Return);
        self.waves[wave.index()].returned |= if returns { wave.active() } else { 0 };
        if self.open.is_none() {
            return;
        }
        let diverges = if diverged { self.ways(wave, exit) } else { Vec::new() };
        let barrier = matches!(exit, Exit::Barrier { .. }).then_some(Barrier::Workgroup);
        self.open = self.open.take().map(|step| Step { diverges, barrier, returns, ..step });
    }

    fn finish(&mut self) {
        self.close();
        let mut recording = std::mem::take(&mut self.recording);
        recording.rows = self.rows.take();
        for (index, wave) in recording.waves.iter_mut().enumerate() {
            wave.steps_left_out = self.gaps.steps(index);
            wave.has_ended = self.waves[index].returned == wave.lanes.0;
        }
        recording.cut =
            cut::describe(self.waves.iter().map(|wave| wave.steps).sum(), recording.steps.len());
        let hits = std::mem::take(&mut self.spots.hits);
        *self.recorded = Some(Recorded {
            recording,
            shader: self.facts.program.name().into(),
            hits,
            end: self.now,
        });
    }
}
