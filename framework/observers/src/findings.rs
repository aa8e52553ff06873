//! Findings, with their repeats folded.

use vklab_device::{Finding, FindingKind, Severity};

/// More would only follow from the first ones.
const MAX_FINDINGS: usize = 32;

/// Findings with one key are one mistake.
pub struct Findings<K>(Vec<(K, u8, Finding)>);

impl<K> Default for Findings<K> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<K: PartialEq> Findings<K> {
    /// Counts a repeat, if the key has a finding.
    pub fn repeat(&mut self, key: &K, count: u64) -> bool {
        self.0
            .iter_mut()
            .find(|(known, ..)| known == key)
            .map(|(.., finding)| finding.count += count)
            .is_some()
    }

    /// The first occurrence with the highest `rank` describes them all.
    pub fn add(&mut self, key: K, rank: u8, count: u64, describe: impl FnOnce() -> Finding) {
        let is_full = self.0.len() == MAX_FINDINGS;
        match self.0.iter_mut().find(|(known, ..)| *known == key) {
            Some((_, best, finding)) if rank > *best => {
                (*best, *finding) = (rank, Finding { count: finding.count + count, ..describe() })
            }
            Some((.., finding)) => finding.count += count,
            None => {
                // An error always finds room among warnings.
                let warning = self
                    .0
                    .iter()
                    .rposition(|(.., finding)| !finding.is_error())
                    .filter(|_| is_full);
                if !is_full || warning.map(|warning| self.0.remove(warning)).is_some() {
                    self.0.push((key, rank, Finding { count, ..describe() }));
                }
            }
        }
    }

    /// A warning about a race is left out where the same line has an error.
    pub fn take(&mut self) -> Vec<Finding> {
        let mut all: Vec<_> = self.0.drain(..).map(|(.., finding)| finding).collect();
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
