//! What `isa` and `occupancy` print with `--json`.

use std::collections::BTreeMap;

use serde::Serialize;
use vklab_device::{Finding, KernelStats, Listing, Occupancy};

use crate::MetricSource;

/// This says how many waves of one kernel a compute unit of one GPU holds.
#[derive(Clone, Debug, Serialize)]
pub struct OccupancyReport {
    /// This is the name of the GPU's profile, such as `mi50`.
    pub gpu: String,
    /// This is the GPU's full name.
    pub title: String,
    /// This has the waves, what limits them, and what would raise them.
    #[serde(flatten)]
    pub occupancy: Occupancy,
    /// This says where the number of registers comes from. It is `None` if the user gave it.
    pub registers_source: Option<MetricSource>,
    /// Vulkan lets one workgroup have this many bytes of LDS.
    pub shared_limit: u32,
    /// These keys of the profile bear on occupancy, and no source confirms their values.
    pub unconfirmed: Vec<String>,
}

/// An inspection is what comes of compiling one shader for one GPU, without running it.
#[derive(Clone, Debug, Serialize)]
pub struct Inspection {
    /// This names the shader's file.
    pub file: String,
    /// The shader was compiled with these macros, each as `NAME=VALUE`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub definitions: Vec<String>,
    /// This names the driver's compiler, if one could be used.
    pub compiler: Option<String>,
    /// This says whether the registers are compiled or estimated.
    pub source: MetricSource,
    /// This says the same of each figure in `stats` that is known, by its name.
    pub sources: BTreeMap<&'static str, MetricSource>,
    /// If the registers are estimated, this says why no compiler gave them.
    pub estimated_because: Option<String>,
    /// These say what else a reader must know of the compiler.
    pub notes: Vec<String>,
    /// These are the registers and the memory that the kernel needs.
    #[serde(flatten)]
    pub stats: KernelStats,
    /// This is the occupancy that follows from the `stats`.
    pub occupancy: OccupancyReport,
    /// This is the shader's text at each stage of compilation.
    pub stages: Vec<Listing>,
    /// These are the compiler's warnings.
    pub findings: Vec<Finding>,
}
