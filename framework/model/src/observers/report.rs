//! The findings of one dispatch, in the order in which its observers made them.
//!
//! Once an undefined value has decided an index or a branch, what follows depends on bits that the
//! model made up. The report remembers where that has happened, so that no observer presents such a
//! symptom as a mistake of its own.

use std::cell::{Cell, RefCell};
use std::collections::{HashMap, HashSet};
use std::ops::Range;

use vklab_device::{Finding, FindingKind};
use vklab_interpreter::{Invocation, Mask};
use vklab_ir::{AccessId, LineId};

use crate::findings::Findings;

/// Occurrences with one key are one mistake. A pair of lines has the lower id first.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Key {
    Race([LineId; 2]),
    SameValue([LineId; 2]),
    Incoherent([LineId; 2]),
    /// The line is where the value began.
    Undefined(FindingKind, LineId),
    Other(FindingKind, LineId),
}

#[derive(Default)]
pub(super) struct Report {
    findings: RefCell<Findings<Key>>,
    /// The accesses that have had an undefined index.
    stray_accesses: RefCell<HashSet<AccessId>>,
    /// The invocations that have branched on an undefined value, 64 to an entry.
    stray_invocations: RefCell<HashMap<Invocation, Mask>>,
    has_gone_astray: Cell<bool>,
}

impl Report {
    /// It `has_gone_astray` if an earlier dispatch of the case has.
    pub fn new(has_gone_astray: bool) -> Self {
        Self { has_gone_astray: has_gone_astray.into(), ..Self::default() }
    }

    /// Notes that some lanes, from the invocation `first` on, have branched on an undefined value.
    pub fn go_astray(&self, first: Invocation, mask: Mask) {
        self.has_gone_astray.set(true);
        *self.stray_invocations.borrow_mut().entry(first / 64).or_default() |= mask << (first % 64);
    }

    /// Notes that an access has had an undefined index.
    pub fn access_goes_astray(&self, access: AccessId) {
        self.has_gone_astray.set(true);
        self.stray_accesses.borrow_mut().insert(access);
    }

    /// Says whether anything has, so that a write may be missing anywhere.
    pub fn has_gone_astray(&self) -> bool {
        self.has_gone_astray.get()
    }

    /// Gives those of some lanes, from the invocation `first` on, that have not gone astray.
    pub fn on_course(&self, first: Invocation, mask: Mask) -> Mask {
        let stray = self.stray_invocations.borrow().get(&(first / 64)).copied().unwrap_or(0);
        mask & !(stray >> (first % 64))
    }

    /// Gives those of some lanes whose execution of an access is the shader's own doing.
    pub fn meant(&self, access: AccessId, first: Invocation, mask: Mask) -> Mask {
        if self.stray_accesses.borrow().contains(&access) { 0 } else { self.on_course(first, mask) }
    }

    /// Says whether any of these invocations has gone astray.
    pub fn is_any_astray(&self, mut invocations: Range<Invocation>) -> bool {
        invocations.any(|invocation| self.on_course(invocation, 1) == 0)
    }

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
