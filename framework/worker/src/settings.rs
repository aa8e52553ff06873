//! What a case runs on, and within which limits.

use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use vklab_model::{ModelSettings, Profile};
use vklab_results::Cache;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CaseSettings {
    /// All on Vulkan, or all models.
    pub devices: Vec<Target>,
    pub model_settings: ModelSettings,
    /// A model takes its registers from the card's own compiler, where that is installed.
    pub compiles: bool,
    pub cross_check: bool,
    /// A lab's `grading` fixes the limits, so no finding advises an option that would raise one.
    pub is_graded: bool,
    /// Only on the model.
    pub sabotage: Option<Sabotage>,
    pub seed: u64,
    pub timing: Timing,
    pub timeout: Duration,
    pub memory_limit: u64,
    /// Shaders on which the compiler has crashed or hung in this run, each with the reason.
    pub refused_shaders: Vec<(PathBuf, String)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Target {
    /// By its index.
    Vulkan(usize),
    Model(Box<Profile>),
}

/// Work that a lab's checks must not accept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Sabotage {
    /// The measured work does not run.
    Untouched,
    /// Every output is all zeros.
    Zeros,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Timing {
    /// The checked run is the only one.
    pub once: bool,
    pub cache: Cache,
    /// For the samples of one measurement. `None` is the device's default.
    pub budget: Option<Duration>,
    /// The longest that a submit should take. `None` is the device's default, and zero is off.
    pub watchdog: Option<Duration>,
}
