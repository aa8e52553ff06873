//! One dispatch. Workgroups run one after the other, and their waves take turns.

mod access;
mod advice;
mod built_in;
mod cache;
mod count;
mod hazard;
mod order;
mod request;
mod shadow;
mod shape;
mod space;
mod subgroup;
mod trace;
mod wave;

use vklab_device::{Counter, Counts, Finding, FindingKind};

pub(crate) use self::cache::{Caches, Fills};
use self::hazard::Hazards;
use self::order::Order;
use self::shape::Shape;
pub(crate) use self::space::{Space, Touched, View};
use self::trace::Trace;
use self::wave::{Pause, Wave};
use crate::Profile;
use crate::estimate::kernel::{Demand, Traffic};
use crate::program::{BlockId, Exit, Program};
use crate::registers::lanes;

/// A whole case may take this many times the steps of one workgroup.
pub(crate) const CASE_FACTOR: u64 = 20;
/// What starting a wave takes from the case's budget.
const LAUNCH_STEPS: u64 = 100;
/// When only a time is wanted, a dispatch ends with the workgroup that passes this many steps.
const SAMPLE_STEPS: u64 = 4_000_000;

#[derive(Clone, Copy)]
pub(crate) struct Grid {
    pub base: [u32; 3],
    pub groups: [u32; 3],
    pub workgroup: [u32; 3],
    pub width: usize,
}

pub(crate) struct Budget {
    pub per_workgroup: u64,
    /// Of the case.
    pub left: u64,
    /// Only the start of each grid runs, and stands for the rest. Outputs are then of no use.
    pub samples: bool,
}

pub(crate) struct Launch<'a> {
    pub program: &'a Program,
    pub profile: &'a Profile,
    pub grid: Grid,
    pub spaces: &'a mut [Space],
    /// Of each of the program's variables.
    pub views: &'a mut [View],
    pub budget: &'a mut Budget,
    pub caches: &'a mut Caches,
}

pub(crate) struct Outcome {
    /// Of each of the program's lines.
    pub lines: Vec<Counts>,
    pub findings: Vec<Finding>,
    /// A finding ended it early.
    pub stopped: bool,
    /// Of the whole grid, even if only a sample ran. So are the FLOPs.
    pub demand: Demand,
    pub flops: f64,
}

/// A finding has ended the dispatch.
struct Stopped;

struct Machine<'a> {
    program: &'a Program,
    profile: &'a Profile,
    grid: Grid,
    spaces: &'a mut [Space],
    views: &'a mut [View],
    budget: &'a mut Budget,
    caches: &'a mut Caches,
    trace: Trace,
    /// Of each access, once its lanes have differed.
    shapes: Vec<Option<Box<Shape>>>,
    lds_passes: u64,
    /// The workgroups that have ended, and their steps.
    done: (u64, u64),
    order: Order,
    hazards: Hazards<'a>,
    lines: Vec<Counts>,
    /// Of each block: how often it ran, and the sum of its active lanes.
    visits: Vec<(u64, u64)>,
    /// Of this workgroup.
    steps: u64,
    /// The outermost loop that has turned in the second half of this workgroup's budget.
    long_loop: Option<BlockId>,
}

impl Grid {
    pub fn invocations(&self) -> usize {
        self.workgroup.iter().product::<u32>() as usize
    }

    pub fn waves(&self) -> usize {
        self.invocations().div_ceil(self.width)
    }

    /// Lanes of a workgroup's waves, used or not.
    fn slots(&self) -> usize {
        self.waves() * self.width
    }

    fn local_id(&self, index: usize) -> [u32; 3] {
        coordinates(index as u64, self.workgroup)
    }

    fn group_id(&self, index: u64) -> [u32; 3] {
        let within = coordinates(index, self.groups);
        [0, 1, 2].map(|axis| self.base[axis] + within[axis])
    }
}

fn coordinates(index: u64, [width, height, _]: [u32; 3]) -> [u32; 3] {
    let (width, height) = (u64::from(width), u64::from(height));
    [index % width, index / width % height, index / width / height].map(|at| at as u32)
}

