//! What is wrong with the recorded case, and at which steps.

use serde::{Deserialize, Serialize};

/// A finding of the case, with its places.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    /// This is such as `race` or `out-of-bounds`.
    pub kind: String,
    pub is_error: bool,
    pub message: String,
    /// It occurred so often. The places are those of the occurrence that `message` describes.
    pub count: u64,
    /// A race has the later access, and then the earlier one. A divergent barrier has the barrier,
    /// and an absent invocation. An undefined value has its use, and the line where it began.
    pub places: Vec<Place>,
}

/// A line, and as far as it is known, who ran it and when.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Place {
    /// These are words such as "invocation (3, 0, 0) writes tile[3]".
    pub label: String,
    /// This is `None` for a line that is not one of the recorded shader's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub dispatch: Option<usize>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub workgroup: Option<[u32; 3]>,
    /// This is a `gl_GlobalInvocationID`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub invocation: Option<[u32; 3]>,
    /// The invocation has this wave and this lane in its own workgroup.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub wave: Option<usize>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lane: Option<usize>,
    /// This is `None` in another workgroup or dispatch, and where the step is left out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub step: Option<usize>,
    /// This is an index into that step's `accesses`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub access: Option<usize>,
    /// This is such as `tile[3][5]`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub element: Option<String>,
}

/// An element of an output that differs from its reference.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WrongElement {
    /// This is such as `c[3][5]`.
    pub name: String,
    pub value: String,
    pub expected: String,
    /// This is its last write, if a dispatch wrote it.
    pub place: Option<Place>,
}
