//! What `isa` and `occupancy` print with `--json`.

use serde::Serialize;
use vklab_device::{Finding, KernelStats, Listing, Occupancy};

use crate::MetricSource;

#[derive(Clone, Debug, Serialize)]
pub struct OccupancyReport {
    pub gpu: String,
    pub title: String,
    #[serde(flatten)]
    pub occupancy: Occupancy,
    /// `None` where the user gave the number.
    pub registers_source: Option<MetricSource>,
    /// The LDS that Vulkan lets one workgroup have.
    pub shared_limit: u32,
    /// The profile's keys that bear on this, and that no source confirms.
    pub unconfirmed: Vec<String>,
}

/// One shader, compiled for one GPU.
#[derive(Clone, Debug, Serialize)]
pub struct Inspection {
    pub file: String,
    pub compiler: Option<String>,
    /// Of the `stats`.
    pub source: MetricSource,
    pub estimated_because: Option<String>,
    #[serde(flatten)]
    pub stats: KernelStats,
    pub occupancy: OccupancyReport,
    pub stages: Vec<Listing>,
    /// The compiler's warnings.
    pub findings: Vec<Finding>,
}
