//! The findings of one dispatch, in the order in which its observers made them.

use std::cell::RefCell;

use vklab_device::{Finding, FindingKind};
use vklab_ir::LineId;

use crate::findings::Findings;

/// Occurrences with one key are one mistake. A pair of lines has the lower id first.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Key {
    Race([LineId; 2]),
    SameValue([LineId; 2]),
    Incoherent([LineId; 2]),
    Other(FindingKind, LineId),
}

#[derive(Default)]
pub(super) struct Report {
    findings: RefCell<Findings<Key>>,
}

impl Report {
    /// The first occurrence with the highest `rank` describes them all.
    pub fn add(&self, key: Key, rank: u8, count: u64, describe: impl FnOnce() -> Finding) {
        self.findings.borrow_mut().add(key, rank, count, describe);
    }

    /// Counts a repeat, and says whether the key has a finding to count it for.
    pub fn repeat(&self, key: Key) -> bool {
        self.findings.borrow_mut().repeat(&key, 1)
    }

    pub fn finish(&self) -> Vec<Finding> {
        self.findings.borrow_mut().take()
    }
}
