//! The findings of one dispatch, in the order in which its observers made them.
//!
//! Once an undefined value has decided an index or a branch, what follows depends on bits that the
//! model made up. The report remembers where that has happened, so that no observer presents such a
//! symptom as a mistake of its own.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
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

/// A set of invocations, 64 to an entry. Its methods take lanes from the invocation `first` on.
#[derive(Default)]
struct Invocations(HashMap<Invocation, Mask>);

impl Invocations {
    fn add(&mut self, first: Invocation, mask: Mask) {
        *self.0.entry(first / 64).or_default() |= mask << (first % 64);
    }

    fn without(&self, first: Invocation, mask: Mask) -> Mask {
        mask & !self.0.get(&(first / 64)).map_or(0, |members| members >> (first % 64))
    }
}

#[derive(Default)]
pub(super) struct Report {
    findings: RefCell<Findings<Key>>,
    /// For each access, the invocations that have had an undefined index there.
    stray_accesses: RefCell<HashMap<AccessId, Invocations>>,
    /// The invocations that have branched on an undefined value.
    stray_invocations: RefCell<Invocations>,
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
        self.stray_invocations.borrow_mut().add(first, mask);
    }

    /// Notes that some lanes have had an undefined index in an access.
    pub fn access_goes_astray(&self, access: AccessId, first: Invocation, mask: Mask) {
        self.has_gone_astray.set(true);
        self.stray_accesses.borrow_mut().entry(access).or_default().add(first, mask);
    }

    /// Says whether anything has, so that a write may be missing anywhere.
    pub fn has_gone_astray(&self) -> bool {
        self.has_gone_astray.get()
    }

    /// Gives those of some lanes, from the invocation `first` on, that have not gone astray.
    pub fn on_course(&self, first: Invocation, mask: Mask) -> Mask {
        self.stray_invocations.borrow().without(first, mask)
    }

    /// Gives those of some lanes whose execution of an access is the shader's own doing.
    pub fn meant(&self, access: AccessId, first: Invocation, mask: Mask) -> Mask {
        let mask = self.on_course(first, mask);
        self.stray_accesses.borrow().get(&access).map_or(mask, |stray| stray.without(first, mask))
    }

    /// Counts those of some invocations that have gone astray.
    pub fn count_astray(&self, invocations: Range<Invocation>) -> usize {
        invocations.filter(|&invocation| self.on_course(invocation, 1) == 0).count()
    }

    /// The first occurrence with the highest `rank` describes them all.
    pub fn add(&self, key: Key, rank: u8, count: u64, describe: impl FnOnce() -> Finding) {
        self.findings.borrow_mut().add(key, rank, count, describe);
    }

    /// Counts a repeat, and says whether the key has a finding to count it for.
    pub fn repeat(&self, key: Key) -> bool {
        self.findings.borrow_mut().repeat(&key, 1)
    }

    /// A faulty load gives a number that the model made up, which may then lie outside an operation's
    /// domain. So such an operation comes after the faults of memory, and points to them.
    pub fn finish(&self) -> Vec<Finding> {
        let mut findings = self.findings.borrow_mut().take();
        if findings.iter().any(Finding::is_faulty_access) {
            findings.sort_by_key(|finding| finding.kind == FindingKind::Undefined);
            for finding in findings.iter_mut().filter(|it| it.kind == FindingKind::Undefined) {
                finding.message +=
                    ". But mend the faulty access first, since the operand may come from there";
            }
        }
        findings
    }
}
