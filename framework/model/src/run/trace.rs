//! Following some workgroups step by step: what their waves issue, and their longest chain of waits.
//!
//! A step starts as soon as its operands and the branches before it are ready, as if a compiler had
//! unrolled every loop and moved every load up. An index that a step has worked out before is free,
//! as if that compiler had kept it.

use super::cache::Level;
use super::{Grid, Machine};
use crate::Profile;
use crate::program::{Access, AccessKind, Block, Home, Root, Step, SubgroupKind};
use crate::registers::{Issue, Reg, Registers};

/// Of a dispatch, evenly spread.
const TRACED_GROUPS: u64 = 32;
/// The loads that a wave keeps in flight.
const IN_FLIGHT: usize = 8;
/// The indices that a wave can remember.
const KEPT: usize = 256;
// In cycles.
const ALU_LATENCY: f64 = 4.0;
const LDS_LATENCY: f64 = 32.0;
const BARRIER_LATENCY: f64 = 32.0;
const START_LATENCY: f64 = 200.0;
/// Beyond that of DRAM.
const LINK_MICROSECONDS: f64 = 1.0;

/// Of a value.
#[derive(Clone, Copy, Default)]
struct Ready {
    at: f64,
    /// It comes from memory, and not from ids and counters alone.
    is_data: bool,
    /// The loads from buffers that it has waited for, one after the other.
    rounds: u32,
}

impl Ready {
    fn and(self, other: Self) -> Self {
        Self {
            at: self.at.max(other.at),
            is_data: self.is_data || other.is_data,
            rounds: self.rounds.max(other.rounds),
        }
    }

    fn after(self, cycles: f64) -> Self {
        Self { at: self.at + cycles, ..self }
    }
}

/// In cycles since the workgroup's start.
#[derive(Clone, Default)]
struct WaveClock {
    /// Of each register.
    ready: Vec<Ready>,
    /// Hashes of a register and its value.
    kept: Vec<u64>,
    /// No step starts before this.
    floor: Ready,
    /// When its stores and its uses of LDS, which a barrier waits for, have left it.
    settled: f64,
    end: f64,
    /// When its last loads end, the oldest first: of buffers, and of LDS.
    in_flight: [[Ready; IN_FLIGHT]; 2],
    /// The most rounds of what it has put into LDS, which any load from there may depend on.
    rounds_in_lds: u32,
}

pub(super) struct Trace {
    pub is_on: bool,
    every: u64,
    waves: Vec<WaveClock>,
    /// Of the last access: the level that served it, or its offset in a local array.
    pub level: Level,
    pub offset: u32,
    // Sums over the traced workgroups.
    pub slots: f64,
    pub path: f64,
    pub steps: u64,
    /// The most of any traced wave.
    pub rounds: u32,
}

impl Trace {
    /// With `every_group`, the dispatch may end early, so none can be left for later.
    pub fn new(grid: &Grid, every_group: bool) -> Self {
        let groups = grid.groups.iter().fold(1u64, |all, &count| all.saturating_mul(count.into()));
        // Odd, so that it does not keep to one column of the grid.
        let every = if every_group { 1 } else { (groups / TRACED_GROUPS) | 1 };
        let waves = vec![WaveClock::default(); grid.waves()];
        Self {
            is_on: false,
            every,
            waves,
            level: Level::L1,
            offset: 0,
            slots: 0.0,
            path: 0.0,
            steps: 0,
            rounds: 0,
        }
    }

    pub fn start_workgroup(&mut self, group: u64, registers: usize) {
        self.is_on = group % self.every == self.every / 2;
        if self.is_on {
            self.waves.fill_with(|| WaveClock {
                ready: vec![Ready::default(); registers],
                kept: vec![0; KEPT],
                ..WaveClock::default()
            });
        }
    }

    pub fn exit(&mut self, wave: usize, block: &Block) {
        let clock = &mut self.waves[wave];
        clock.floor = Ready { is_data: false, ..clock.start(block.exit.decider()) };
    }

    pub fn barrier(&mut self) {
        if self.is_on {
            let last =
                self.waves.iter().map(|wave| wave.floor.at.max(wave.settled)).fold(0.0, f64::max);
            let rounds = self.waves.iter().map(|wave| wave.floor.rounds.max(wave.rounds_in_lds));
            let rounds = rounds.max().unwrap_or_default();
            let floor = Ready { at: last + BARRIER_LATENCY, is_data: false, rounds };
            self.waves.iter_mut().for_each(|wave| wave.floor = floor);
        }
    }

    pub fn end_workgroup(&mut self, steps: u64) {
        if self.is_on {
            let end = self.waves.iter().map(|wave| wave.floor.at.max(wave.end)).fold(0.0, f64::max);
            (self.path, self.steps) = (self.path + START_LATENCY + end, self.steps + steps);
        }
    }
}

impl WaveClock {
    fn start(&self, read: impl IntoIterator<Item = Reg>) -> Ready {
        read.into_iter().map(|reg| self.ready[reg as usize]).fold(self.floor, Ready::and)
    }

