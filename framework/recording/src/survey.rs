//! What the parent and the worker say to each other to get a recording.
//!
//! The model is deterministic. A first run *surveys* the case, so that the parent can choose a
//! workgroup, and a second records that. Time is told in *moments*, which count the blocks that
//! the waves of one workgroup have run.

use serde::{Deserialize, Serialize};
use vklab_device::Finding;

use crate::Recording;

/// What one run of a case is to find out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Question {
    Survey,
    Record(Target),
}

/// What that run has found out.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Answer {
    Survey(Survey),
    Recorded(Box<Recorded>),
}

/// The dispatches of a case, and where its findings occurred.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Survey {
    pub dispatches: Vec<Dispatch>,
    pub findings: Vec<Occurrence>,
}

impl Survey {
    /// Finds where one of the case's findings first occurred.
    pub fn occurrence(&self, finding: &Finding) -> Option<&Occurrence> {
        let key = |it: &Finding| (it.kind, it.severity, it.file.clone(), it.line, it.other_line);
        self.findings.iter().find(|known| key(&known.finding) == key(finding))
    }
}

/// One dispatch that began.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Dispatch {
    pub shader: String,
    /// This is the id of its first workgroup.
    pub base: [u32; 3],
    pub groups: [u32; 3],
    pub workgroup_size: [u32; 3],
    pub wave_size: usize,
}

/// The occurrence that a finding describes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Occurrence {
    pub finding: Finding,
    pub dispatch: usize,
    pub spots: Vec<Spot>,
}

/// A description of a step. It stands for the last step of its workgroup that fits it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Spot {
    pub workgroup: [u32; 3],
    /// The step is on the line with this file and this number.
    pub line: Option<(String, Option<usize>)>,
    /// The invocation with this `gl_LocalInvocationIndex` takes part in the step.
    pub invocation: Option<usize>,
    pub access: Option<AccessSpot>,
    /// The first step that fits and writes an undefined value is meant, if there is one.
    pub is_origin: bool,
    /// The step is no later than this moment.
    pub until: u64,
}

/// An access that an invocation does in a step.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum AccessSpot {
    /// It is the program's access with this index.
    Known {
        index: usize,
        /// It touches this byte of its region.
        byte: Option<usize>,
        /// These are for the reader, such as "reads" and `tile[3]`.
        verb: String,
        element: String,
    },
    /// It writes to a buffer, and if this is given, to that byte of the binding.
    Write(Option<usize>),
}

/// The workgroup to record.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Target {
    pub dispatch: usize,
    pub workgroup: [u32; 3],
    /// The steps of these are wanted. Those of other workgroups get none.
    pub spots: Vec<Spot>,
    /// A recording that is cut keeps the steps around these moments.
    pub moments: Vec<u64>,
}

/// A recorded workgroup, which has no findings yet.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Recorded {
    pub recording: Recording,
    pub shader: String,
    /// There is an entry for each of the target's `spots`.
    pub hits: Vec<Option<Hit>>,
    /// The workgroup ended, or was stopped, at this moment.
    pub end: u64,
}

/// The step that fits a spot.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Hit {
    pub moment: u64,
    pub line: usize,
    /// This is `None` if the step is left out.
    pub step: Option<usize>,
    /// This is an index into the step's `accesses`.
    pub access: Option<usize>,
}
