//! The observer that gives the estimate, for a sample of the workgroups, the instructions that
//! their waves issue and their longest chain of waits.
//!
//! An instruction starts as soon as its operands and the branches before it are ready, as if a
//! compiler had unrolled every loop and moved every load up. An index that an instruction has
//! worked out before is free, as if that compiler had kept it.

use std::cell::Cell;

use vklab_interpreter::{MemoryAccess, Observer, Wave};
use vklab_ir::analysis::{Dependence, IssueCost};
use vklab_ir::{
    Access, AccessKind, AccessRoot, BlockId, Compute, Fence, InstructionId, InstructionKind,
    MemoryClass, SubgroupKind, Table, Value,
};

use super::Context;
use super::caches::MemoryLevel;
use super::chains::{ChainLength, Chains, Operation, is_sampled};
use crate::Hardware;

/// About this many workgroups of a dispatch are followed.
const SAMPLED_WORKGROUPS: u64 = 32;
/// The loads that a wave keeps in flight.
const IN_FLIGHT: usize = 8;
/// The indices that a wave can remember.
const RECENT_INDICES: usize = 256;
// These latencies are in cycles.
const ALU_LATENCY: f64 = 4.0;
const LDS_LATENCY: f64 = 32.0;
const BARRIER_LATENCY: f64 = 32.0;
const START_LATENCY: f64 = 200.0;
/// The link adds this to the latency of DRAM.
const LINK_MICROSECONDS: f64 = 1.0;

/// When a value is ready.
#[derive(Clone, Copy, Default)]
struct ReadyTime {
    /// The cycles since the workgroup's start.
    at: f64,
    /// The value comes from memory, and not from ids and counters alone.
    is_data: bool,
}

impl ChainLength for ReadyTime {
    #[inline]
    fn and(self, other: Self) -> Self {
        let at = if other.at > self.at { other.at } else { self.at };
        Self { at, is_data: self.is_data | other.is_data }
    }
}

impl ReadyTime {
    fn after(self, cycles: f64) -> Self {
        Self { at: self.at + cycles, ..self }
    }
}

/// The indices that a wave has computed lately, each as a hash of a register and its value.
struct RecentIndices(Vec<u64>);

impl RecentIndices {
    /// Returns whether an instruction has given this result before.
    #[inline]
    fn repeats(&mut self, wave: &Wave, result: Value, width: usize) -> bool {
        let mix = |hash: u64, word: u32| {
            (hash.rotate_left(29) ^ u64::from(word)).wrapping_mul(0x9e37_79b9_7f4a_7c15)
        };
        let words = [0, 1, width - 1].map(|lane| wave.low_word(result, lane));
        let hash = words.into_iter().fold(mix(1, wave.register(result)), mix);
        std::mem::replace(&mut self.0[(hash >> 32) as usize % RECENT_INDICES], hash) == hash
    }
}

/// The timing of one wave of a sampled workgroup.
struct WaveClock<'a> {
    chains: Chains<'a, ReadyTime>,
    recent_indices: RecentIndices,
    /// The cycle by which the wave's stores and its uses of LDS are done. A barrier waits for
    /// those.
    stores_end: f64,
    /// The cycle at which the wave's last operation ends.
    end: f64,
    /// For each [`MemoryClass`], this has the ends of the last loads, the oldest first.
    in_flight: [[f64; IN_FLIGHT]; 2],
}

impl WaveClock<'_> {
    fn access(&mut self, access: &Access, class: MemoryClass, latency: f64) {
        let mut start = self.chains.start(access.operands()).at;
        if access.kind != AccessKind::Store {
            let in_flight = &mut self.in_flight[class as usize];
            start = start.max(in_flight[0]);
            in_flight.copy_within(1.., 0);
            in_flight[IN_FLIGHT - 1] = start + latency;
        }
        if class == MemoryClass::Shared {
            self.stores_end = self.stores_end.max(start + latency);
        } else if access.kind == AccessKind::Store {
            self.stores_end = self.stores_end.max(start);
        }
        self.chains.finish(access.results(), ReadyTime { at: start + latency, is_data: true });
        self.end = self.end.max(start + latency);
    }
}

/// The work of the sampled workgroups, summed.
#[derive(Clone, Copy, Default)]
pub(super) struct SampledWork {
    /// The issue slots: how often a SIMD issues an instruction for one wave.
    pub issue_slots: f64,
    /// The cycles of the longest chains of waits.
    pub path: f64,
    pub steps: u64,
}

pub(super) struct CriticalPath<'a> {
    context: Context<'a>,
    issue_costs: &'a Table<InstructionId, IssueCost>,
    /// The level of memory that serves the current access.
    served_by: &'a Cell<MemoryLevel>,
    /// The dispatch may end early, so no workgroup can be left for later.
    samples_all: bool,
    /// The cycles that a dependent operation waits beyond those in which the SIMD works on the
    /// wave.
    stall: f64,
    /// The waves of the running workgroup, or none if it is not in the sample.
    waves: Vec<WaveClock<'a>>,
    sampled: SampledWork,
}

