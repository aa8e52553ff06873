//! What one wave does on one visit of a source line.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::{Deserialize, Serialize};

use crate::{Lanes, RowId, Values};

/// One visit of a source line by some lanes of one wave. A step ends where the line, the call or
/// the active lanes change, at a barrier, and before it would run or write anything a second time.
/// So each turn of a one-line loop is a step.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Step {
    pub wave: usize,
    pub line: usize,
    pub call: usize,
    pub active: Lanes,
    /// Steps are left out just before this one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub gap: Option<Gap>,
    /// The step begins a call, so these variables are unset again in the active lanes, before its
    /// `writes`. A scalar that no step has written in a lane is unset there too.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unsets: Vec<usize>,
    /// A later write overrides an earlier one.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub writes: Vec<Write>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub accesses: Vec<Access>,
    /// The step ends in a branch that parts its lanes into these ways.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub diverges: Vec<Way>,
    /// These lanes were not active in the wave's step before, and join some that were.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rejoined: Option<Lanes>,
    /// The step ends at a barrier.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub barrier: Option<Barrier>,
    /// The active lanes have ended with this step.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub returns: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub prints: Vec<Print>,
}

/// Who waits at a barrier.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Barrier {
    Workgroup,
    Subgroup,
}

/// The lanes that go one way at a branch.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Way {
    pub lanes: Lanes,
    /// This is their next line.
    pub line: usize,
}

/// What one lane prints.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Print {
    pub lane: usize,
    pub text: String,
}

/// A write of one scalar of a variable.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Write {
    pub variable: usize,
    /// This is an index into the variable's `scalars`.
    pub scalar: usize,
    /// These lanes wrote it. `None` stands for the step's active lanes, and among a wave's
    /// `built_ins` for all its lanes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lanes: Option<Lanes>,
    pub values: Values,
}

/// One execution of a site by the step's active lanes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Access {
    pub site: usize,
    /// This is each lane's byte in the memory's region. The bank of a byte is `byte / 4 % banks`,
    /// and its sector is `byte / sector_bytes`.
    pub addresses: RowId,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub indices: Vec<RowId>,
    /// These active lanes are out of bounds. Their addresses mean nothing, and they load 0 and
    /// store nothing.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub outside: Option<Lanes>,
    /// For each part, this is what was loaded or stored, or what an atomic found there.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub values: Vec<Values>,
    /// This is what each lane of an atomic left there. The lanes go in ascending order, or in
    /// descending order if the launch `is_reversed`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub left: Option<Values>,
    /// The counters count these. There are none where an earlier access to the same vector has
    /// fetched it too.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub requests: Vec<Request>,
}

/// One request of up to 16 bytes a lane.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Request {
    /// Each lane wants `span` bytes from its address plus this.
    pub offset: i32,
    pub span: u32,
    /// In a buffer, it touches so many sectors.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sectors: Option<u64>,
    /// In a buffer, the lanes ask for so many bytes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bytes: Option<u64>,
    /// In LDS, these groups of lanes are each served together.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub groups: Vec<BankGroup>,
}

/// Some lanes that LDS serves together.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BankGroup {
    pub lanes: Lanes,
    /// Their busiest bank has so many distinct words. Each pass but the first is a bank conflict.
    pub passes: u64,
}

/// What the steps that are left out have done.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Gap {
    /// So many steps of this wave are left out. It is 0 where only those of other waves are.
    pub steps: u64,
    /// These are the values that they left in this wave's variables.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub writes: Vec<Write>,
    /// These are the bytes that the left-out steps of any wave wrote to LDS.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub shared: Vec<SharedBytes>,
}

/// Consecutive bytes of LDS.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SharedBytes {
    pub memory: usize,
    pub address: u32,
    /// These are in base64.
    pub bytes: String,
}

impl SharedBytes {
    pub fn new(memory: usize, address: u32, bytes: &[u8]) -> Self {
        Self { memory, address, bytes: STANDARD.encode(bytes) }
    }
}
