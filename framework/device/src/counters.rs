//! What a device that counts has seen. `docs/model.md` defines each counter.

use std::ops::{Index, IndexMut};

use crate::Finding;

macro_rules! counters {
    ($($counter:ident $name:literal,)* ; $($inner:ident,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Counter {
            $($counter,)*
            $($inner,)*
        }

        impl Counter {
            /// Those that are metrics, with their names. The others only serve to derive figures.
            pub const NAMED: &[(Self, &str)] = &[$((Self::$counter, $name)),*];
            const ALL: &[Self] = &[$(Self::$counter,)* $(Self::$inner),*];
        }
    };
}
counters! {
    Waves "waves",
    Instructions "instructions",
    Flops "flops",
    GlobalLoadRequests "global_load_requests",
    GlobalStoreRequests "global_store_requests",
    GlobalAtomicRequests "global_atomic_requests",
    GlobalLoadBytes "global_load_bytes",
    GlobalStoreBytes "global_store_bytes",
    GlobalAtomicBytes "global_atomic_bytes",
    GlobalBytes "global_bytes",
    GlobalLoadSectors "global_load_sectors",
    GlobalStoreSectors "global_store_sectors",
    SharedLoadRequests "shared_load_requests",
    SharedStoreRequests "shared_store_requests",
    SharedAtomicRequests "shared_atomic_requests",
    SharedLoadBytes "shared_load_bytes",
    SharedStoreBytes "shared_store_bytes",
    SharedBankConflicts "shared_bank_conflicts",
    SubgroupOperations "subgroup_operations",
    DivergentBranches "divergent_branches",
    Barriers "barriers",
    LoopSteps "loop_steps",
    LoadRounds "load_rounds",
    FlattenedLoadRounds "flattened_load_rounds",
    Dispatches "dispatches",
    Submits "submits",
    Waits "waits",
    LinkBytes "link_bytes",
    CriticalLinkBytes "critical_link_bytes",
    CriticalCopyBytes "critical_copy_bytes",
    CopySpanBytes "copy_span_bytes",
    ;
    Branches,
    ActiveLanes,
    LaneSlots,
    WorstBankConflict,
}

pub const LANE_UTILIZATION: &str = "lane_utilization";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Counts([u64; Counter::ALL.len()]);

impl Default for Counts {
    fn default() -> Self {
        Self([0; Counter::ALL.len()])
    }
}

impl Index<Counter> for Counts {
    type Output = u64;

    fn index(&self, counter: Counter) -> &u64 {
        &self.0[counter as usize]
    }
}

impl IndexMut<Counter> for Counts {
    fn index_mut(&mut self, counter: Counter) -> &mut u64 {
        &mut self.0[counter as usize]
    }
}

impl Counts {
    /// For a counter that is a maximum.
    pub fn raise(&mut self, counter: Counter, to: u64) {
        self[counter] = self[counter].max(to);
    }

    pub fn add(&mut self, other: &Self) {
        for &counter in Counter::ALL {
            match counter {
                Counter::LoopSteps
                | Counter::LoadRounds
                | Counter::FlattenedLoadRounds
                | Counter::WorstBankConflict => self.raise(counter, other[counter]),
                _ => self[counter] += other[counter],
            }
        }
    }

    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// `None` if no instruction ran.
    pub fn lane_utilization(&self) -> Option<f64> {
        let slots = self[Counter::LaneSlots];
        (slots > 0).then(|| self[Counter::ActiveLanes] as f64 / slots as f64)
    }
}

pub struct LineCounts {
    pub file: String,
    pub line: usize,
    pub counts: Counts,
    /// What makes the line costly, in words.
    pub remarks: Vec<String>,
}

pub struct Observations {
    pub counts: Counts,
    pub lines: Vec<LineCounts>,
    /// Of all work, counted or not.
    pub findings: Vec<Finding>,
    /// The file and line of the first thing that depends on the wave size.
    pub subgroup_use: Option<(String, Option<usize>)>,
    /// The file and line of the atomic whose order most likely matters, if there is any.
    pub order_use: Option<(String, Option<usize>)>,
    /// The case as a whole ran out of steps, though none of its workgroups did.
    pub is_too_large: bool,
}