pub(crate) fn dispatch(
    Launch { program, profile, grid, spaces, views, budget, caches }: Launch,
) -> Outcome {
    let mut machine = Machine {
        program,
        profile,
        grid,
        spaces,
        views,
        trace: Trace::new(&grid, budget.samples),
        budget,
        caches,
        shapes: Vec::from_iter(program.accesses.iter().map(|_| None)),
        lds_passes: 0,
        done: (0, 0),
        order: Order::new(&grid),
        hazards: Hazards::new(program, grid),
        lines: vec![Counts::default(); program.lines.len()],
        visits: vec![(0, 0); program.blocks.len()],
        steps: 0,
        long_loop: None,
    };
    let stopped = machine.run().is_err();
    machine.count_blocks();
    machine.lines[0].raise(Counter::LoadRounds, machine.trace.rounds.into());
    let (demand, flops) = machine.demand();
    Outcome {
        findings: machine.hazards.finish(stopped),
        lines: machine.lines,
        stopped,
        demand,
        flops,
    }
}

impl Machine<'_> {
    fn run(&mut self) -> Result<(), Stopped> {
        let groups: u128 = self.grid.groups.iter().map(|&count| u128::from(count)).product();
        let sampled = u128::from(SAMPLE_STEPS / LAUNCH_STEPS).div_ceil(self.grid.waves() as u128);
        let groups = if self.budget.samples { groups.min(sampled) } else { groups };
        let waves = groups * self.grid.waves() as u128;
        // Each invocation has a 32-bit number.
        let most = (self.budget.left / LAUNCH_STEPS)
            .min((u64::from(u32::MAX) - 2048) / self.grid.width as u64);
        if waves > most.into() {
            let message = format!(
                "this dispatch has {waves} waves, and the model's step budget has room for {most}; use a smaller case, or raise --step-limit"
            );
            return Err(self.hazards.stop(FindingKind::StepLimit, 0, None, message));
        }
        self.budget.left -= waves as u64 * LAUNCH_STEPS;

        let mut waves: Vec<_> = (0..self.grid.waves())
            .map(|index| Wave::new(self.program, &self.grid, index))
            .collect();
        for group in 0..groups as u64 {
            self.order.start_workgroup(group as u32);
            self.caches.start_workgroup();
            self.trace.start_workgroup(group, self.program.registers.count());
            (self.steps, self.long_loop) = (0, None);
            waves
                .iter_mut()
                .for_each(|wave| wave.start(self.program, &self.grid, self.grid.group_id(group)));
            self.lines[0][Counter::Waves] += waves.len() as u64;
            self.workgroup(&mut waves)?;
            self.lines[0].raise(
                Counter::LoopSteps,
                waves.iter().map(|wave| wave.loop_steps).max().unwrap_or_default(),
            );
            self.check_budget()?;
            self.budget.left -= self.steps;
            self.hazards.end_workgroup();
            self.trace.end_workgroup(self.steps);
            self.done = (group + 1, self.done.1 + self.steps);
            if self.budget.samples && self.done.1 > SAMPLE_STEPS {
                break;
            }
        }
        Ok(())
    }

    fn workgroup(&mut self, waves: &mut [Wave]) -> Result<(), Stopped> {
        loop {
            for wave in waves.iter_mut().filter(|wave| wave.pause == Pause::Turn) {
                wave.pause = self.run_wave(wave)?;
            }
            if waves.iter().any(|wave| wave.pause == Pause::Turn) {
                continue;
            }
            let barrier = waves.iter().find_map(|wave| {
                if let Pause::Barrier(block, _) = wave.pause { Some(block) } else { None }
            });
            let Some(block) = barrier else { return Ok(()) };
            if waves.iter().any(|wave| wave.pause != Pause::Barrier(block, wave.launched)) {
                return Err(self.divergent_barrier(waves, block));
            }
            let block = &self.program.blocks[block as usize];
            if let Exit::Barrier { fence, .. } = block.exit {
                self.order.workgroup_barrier(fence);
            }
            self.trace.barrier();
            self.lines[block.line as usize][Counter::Barriers] += waves.len() as u64;
            waves.iter_mut().for_each(|wave| wave.pause = Pause::Turn);
        }
    }

    fn divergent_barrier(&mut self, waves: &[Wave], block: BlockId) -> Stopped {
        let here = |wave: &Wave| match wave.pause {
            Pause::Barrier(at, mask) if at == block => mask,
            _ => 0,
        };
        let arrived: u32 = waves.iter().map(|wave| here(wave).count_ones()).sum();
        let absent =
            waves.iter().find_map(|wave| Some((wave, lanes(wave.launched & !here(wave)).next()?)));
        let (wave, lane) = absent.unwrap_or((&waves[0], 0));
        let line_of = |block: BlockId| self.program.blocks[block as usize].line;
        // The last return of the entry point is its end.
        let early = wave.returns.iter().find(|&&(at, mask)| {
            mask >> lane & 1 == 1 && at as usize + 1 != self.program.blocks.len()
        });
        let (other, fate) = match (early, wave.pause) {
            (Some(&(at, _)), _) => (Some(line_of(at)), "has returned"),
            (_, Pause::Barrier(at, mask)) if mask >> lane & 1 == 1 => {
                (Some(line_of(at)), "waits at another barrier")
            }
            _ => (None, "has taken a path or left a loop that skips it"),
        };
        let message = format!(
            "only {arrived} of a workgroup's {} invocations reach this barrier; {} {fate}{}. All must reach the same barrier equally often: guard the work, not the barrier",
            self.grid.invocations(),
            self.hazards.invocation(self.order.first(wave.index) + lane as u32),
            other.map(|line| self.hazards.on_line(line, line_of(block))).unwrap_or_default(),
        );
        self.hazards.stop(FindingKind::DivergentBarrier, line_of(block), other, message)
    }

    fn check_budget(&mut self) -> Result<(), Stopped> {
        let limit = self.budget.per_workgroup;
        let message = match self.steps {
            steps if steps > limit && self.long_loop.is_some() => {
                format!(
                    "a workgroup is still in this loop after {limit} steps. Check that its condition can become false; if it is merely long, raise --step-limit"
                )
            }
            steps if steps > limit => {
                format!("a workgroup takes more than {limit} steps; raise --step-limit")
            }
            steps if steps > self.budget.left => {
                self.long_loop = None;
                format!(
                    "the case has used up its {} steps; use a smaller case, or raise --step-limit",
                    limit.saturating_mul(CASE_FACTOR)
                )
            }
            _ => return Ok(()),
        };
        let line = self.long_loop.map_or(0, |header| self.program.blocks[header as usize].line);
        Err(self.hazards.stop(FindingKind::StepLimit, line, None, message))
    }

    /// Scales what was traced to all that ran, and that to the whole grid. It comes with the FLOPs.
    fn demand(&mut self) -> (Demand, f64) {
        let groups = self.grid.groups.iter().map(|&count| f64::from(count)).product::<f64>();
        let to_grid = groups / self.done.0.max(1) as f64;
        let from_trace = to_grid * self.done.1 as f64 / self.trace.steps.max(1) as f64;
        let total =
            |counter| to_grid * self.lines.iter().map(|line| line[counter]).sum::<u64>() as f64;
        let Traffic { l1, l2, dram, link, .. } = std::mem::take(&mut self.caches.traffic);
        let (asked, flops) = (total(Counter::GlobalBytes), total(Counter::Flops));
        let demand = Demand {
            groups,
            // Floats take the SIMD's time even where all lanes agree.
            slots: (from_trace * self.trace.slots).max(flops / (2 * self.grid.width) as f64),
            lds_passes: to_grid * self.lds_passes as f64,
            bank_conflicts: total(Counter::SharedBankConflicts),
            traffic: Traffic {
                asked,
                l1: to_grid * l1,
                l2: to_grid * l2,
                dram: to_grid * dram,
                link: link.map(|bytes| to_grid * bytes),
            },
            path: from_trace * self.trace.path / groups,
        };
        (demand, flops)
    }

    /// Adds what the blocks cost, now that it is known how often each ran.
    fn count_blocks(&mut self) {
        for (block, &(runs, active)) in self.program.blocks.iter().zip(&self.visits) {
            for cost in &block.costs {
                let counts = &mut self.lines[cost.line as usize];
                counts[Counter::Instructions] += runs * cost.instructions;
                counts[Counter::LaneSlots] += runs * cost.instructions * self.grid.width as u64;
                counts[Counter::ActiveLanes] += active * cost.instructions;
                counts[Counter::Flops] += active * cost.flops;
            }
        }
    }
}
