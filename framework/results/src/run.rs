//! A whole run.

use serde::{Deserialize, Serialize};
use vklab_device::{DeviceInfo, Peaks};

use crate::{Case, Cause, Plot, Status};

pub const FORMAT: u32 = 1;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Run {
    pub format: u32,
    pub experiment: String,
    pub title: String,
    pub sweep: Option<String>,
    pub seed: u64,
    /// False if the run was interrupted, or is still going.
    pub complete: bool,
    pub machine: Machine,
    pub devices: Vec<DeviceRecord>,
    /// What a reader must know to interpret the figures.
    pub notices: Vec<String>,
    pub view: View,
    pub cases: Vec<Case>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Machine {
    pub vklab: String,
    pub host: String,
    pub kernel: String,
    pub cpu: Option<String>,
    pub cores: Option<usize>,
    pub memory: Option<u64>,
    /// The node that the worker was pinned to.
    pub numa_node: Option<u32>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct DeviceRecord {
    #[serde(flatten)]
    pub info: DeviceInfo,
    pub outside_load: OutsideLoad,
    /// Of a model, or of a card that a profile describes.
    pub peaks: Option<Peaks>,
}

/// What others did with a device as the run began, where the driver tells.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct OutsideLoad {
    pub busy_percent: Option<u32>,
    /// Bytes of device memory that the driver's budget kept from this run.
    pub memory_withheld: Option<u64>,
}

/// How the manifest wants its results shown.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct View {
    /// The table's metrics. Empty means all.
    pub columns: Vec<String>,
    /// The parameters that are sizes in bytes.
    pub sizes: Vec<String>,
    pub plots: Vec<Plot>,
}

impl Run {
    pub fn count(&self, status: Status) -> usize {
        self.cases.iter().filter(|case| case.status == status).count()
    }

    /// Some work under test failed, crashed or hung.
    pub fn has_failed(&self) -> bool {
        self.cases.iter().any(|case| case.status == Status::Fail || case.cause == Some(Cause::Work))
    }

    /// A case was past this machine's means, or every case was skipped.
    pub fn could_not_run(&self) -> bool {
        let too_large = self.cases.iter().any(|case| case.cause == Some(Cause::Machine));
        too_large || self.count(Status::Skip) == self.cases.len()
    }
}
