//! What a kernel takes of a compute unit, and how many of its waves then fit.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize, Serializer};

/// What one workgroup of a kernel takes of a compute unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Footprint {
    /// Each lane takes so many vector registers.
    pub registers: u32,
    /// Each wave takes so many scalar registers, if that is known.
    pub scalar_registers: Option<u32>,
    /// The workgroup has so many invocations.
    pub workgroup: u32,
    pub shared_bytes: u32,
}

/// What a compute unit can run out of, which then limits its resident waves.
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

/// How many of a kernel's waves one compute unit holds at once, and why not more. Where two units pool
/// their workgroups, a count can end in a half.
#[derive(Clone, Debug, Serialize)]
pub struct Occupancy {
    #[serde(serialize_with = "count")]
    pub waves: f64,
    pub max_waves: u32,
    pub limit: Resource,
    /// Plain division, as lectures do it, would give so many waves.
    pub textbook_waves: u32,
    #[serde(flatten)]
    pub footprint: Footprint,
    #[serde(serialize_with = "count")]
    pub workgroups: f64,
    pub simds: u32,
    pub wave_size: u32,
    /// The hardware rounds registers and LDS up to these amounts.
    pub allocated_registers: u32,
    pub allocated_shared_bytes: u32,
    /// Each resource alone would leave room for so many waves.
    pub allowed: BTreeMap<Resource, f64>,
    pub remedies: Vec<Remedy>,
}

/// A suggestion for more occupancy: a changed footprint, and the waves that it would give.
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
