//! One dispatch. Workgroups run one after the other, and their waves take turns.

use vklab_ir::{AccessId, BlockId, Exit, Id, Program, Table};

use crate::budget::SAMPLE_STEPS;
use crate::pattern::Pattern;
use crate::wave::Pause;
use crate::{
    Absence, Budget, Executable, Grid, Invocation, Memory, Observer, Stop, Wave, built_in, lanes,
};

/// After this many steps a wave in a loop lets the others run, so that it can wait for one of them.
const TURN_STEPS: u64 = 4096;

/// How much of a grid has run. It is less than all only if the budget samples.
#[derive(Clone, Copy, Debug, Default)]
pub struct Progress {
    pub workgroups: u64,
    pub steps: u64,
}

pub(crate) struct Interpreter<'a, 'm, O> {
    pub executable: &'a Executable,
    pub program: &'a Program,
    pub grid: Grid,
    pub memory: Memory<'m>,
    pub observer: &'a mut O,
    /// Each access has one once its lanes have differed.
    pub patterns: Table<AccessId, Option<Box<Pattern>>>,
    budget: &'a mut Budget,
    /// The first invocation of this workgroup.
    workgroup: Invocation,
    /// The steps of this workgroup.
    steps: u64,
    /// The outermost loop that has turned in the second half of this workgroup's budget.
    long_loop: Option<BlockId>,
}

pub fn dispatch(
    executable: &Executable,
    grid: Grid,
    memory: Memory,
    budget: &mut Budget,
    observer: &mut impl Observer,
) -> Result<Progress, Stop> {
    let workgroups = budget.launch(&grid)?;
    let program = executable.program();
    let mut interpreter = Interpreter {
        executable,
        program,
        grid,
        memory,
        observer,
        patterns: program.accesses.map(|_| None),
        budget,
        workgroup: 0,
        steps: 0,
        long_loop: None,
    };
    let mut waves = Vec::from_iter((0..grid.waves()).map(|it| Wave::new(executable, &grid, it)));
    let mut progress = Progress::default();
    for turn in 0..workgroups {
        interpreter.run_workgroup(turn, &mut waves)?;
        progress.workgroups += 1;
        progress.steps += interpreter.steps;
        if interpreter.budget.samples && progress.steps > SAMPLE_STEPS {
            break;
        }
    }
    Ok(progress)
}

impl<O: Observer> Interpreter<'_, '_, O> {
    fn run_workgroup(&mut self, turn: u64, waves: &mut [Wave]) -> Result<(), Stop> {
        self.steps = 0;
        self.long_loop = None;
        self.workgroup = self.grid.first_invocation(turn);
        let id = self.grid.workgroup_id(self.workgroup);
        for wave in waves.iter_mut() {
            wave.start(self.workgroup, self.grid.width);
            let built_ins = &self.executable.built_ins;
            built_in::set_for_workgroup(built_ins, &self.grid, id, &mut wave.registers);
        }
        self.observer.workgroup_began(turn);

        while waves.iter().any(|wave| wave.pause != Pause::Done) {
            for wave in waves.iter_mut().filter(|wave| wave.pause == Pause::Turn) {
                wave.pause = self.run_wave(wave)?;
            }
            if waves.iter().all(|wave| wave.pause != Pause::Turn) {
                self.pass_barrier(waves)?;
            }
        }
        self.check_budget()?;
        self.budget.left -= self.steps;
        self.observer.workgroup_ended(waves, self.steps);
        Ok(())
    }

    fn run_wave(&mut self, wave: &mut Wave) -> Result<Pause, Stop> {
        let turn_end = self.steps + TURN_STEPS;
        while let Some(id) = wave.enter_next_block() {
            let block = &self.program.blocks[id];
            self.steps += block.steps;
            self.run_block(wave, id);
            if let Exit::Barrier { .. } = block.exit {
                return Ok(Pause::Barrier(id, wave.active()));
            }
            if let Some(header) = wave.next_block().filter(|&next| next <= id) {
                wave.loop_steps += 1;
                if self.steps > self.budget.per_workgroup / 2 {
                    self.long_loop = Some(self.long_loop.map_or(header, |outer| outer.min(header)));
                }
                self.check_budget()?;
                if self.steps > turn_end {
                    return Ok(Pause::Turn);
                }
            }
        }
        Ok(Pause::Done)
    }

    fn check_budget(&self) -> Result<(), Stop> {
        let limit = self.budget.per_workgroup;
        if self.steps > limit {
            Err(Stop::WorkgroupLimit {
                workgroup: self.workgroup,
                limit,
                long_loop: self.long_loop,
            })
        } else if self.steps > self.budget.left {
            Err(Stop::CaseLimit { limit: self.budget.per_case() })
        } else {
            Ok(())
        }
    }

    /// No wave can go on by itself. If any waits at a barrier, all must.
    fn pass_barrier(&mut self, waves: &mut [Wave]) -> Result<(), Stop> {
        let barrier = waves.iter().find_map(|wave| match wave.pause {
            Pause::Barrier(block, _) => Some(block),
            _ => None,
        });
        let Some(block) = barrier else { return Ok(()) };
        let here = |wave: &Wave| match wave.pause {
            Pause::Barrier(at, mask) if at == block => mask,
            _ => 0,
        };
        for wave in waves.iter() {
            if let Some(lane) = lanes(wave.launched() & !here(wave)).next() {
                return Err(Stop::DivergentBarrier {
                    workgroup: self.workgroup,
                    block,
                    arrived: waves.iter().map(|wave| here(wave).count_ones()).sum(),
                    absent: wave.invocation(lane),
                    absence: self.absence(wave, lane),
                });
            }
        }
        if let Exit::Barrier { fence, .. } = self.program.blocks[block].exit {
            self.observer.workgroup_barrier(block, fence);
        }
        waves.iter_mut().for_each(|wave| wave.pause = Pause::Turn);
        Ok(())
    }

    fn absence(&self, wave: &Wave, lane: usize) -> Absence {
        // The last return of the entry point is its end.
        let is_early = |block: BlockId| block.index() + 1 != self.program.blocks.ids().count();
        let has_lane = |mask: u64| mask >> lane & 1 == 1;
        let returned = wave.returns.iter().find(|&&(at, mask)| has_lane(mask) && is_early(at));
        match (returned, wave.pause) {
            (Some(&(at, _)), _) => Absence::Returned(at),
            (_, Pause::Barrier(at, mask)) if has_lane(mask) => Absence::AtAnotherBarrier(at),
            _ => Absence::Skipped,
        }
    }
}
