//! What a kind of device can do. Callers ask this, and never which kind a device is.

use serde::{Deserialize, Serialize};

/// What sets one kind of device apart from another.
///
/// A result stores them as the flag `is_model`, which tells the two kinds that exist.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "bool", into = "bool")]
pub struct Capabilities {
    /// A Vulkan driver runs the work, and reports the device's sizes and features. Otherwise vklab
    /// runs it in the host's memory, for a GPU that a profile describes.
    pub has_driver: bool,
    /// A clock times the work, so it runs many times. Otherwise it runs once, and its time is estimated.
    pub measures_time: bool,
    /// The device has a [`Profiler`](crate::Profiler), which counts and finds hazards.
    pub counts: bool,
}

impl Capabilities {
    pub const VULKAN: Self = Self { has_driver: true, measures_time: true, counts: false };
    pub const MODEL: Self = Self { has_driver: false, measures_time: false, counts: true };
}

impl From<bool> for Capabilities {
    fn from(is_model: bool) -> Self {
        if is_model { Self::MODEL } else { Self::VULKAN }
    }
}

impl From<Capabilities> for bool {
    fn from(capabilities: Capabilities) -> Self {
        !capabilities.has_driver
    }
}