impl<'a> CriticalPath<'a> {
    pub fn new(
        context: Context<'a>,
        issue_costs: &'a Table<InstructionId, IssueCost>,
        served_by: &'a Cell<MemoryLevel>,
        samples_all: bool,
    ) -> Self {
        let hardware = context.hardware;
        let busy =
            f64::from(context.grid.width as u32 * hardware.simds) / f64::from(hardware.lanes);
        let stall = (ALU_LATENCY - busy).max(0.0);
        let sampled = SampledWork::default();
        Self { context, issue_costs, served_by, samples_all, stall, waves: Vec::new(), sampled }
    }

    pub fn finish(self) -> SampledWork {
        self.sampled
    }

    /// Charges the operations that a wave has just run their issue slots and their latency.
    fn follow(&mut self, wave: &Wave, dependences: &[Dependence]) {
        let Context { program, hardware, grid, .. } = self.context;
        let WaveClock { chains, recent_indices, end, .. } = &mut self.waves[wave.index()];
        chains.follow(dependences, |operation, start| {
            let (issue_slots, cycles) = match operation {
                Operation::Compute(id) => {
                    let issue_slots = match self.issue_costs[id] {
                        IssueCost::Free => return start,
                        IssueCost::Plain => 1.0,
                        IssueCost::Double => hardware.double_cost.into(),
                        IssueCost::Slow => 4.0,
                        IssueCost::Division => 20.0,
                    };
                    if let InstructionKind::Compute(Compute { result, .. }) =
                        program.instructions[id].kind
                        && (wave.is_uniform(result)
                            || !start.is_data && recent_indices.repeats(wave, result, grid.width))
                    {
                        return start;
                    }
                    (issue_slots, self.stall * f64::min(issue_slots, 1.0))
                }
                Operation::Subgroup(subgroup) => {
                    let is_tree = matches!(subgroup.kind, SubgroupKind::Reduce(..));
                    let depth = if is_tree { f64::from(grid.width.ilog2()) } else { 1.0 };
                    (depth * subgroup.sources.len().max(1) as f64, depth * ALU_LATENCY)
                }
            };
            self.sampled.issue_slots += issue_slots;
            *end = end.max(start.at + cycles);
            start.after(cycles)
        });
    }
}

fn latency(hardware: &Hardware, level: MemoryLevel) -> f64 {
    match level {
        MemoryLevel::L1 => hardware.l1_latency.into(),
        MemoryLevel::L2 => hardware.l2_latency.into(),
        MemoryLevel::Dram => hardware.dram_latency.into(),
        MemoryLevel::Link => f64::from(hardware.dram_latency) + LINK_MICROSECONDS * hardware.clock,
    }
}

impl Observer for CriticalPath<'_> {
    fn workgroup_began(&mut self, ordinal: u64) {
        let grid = self.context.grid;
        self.waves.clear();
        if self.samples_all || is_sampled(&grid, ordinal, SAMPLED_WORKGROUPS) {
            self.waves.resize_with(grid.waves(), || WaveClock {
                chains: Chains::new(self.context),
                recent_indices: RecentIndices(vec![0; RECENT_INDICES]),
                stores_end: 0.0,
                end: 0.0,
                in_flight: Default::default(),
            });
        }
    }

    fn workgroup_ended(&mut self, _: &[Wave], steps: u64) {
        let ends = self.waves.iter().map(|wave| wave.chains.control.at.max(wave.end));
        if let Some(end) = ends.reduce(f64::max) {
            self.sampled.path = self.sampled.path + START_LATENCY + end;
            self.sampled.steps += steps;
        }
    }

    #[inline]
    fn block_ran(&mut self, wave: &Wave, block: BlockId, _diverged: bool) {
        if self.waves.is_empty() {
            return;
        }
        self.follow(wave, self.context.dependences.before_exit(block));
        let chains = &mut self.waves[wave.index()].chains;
        let decided = chains.after_exit(&self.context.program.blocks[block]);
        chains.control = ReadyTime { is_data: false, ..decided };
    }

    #[inline]
    fn access(&mut self, wave: &Wave, event: &MemoryAccess) {
        if self.waves.is_empty() {
            return;
        }
        self.follow(wave, self.context.dependences.before_access(event.id));
        let clock = &mut self.waves[wave.index()];
        let access = event.access;
        let context = &self.context;
        self.sampled.issue_slots += access.requests.len() as f64;
        match (access.root, context.program.class(access)) {
            (AccessRoot::Local(local), _) => {
                clock.chains.local(&context.program.locals[local], event)
            }
            (_, Some(MemoryClass::Shared)) => {
                clock.access(access, MemoryClass::Shared, LDS_LATENCY)
            }
            (_, Some(MemoryClass::Buffer)) => clock.access(
                access,
                MemoryClass::Buffer,
                latency(context.hardware, self.served_by.get()),
            ),
            (_, None) => {}
        }
    }

    fn workgroup_barrier(&mut self, _: BlockId, _: Fence) {
        let arrivals = self.waves.iter().map(|wave| wave.chains.control.at.max(wave.stores_end));
        let control =
            ReadyTime { at: arrivals.fold(0.0, f64::max) + BARRIER_LATENCY, is_data: false };
        self.waves.iter_mut().for_each(|wave| wave.chains.control = control);
    }
}
