//! One workgroup of one dispatch, step by step, as plain data. The debugger's observers make a
//! [`Recording`] in the worker, and the parent turns it into a page.
//!
//! A `usize` that is named after one of the recording's lists, such as `line`, `call`, `variable`,
//! `memory`, `site`, `step` or `file`, is an index into that list. Where there are many of a
//! struct, its JSON leaves out the fields that are `None`, `false` or empty.

#![forbid(unsafe_code)]

mod finding;
mod program;
mod row;
mod step;
pub mod survey;

use serde::{Deserialize, Serialize};

pub use finding::{Finding, Place, WrongElement};
pub use program::{
    AccessKind, Call, Dimension, Line, Memory, Part, Site, SourceFile, Space, Type, Variable,
    VariableKind, VariableScalar,
};
pub use row::{Lanes, Row, RowId, Values};
pub use step::{Access, BankGroup, Barrier, Gap, Print, Request, SharedBytes, Step, Way, Write};

/// One workgroup of one dispatch, step by step.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Recording {
    pub subject: Subject,
    pub launch: Launch,
    /// These are the files of the recorded shader. The first is its main file.
    pub files: Vec<SourceFile>,
    pub lines: Vec<Line>,
    /// The first is the entry point.
    pub calls: Vec<Call>,
    pub variables: Vec<Variable>,
    pub memories: Vec<Memory>,
    pub sites: Vec<Site>,
    /// Each distinct row is stored once.
    pub rows: Vec<Row>,
    pub waves: Vec<Wave>,
    /// The steps of all waves come in the order in which the model ran them. A wave runs until a
    /// barrier, its end, or the end of its time slice.
    pub steps: Vec<Step>,
    /// These are all findings of the case. Those of other workgroups have no step.
    pub findings: Vec<Finding>,
    /// This is the case's first wrong element, if it has one.
    pub wrong: Option<WrongElement>,
    pub cut: Option<Cut>,
    /// This is the step of the first finding, or else that which wrote the wrong element.
    pub focus: Option<usize>,
}

/// What was run, in words.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Subject {
    /// This is the lab's name, or the shader's file.
    pub title: String,
    /// This is such as "n=64 tile=16", and empty for a shader without a lab.
    pub case: String,
    pub device: String,
    /// This sentence says why the workgroup was chosen.
    pub reason: String,
}

/// The dispatch, and the figures of the GPU that a replay needs.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Launch {
    /// This counts the case's dispatches from 0, and `dispatches` is how many began.
    pub dispatch: usize,
    pub dispatches: usize,
    /// These three are `gl_WorkGroupID`, `gl_NumWorkGroups` and `gl_WorkGroupSize`.
    pub workgroup: [u32; 3],
    pub groups: [u32; 3],
    pub workgroup_size: [u32; 3],
    /// Lane `l` of wave `w` has the `gl_LocalInvocationIndex` `w * wave_size + l`.
    pub wave_size: usize,
    /// Workgroups and waves ran from the last to the first.
    pub is_reversed: bool,
    /// LDS has so many banks of 4 bytes. Each shared variable starts at bank 0, as the counters
    /// take it.
    pub banks: u32,
    pub sector_bytes: u32,
    /// The workgroup has read these.
    pub push_constants: Vec<PushConstant>,
}

/// A push constant, with its value as text.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PushConstant {
    pub name: String,
    pub value: String,
}

/// One wave of the workgroup.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Wave {
    /// These lanes hold an invocation. The last wave may not be full.
    pub lanes: Lanes,
    /// These are the values of the built-ins that the shader uses. No step wrote them.
    pub built_ins: Vec<Write>,
    /// So many of its steps after its last recorded one are left out.
    pub steps_left_out: u64,
    /// It ran to its end. Otherwise the model stopped the dispatch first, and a wave with no steps
    /// never had a turn.
    pub has_ended: bool,
}

/// What a recording that is too long leaves out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cut {
    /// The workgroup took so many steps.
    pub steps: u64,
    /// These sentences give the limit, and say what is kept.
    pub message: String,
}
