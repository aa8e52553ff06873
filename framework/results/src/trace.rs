//! The steps of one invocation.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// One visit of a source line by the traced invocation.
///
/// A value is a number, `true` or `false`, one of the strings `NaN`, `inf` and `-inf`, or `null`
/// where it is undefined. A vector, a matrix or a whole array is a list.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct TraceStep {
    /// The invocation's steps count from 1, through all dispatches.
    pub number: u64,
    /// So many steps are left out just before this one.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub left_out: u64,
    /// If the case has several dispatches, this counts them from 0.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub dispatch: Option<usize>,
    pub file: String,
    /// A module without debug information has no numbers.
    pub line: Option<usize>,
    /// This is the text of the line, if the source is known.
    pub source: Option<String>,
    /// The line is in this function, if that is not the entry point.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub function: Option<String>,
    /// The step wrote these variables, and these elements of LDS and of buffers.
    pub values: IndexMap<String, Value>,
    /// It read these elements of LDS and of buffers.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub reads: IndexMap<String, Value>,
    /// It tried to read or write these elements, which are out of bounds.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub outside: Vec<String>,
}

fn is_zero(count: &u64) -> bool {
    *count == 0
}

/// Whose steps a case's trace has, and whether it has them all.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Traced {
    /// This is a `gl_GlobalInvocationID`.
    pub invocation: [u32; 3],
    /// It took so many steps, of which the trace has all but `left_out`.
    pub steps: u64,
    pub left_out: u64,
    /// It ran to its end. Otherwise the model stopped the kernel first.
    pub has_ended: bool,
}
