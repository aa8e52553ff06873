//! The figures of a GPU that the observers need.

use serde::{Deserialize, Serialize};

/// The part of a GPU's profile that affects one dispatch. Each field is the key of that name in
/// `docs/profiles.md`.
#[derive(Clone, Copy)]
pub struct Hardware {
    pub sector: u32,
    pub banks: u32,
    pub bank_groups: BankGroups,
    pub simds: u32,
    pub clock: f64,
    pub lanes: u32,
    pub double_cost: u32,
    pub l1: u64,
    pub l2: u64,
    pub l1_latency: u32,
    pub l2_latency: u32,
    pub dram_latency: u32,
}

/// The rule for which lanes LDS serves together in a read of more than 32 bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum BankGroups {
    #[default]
    Consecutive,
    Amd,
    Nvidia,
}
