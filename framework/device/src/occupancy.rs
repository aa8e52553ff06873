//! What a kernel takes of a compute unit, and how many of its waves then fit.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize, Serializer};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Footprint {
    /// Of each lane.
    pub registers: u32,
    /// Of each wave, where they are known.
    pub scalar_registers: Option<u32>,
    /// Invocations.
    pub workgroup: u32,
    pub shared_bytes: u32,
}

/// What can run out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Resource {
    Waves,
    Registers,
    Lds,
    ScalarRegisters,
    Workgroups,
}

impl Resource {
    pub fn title(self) -> &'static str {
        ["wave slots", "registers", "LDS", "scalar registers", "workgroup slots"][self as usize]
    }
}

/// All counts are for one compute unit. Where two units pool their workgroups, a count can end in a half.
#[derive(Clone, Debug, Serialize)]
pub struct Occupancy {
    #[serde(serialize_with = "count")]
    pub waves: f64,
    pub max_waves: u32,
    pub limit: Resource,
    /// By plain division, as lectures do it.
    pub textbook_waves: u32,
    #[serde(flatten)]
    pub footprint: Footprint,
    #[serde(serialize_with = "count")]
    pub workgroups: f64,
    pub simds: u32,
    pub wave_size: u32,
    /// After the hardware's rounding.
    pub allocated_registers: u32,
    pub allocated_shared_bytes: u32,
    /// The waves that each resource alone would leave room for.
    pub allowed: BTreeMap<Resource, f64>,
    pub remedies: Vec<Remedy>,
}

/// A changed kernel that has more waves.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Remedy {
    #[serde(flatten)]
    pub footprint: Footprint,
    #[serde(serialize_with = "count")]
    pub waves: f64,
}

/// A whole number is written as an integer.
fn count<S: Serializer>(value: &f64, serializer: S) -> Result<S::Ok, S::Error> {
    if value.fract() == 0.0 {
        serializer.serialize_u64(*value as u64)
    } else {
        serializer.serialize_f64(*value)
    }
}
