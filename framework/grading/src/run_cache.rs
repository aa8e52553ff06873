//! A submission's runs on disk, so that a later grading need not repeat them.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};
use vklab_lab::Result;
use vklab_results::Case;

use crate::disk;
use crate::evidence::TimeRatios;
use crate::verdict::CrossCheck;

/// What is stored of one submission. Each key is a hash of all that its entry depends on.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct RunCache {
    pub runs: BTreeMap<String, Case>,
    pub cross_checks: BTreeMap<String, CrossCheck>,
    pub ratios: BTreeMap<String, TimeRatios>,
    /// So many entries were made since the file was read.
    #[serde(skip)]
    pub new_entries: usize,
}

impl RunCache {
    /// A file that is missing or damaged gives `None`, and its runs are then made again.
    pub fn read(path: &Path) -> Option<Self> {
        disk::read_json(path).ok()
    }

    pub fn write_if_changed(&self, path: &Path) -> Result<()> {
        if self.new_entries == 0 && path.exists() {
            return Ok(());
        }
        disk::write(path, serde_json::to_vec(self).expect("every key in a result is text"))
    }
}
