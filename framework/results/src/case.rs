//! The outcome of one set of parameters on one device, or on one pair.

use std::fmt;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use vklab_device::{Bound, Counter, Finding, Placement, Scalar};

use crate::{Metric, Picture};

/// A case's note on an effect that its estimate lacks starts with these words.
pub(crate) const NOT_MODELLED: &str = "the model leaves out ";

pub type Params = IndexMap<String, ParamValue>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum ParamValue {
    Bool(bool),
    Int(i64),
    Float(f64),
    Text(String),
}

impl ParamValue {
    pub fn as_f64(&self) -> Option<f64> {
        match *self {
            Self::Int(value) => Some(value as f64),
            Self::Float(value) => Some(value),
            Self::Bool(_) | Self::Text(_) => None,
        }
    }
}

impl fmt::Display for ParamValue {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Bool(value) => value.fmt(formatter),
            Self::Int(value) => value.fmt(formatter),
            Self::Float(value) => value.fmt(formatter),
            Self::Text(value) => value.fmt(formatter),
        }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Case {
    pub params: Params,
    /// Places in the result's `devices`.
    pub devices: Vec<usize>,
    pub status: Status,
    pub reason: Option<String>,
    /// For an error.
    pub cause: Option<Cause>,
    pub checks: Vec<Check>,
    pub metrics: IndexMap<String, Metric>,
    pub findings: Vec<Finding>,
    pub buffers: Vec<BufferRecord>,
    /// These are the first few distinct grids of each measured kernel.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub grids: Vec<Grid>,
    pub notes: Vec<String>,
    /// These effects bear on the case, and its estimate lacks them. Each has a note too.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub not_modelled: Vec<String>,
    /// The model's counts for each line of each shader.
    pub lines: Vec<Line>,
    /// On the model: the file and line of the first thing that depends on the wave size.
    pub subgroup_use: Option<(String, Option<usize>)>,
    /// On the model: the atomic whose order most likely matters.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub order_use: Option<SourceLine>,
    /// On the model: the case as a whole ran out of steps, though none of its workgroups did.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub too_large: bool,
    /// In a cross-check of `kernel` on the model: a hash of the buffers afterwards.
    pub digest: Option<String>,
    /// The seconds of the estimated or predicted time that wait for each bound, the largest first.
    #[serde(default)]
    pub bounds: IndexMap<Bound, f64>,
    /// What limits the case, in one line.
    pub limit: Option<String>,
    pub work: Option<KernelWork>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub pictures: Vec<Picture>,
}

/// What a dispatch starts.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Grid {
    pub shader: String,
    /// These are the workgroups along each axis.
    pub workgroups: [u32; 3],
    /// These are the invocations of one workgroup along each axis.
    pub workgroup_size: [u32; 3],
}

/// A line of a shader.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SourceLine {
    pub file: String,
    pub line: Option<usize>,
    pub source: Option<String>,
}

/// What the measured kernels did: their place on a roofline.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct KernelWork {
    /// Counted on the model, and else as the plug-in gives them. So are the bytes.
    pub flops: u64,
    /// What the kernels ask of buffers, whether or not a cache serves it.
    pub bytes: u64,
    /// From the same source as the case's `time`.
    pub seconds: f64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Line {
    pub file: String,
    pub line: usize,
    pub source: Option<String>,
    /// Those that are not zero.
    pub counters: IndexMap<String, f64>,
    /// What makes the line costly.
    pub remarks: Vec<String>,
}

impl Line {
    /// A line lists only the counters that are not zero.
    pub fn count(&self, counter: Counter) -> f64 {
        self.counters.get(counter.name()).copied().unwrap_or(0.0)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Pass,
    Fail,
    Skip,
    #[default]
    Error,
}

impl Status {
    pub fn name(self) -> &'static str {
        ["pass", "fail", "skip", "error"][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Cause {
    /// The work under test crashed, hung or misused the host.
    Work,
    /// The case is past this machine's memory or limits.
    Machine,
}

/// One output against its reference; or an input that was changed.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Check {
    pub output: String,
    pub passed: bool,
    #[serde(rename = "type")]
    pub scalar: Option<Scalar>,
    /// The length, or rows and columns.
    pub shape: Vec<u64>,
    /// A hash of the CPU reference, which is the same on every machine.
    pub reference: Option<String>,
    /// On the model, this is a hash of the output itself.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub actual: Option<String>,
    /// The output is wrong, and its several elements all have one value.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub constant: bool,
    pub wrong: u64,
    /// Of the wrong ones, those that are still poison.
    pub unwritten: u64,
    /// The first few.
    pub mismatches: Vec<Mismatch>,
    pub message: Option<String>,
    /// For a wrong matrix: its rows and columns in blocks, `#` where all is wrong, `+` some, and `.` none.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub map: Vec<String>,
}

/// Values are text, because JSON has no NaN.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Mismatch {
    pub index: Vec<u64>,
    pub expected: String,
    pub got: String,
}

/// Where a buffer landed.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct BufferRecord {
    pub name: String,
    /// A place in the case's `devices`.
    pub device: usize,
    pub size: u64,
    pub placement: Placement,
    pub memory_type: u32,
    pub heap: usize,
}

impl Case {
    pub fn is_failing(&self) -> bool {
        self.checks.iter().any(|check| !check.passed) || self.findings.iter().any(Finding::is_error)
    }

    /// Gives what the model has counted, if the case ran on it to its end.
    pub fn count(&self, counter: Counter) -> Option<f64> {
        self.metrics.get(counter.name()).map(|metric| metric.value)
    }

    pub fn end_in_error(&mut self, cause: Cause, reason: String) {
        (self.status, self.cause, self.reason) = (Status::Error, Some(cause), Some(reason));
    }

    /// Adds those that the case does not have yet.
    pub fn add_findings(&mut self, findings: impl IntoIterator<Item = Finding>) {
        for finding in findings {
            if !self.findings.contains(&finding) {
                self.findings.push(finding);
            }
        }
        if self.is_failing() && self.status == Status::Pass {
            self.status = Status::Fail;
        }
    }

    /// Records an effect that the case's estimate lacks.
    pub fn add_not_modelled(&mut self, effect: &str) {
        self.add_note(format!("{NOT_MODELLED}{effect}"));
        self.not_modelled.push(effect.into());
    }

    pub fn add_note(&mut self, note: String) {
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }
}
