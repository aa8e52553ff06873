//! The record that the detector keeps of one access.

use vklab_interpreter::Invocation;
use vklab_ir::AccessId;

use super::clock::Time;

/// One access by one invocation, at one time of the logical clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Stamp {
    pub invocation: Invocation,
    pub time: Time,
    pub access_id: AccessId,
}

/// Returns whether a stamp is that of a read, a write or an atomic.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum StampKind {
    Read,
    Write,
    Atomic,
}
