//! The size of a GPU's last cache, which work must exceed to measure DRAM.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::Bytes;

/// The cache that is nearest to a GPU's DRAM: its L2, or AMD's Infinity Cache.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LastCache {
    pub bytes: u64,
    pub source: CacheSource,
}

/// How the size of a cache is known. Vulkan does not report it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum CacheSource {
    /// A profile describes the card.
    Profile,
    /// No card with this chip has more.
    Chip,
    /// The chip is unknown, so this is the most that any GPU with a Vulkan driver has.
    Assumed,
}

impl fmt::Display for LastCache {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let bytes = Bytes(self.bytes);
        match self.source {
            CacheSource::Profile => write!(formatter, "{bytes} (by its profile)"),
            CacheSource::Chip => write!(formatter, "at most {bytes} (by its chip)"),
            CacheSource::Assumed => write!(formatter, "at most {bytes} (assumed)"),
        }
    }
}
