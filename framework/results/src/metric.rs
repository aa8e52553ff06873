//! A figure, and where it came from. What is unknown has no metric; it is never 0.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vklab_device::Bound;

/// Starts the name of the model's estimate of a measured metric.
pub const PREDICTED: &str = "predicted_";
/// The waves of a kernel that a compute unit holds.
pub const RESIDENT_WAVES: &str = "resident_waves";
/// Those as a percentage of the most that it can hold.
pub const OCCUPANCY: &str = "occupancy";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Metric {
    pub value: f64,
    pub unit: String,
    pub source: MetricSource,
    /// For a time that was sampled.
    #[serde(flatten)]
    pub sampling: Option<Sampling>,
    /// For a time that was estimated: what most of it waits for.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bound: Option<Bound>,
}

impl Metric {
    pub fn new(value: f64, unit: &str, source: MetricSource) -> Self {
        Self { value, unit: unit.into(), source, sampling: None, bound: None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum MetricSource {
    /// A clock, or a real device's answer.
    Measured,
    /// An exact count.
    Counted,
    /// A driver's compiler.
    Compiled,
    /// A formula.
    Estimated,
    /// A data sheet.
    Spec,
}

impl MetricSource {
    pub fn name(self) -> &'static str {
        ["measured", "counted", "compiled", "estimated", "spec"][self as usize]
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Sampling {
    pub samples: usize,
    /// The range of the middle half of the samples, as a share of the median. One sample has none.
    pub spread: Option<f64>,
    pub min: f64,
    pub max: f64,
    /// The median was still uncertain when the time budget ended.
    pub noisy: bool,
    pub clock: Clock,
    pub cache: Cache,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Clock {
    /// Timestamp queries.
    Device,
    /// The CPU's clock, which also counts submitting and waiting.
    Host,
    /// A sum of times from both.
    Mixed,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Cache {
    /// As the previous run left them.
    #[default]
    Hot,
    /// Overwritten before each sample.
    Cold,
}
