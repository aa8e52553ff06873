//! One wave's way through the program.

use vklab_device::{Counter, POISON};

use super::{Grid, Machine, Stopped, built_in, subgroup};
use crate::program::{Block, BlockId, Exit, Program, Step};
use crate::registers::{Mask, Registers, lanes};

/// After this many steps a wave in a loop lets the others run, so that it can wait for one of them.
const TURN_STEPS: u64 = 4096;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Pause {
    /// It can go on.
    Turn,
    /// These lanes have reached the barrier that ends this block.
    Barrier(BlockId, Mask),
    Done,
}

pub(super) struct Wave {
    pub index: usize,
    pub registers: Registers,
    pub launched: Mask,
    /// Those that have not returned.
    live: Mask,
    /// Blocks with the lanes that are to run them, the earliest last.
    waiting: Vec<(BlockId, Mask)>,
    pub pause: Pause,
    /// The blocks from which lanes have returned.
    pub returns: Vec<(BlockId, Mask)>,
    pub loop_steps: u64,
}

impl Wave {
    pub fn new(program: &Program, grid: &Grid, index: usize) -> Self {
        let launched = Mask::MAX >> (64 - grid.width.min(grid.invocations() - index * grid.width));
        let mut registers = program.registers.for_wave(grid.width);
        built_in::set_for_dispatch(program, grid, index, &mut registers);
        Self {
            index,
            registers,
            launched,
            live: 0,
            waiting: Vec::new(),
            pause: Pause::Done,
            returns: Vec::new(),
            loop_steps: 0,
        }
    }

    pub fn start(&mut self, program: &Program, grid: &Grid, group: [u32; 3]) {
        built_in::set_for_workgroup(program, grid, group, &mut self.registers);
        (self.live, self.pause, self.loop_steps) = (self.launched, Pause::Turn, 0);
        self.returns.clear();
        self.waiting.push((0, self.launched));
    }

    fn send(&mut self, to: BlockId, mask: Mask) {
        if mask != 0 {
            let place = self.waiting.iter().rposition(|&(block, _)| block >= to);
            match place {
                Some(place) if self.waiting[place].0 == to => self.waiting[place].1 |= mask,
                _ => self.waiting.insert(place.map_or(0, |place| place + 1), (to, mask)),
            }
        }
    }

    /// Where no other lane can use a register again, all of it is written, and it may stay uniform.
    pub fn is_whole(&self, mask: Mask) -> bool {
        mask == self.live
    }
}

impl Machine<'_> {
    pub(super) fn run_wave(&mut self, wave: &mut Wave) -> Result<Pause, Stopped> {
        let (program, turn_end) = (self.program, self.steps + TURN_STEPS);
        while let Some((id, mask)) = wave.waiting.pop() {
            let block = &program.blocks[id as usize];
            let visits = &mut self.visits[id as usize];
            *visits = (visits.0.wrapping_add(1), visits.1.wrapping_add(mask.count_ones().into()));
            self.steps += block.charge;
            for step in &block.steps {
                self.step(wave, step, mask);
                if self.trace.is_on {
                    self.follow(wave.index, &wave.registers, step);
                }
            }
            if self.trace.is_on {
                self.trace.exit(wave.index, block);
            }

            match block.exit {
                Exit::Jump(next) => wave.send(next, mask),
                Exit::Branch { condition, targets: [then, otherwise] } => {
                    let taken = mask & wave.registers.truth(condition);
                    wave.send(otherwise, mask & !taken);
                    wave.send(then, taken);
                    self.count_branch(block, taken != 0 && taken != mask && then != otherwise);
                }
                Exit::Switch { selector, ref cases, default } => {
                    let target = |wave: &Wave, lane| {
                        let value = wave.registers.bits(selector.reg, selector.scalar.size(), lane);
                        cases
                            .binary_search_by_key(&value, |case| case.0)
                            .map_or(default, |found| cases[found].1)
                    };
                    let (first, mut diverged) =
                        (target(wave, mask.trailing_zeros() as usize), false);
                    for lane in lanes(mask) {
                        let target = target(wave, lane);
                        wave.send(target, 1 << lane);
                        diverged |= target != first;
                    }
                    self.count_branch(block, diverged);
                }
                Exit::Barrier { next, .. } => {
                    wave.send(next, mask);
                    return Ok(Pause::Barrier(id, mask));
                }
                Exit::Return => {
                    wave.live &= !mask;
                    wave.returns.push((id, mask));
                }
            }

            if let Some(&(header, _)) = wave.waiting.last().filter(|(next, _)| *next <= id) {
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

    fn count_branch(&mut self, block: &Block, diverged: bool) {
        let counts = &mut self.lines[block.line as usize];
        counts[Counter::Branches] += 1;
        counts[Counter::DivergentBranches] += u64::from(diverged);
    }

    #[inline]
    fn step(&mut self, wave: &mut Wave, step: &Step, mask: Mask) {
        match *step {
            Step::Alu(alu, ref operands) => alu(&mut wave.registers, operands),
            Step::Copy { to, from } => wave.registers.copy(to, from),
            Step::Move { to, from } if wave.is_whole(mask) => wave.registers.copy(to, from),
            Step::Move { to, from } => wave.registers.blend(to, from, mask),
            Step::Undefine { first, count } => {
                (first..first + count).for_each(|reg| wave.registers.set_uniform(reg, POISON))
            }
            Step::Access(site) => self.access(wave, site, mask),
            Step::ArrayLength { to, variable, offset, stride } => {
                wave.registers.set_uniform(
                    to,
                    self.views[variable as usize].size.saturating_sub(offset) / stride,
                );
            }
            Step::Subgroup(ref operation) => {
                self.lines[operation.line as usize][Counter::SubgroupOperations] += 1;
                subgroup::run(operation, &mut wave.registers, mask, self.grid.width)
            }
            Step::Fence(fence) => self.order.fence(wave.index, mask, fence),
            Step::WaveBarrier(fence) => {
                self.order.wave_barrier(wave.index, mask, mask == wave.launched, fence)
            }
        }
    }
}
