//! What an estimated time is made of.

use serde::{Deserialize, Serialize};

/// What a stretch of time waits for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Bound {
    Issue,
    Lds,
    Cache,
    Dram,
    Link,
    Launch,
    Latency,
    /// The CPU's own reading and writing of host memory.
    Host,
}

impl Bound {
    pub const ALL: [Self; 8] = [
        Self::Issue,
        Self::Lds,
        Self::Cache,
        Self::Dram,
        Self::Link,
        Self::Launch,
        Self::Latency,
        Self::Host,
    ];

    pub fn title(self) -> &'static str {
        match self {
            Self::Issue => "issue rate",
            Self::Lds => "LDS",
            Self::Cache => "cache",
            Self::Dram => "DRAM",
            Self::Link => "host link",
            Self::Launch => "launch cost",
            Self::Latency => "exposed latency",
            Self::Host => "CPU copies",
        }
    }
}

/// A GPU's limits by its data sheet, in GFLOP/s and GB/s.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Peaks {
    /// The profile that gives them.
    pub profile: String,
    /// Of 32-bit floats.
    pub gflops: f64,
    /// Of DRAM.
    pub bandwidth: f64,
    /// Of all first-level caches together.
    pub cache_bandwidth: f64,
    /// Each way. An integrated GPU has no link.
    pub link: Option<f64>,
}
