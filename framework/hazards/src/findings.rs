//! Findings, with their repeats folded.

use vklab_device::{Finding, FindingKind, Severity};

/// The most findings that are kept. More would mostly be consequences of the first ones.
const MAX_FINDINGS: usize = 32;

/// A list of findings in which all occurrences with one key are folded into one finding.
pub struct Findings<K>(Vec<Entry<K>>);

struct Entry<K> {
    key: K,
    /// The rank of the occurrence that `finding` describes.
    rank: u8,
    finding: Finding,
}

impl<K> Default for Findings<K> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<K: PartialEq> Findings<K> {
    /// Counts repeats of the key's finding, and returns whether there is one.
    pub(crate) fn repeat(&mut self, key: &K, count: u64) -> bool {
        let Some(entry) = self.0.iter_mut().find(|entry| entry.key == *key) else { return false };
        entry.finding.count += count;
        true
    }

    /// Adds `count` occurrences. The first occurrence with the highest `rank` describes them all.
    pub fn add(&mut self, key: K, rank: u8, count: u64, describe: impl FnOnce() -> Finding) {
        if let Some(entry) = self.0.iter_mut().find(|entry| entry.key == key) {
            if rank > entry.rank {
                entry.rank = rank;
                entry.finding = Finding { count: entry.finding.count, ..describe() };
            }
            entry.finding.count += count;
            return;
        }
        if self.0.len() == MAX_FINDINGS {
            // The last warning makes room, so that warnings never keep out an error.
            let Some(warning) = self.0.iter().rposition(|entry| !entry.finding.is_error()) else {
                return;
            };
            self.0.remove(warning);
        }
        self.0.push(Entry { key, rank, finding: Finding { count, ..describe() } });
    }

    /// Removes and returns all findings. A warning about a race is left out where the same line has
    /// an error.
    pub fn take(&mut self) -> Vec<Finding> {
        let mut all: Vec<_> = self.0.drain(..).map(|entry| entry.finding).collect();
        let errors =
            all.iter().filter(|finding| finding.kind == FindingKind::Race && finding.is_error());
        let lines: Vec<_> = errors
            .flat_map(|error| [error.line, error.other_line].map(|line| (error.file.clone(), line)))
            .collect();
        all.retain(|finding| {
            finding.severity == Severity::Error
                || !lines.contains(&(finding.file.clone(), finding.line))
        });
        all
    }
}