    fn finish(&mut self, written: impl IntoIterator<Item = Reg>, ready: Ready) {
        written.into_iter().for_each(|reg| self.ready[reg as usize] = ready);
        self.end = self.end.max(ready.at);
    }

    /// Whether the register has had this value before.
    fn repeats(&mut self, registers: &Registers, reg: Reg, width: usize) -> bool {
        let mix = |hash: u64, word: u32| {
            (hash.rotate_left(29) ^ u64::from(word)).wrapping_mul(0x9e37_79b9_7f4a_7c15)
        };
        let hash = [0, 1, width - 1]
            .map(|lane| registers.get(reg, lane))
            .into_iter()
            .fold(mix(1, reg), mix);
        std::mem::replace(&mut self.kept[(hash >> 32) as usize % KEPT], hash) == hash
    }

    /// `in_lds` is also the place of its loads in flight. Gives the rounds by its end.
    fn memory(&mut self, access: &Access, in_lds: bool, latency: f64) -> u32 {
        let mut start = Ready { is_data: true, ..self.start(access.read()) };
        if in_lds && access.kind != AccessKind::Load {
            self.rounds_in_lds = self.rounds_in_lds.max(start.rounds);
        }
        if access.kind != AccessKind::Store {
            let in_flight = &mut self.in_flight[usize::from(in_lds)];
            start = start.and(in_flight[0]);
            start.rounds =
                if in_lds { start.rounds.max(self.rounds_in_lds) } else { start.rounds + 1 };
            in_flight.rotate_left(1);
            in_flight[IN_FLIGHT - 1] = start.after(latency);
        }
        if in_lds || access.kind == AccessKind::Store {
            self.settled = self.settled.max(start.at + if in_lds { latency } else { 0.0 });
        }
        self.finish(access.written(), start.after(latency));
        start.rounds
    }

    /// An element of a local array is a register like any other.
    fn local(&mut self, access: &Access, first: Reg) {
        for part in &access.parts {
            for (reg, element) in part.value.registers().zip(first + part.offset..) {
                let (to, from) =
                    if access.kind == AccessKind::Load { (reg, element) } else { (element, reg) };
                if (element as usize) < self.ready.len() {
                    self.ready[to as usize] = self.start([from].into_iter().chain(access.dynamic));
                }
            }
        }
    }
}

fn latency(profile: &Profile, level: Level) -> f64 {
    match level {
        Level::L1 => profile.l1_latency.into(),
        Level::L2 => profile.l2_latency.into(),
        Level::Dram => profile.dram_latency.into(),
        Level::Link => f64::from(profile.dram_latency) + LINK_MICROSECONDS * profile.clock,
    }
}

impl Machine<'_> {
    /// Comes after the step has run.
    #[inline(never)]
    pub(super) fn follow(&mut self, wave: usize, registers: &Registers, step: &Step) {
        let (profile, trace) = (self.profile, &mut self.trace);
        let clock = &mut trace.waves[wave];
        // The issue bound has the cycles in which the SIMD works on the wave.
        let busy = (self.grid.width as u32 * profile.simds) as f64 / f64::from(profile.lanes);
        let stall = (ALU_LATENCY - busy).max(0.0);
        match *step {
            Step::Alu(_, ref operands) => {
                let start = clock.start(operands.read());
                let slots = match operands.issue {
                    Issue::Free => 0.0,
                    _ if registers.uniform(operands.result).is_some() => 0.0,
                    _ if !start.is_data
                        && clock.repeats(registers, operands.result, self.grid.width) =>
                    {
                        0.0
                    }
                    Issue::Plain => 1.0,
                    Issue::Double => profile.double_cost.into(),
                    Issue::Slow => 4.0,
                    Issue::Division => 20.0,
                };
                trace.slots += slots;
                clock.finish(operands.written(), start.after(stall * f64::min(slots, 1.0)));
            }
            Step::Copy { to, from } | Step::Move { to, from } => {
                clock.ready[to as usize] = clock.ready[from as usize]
            }
            Step::Access(site) => {
                let access = &self.program.accesses[site as usize];
                trace.slots += access.requests.len() as f64;
                match access.root {
                    Root::Registers(first) => {
                        clock.local(access, first.saturating_add(trace.offset).min(1 << 30))
                    }
                    Root::Memory(variable) => {
                        let rounds = match self.program.variables[variable as usize].home {
                            Home::Push => 0,
                            Home::Shared { .. } => clock.memory(access, true, LDS_LATENCY),
                            _ => clock.memory(access, false, latency(profile, trace.level)),
                        };
                        trace.rounds = trace.rounds.max(rounds);
                    }
                }
            }
            Step::Subgroup(ref operation) => {
                let is_tree = matches!(operation.kind, SubgroupKind::Reduce(..));
                let depth = if is_tree { f64::from(self.grid.width.ilog2()) } else { 1.0 };
                trace.slots += depth * operation.sources.len().max(1) as f64;
                let start =
                    clock.start(operation.sources.iter().flat_map(|value| value.registers()));
                clock.finish(
                    operation.results.iter().flat_map(|value| value.registers()),
                    start.after(depth * ALU_LATENCY),
                );
            }
            _ => {}
        }
    }
}
