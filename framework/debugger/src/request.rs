//! What a user asks to be shown of a case.

use serde::{Deserialize, Serialize};
use vklab_recording::survey::Question;

use crate::flow::FlowRequest;

/// What the debugger is to follow in one case. The default asks for nothing.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Request {
    pub flow: Option<FlowRequest>,
    /// The shaders run as they are written, with their prints. Only those are of use afterwards.
    pub prints: bool,
    /// The invocation with this `gl_GlobalInvocationID` is traced. The run's findings are then of no use.
    pub trace: Option<[u32; 3]>,
    pub record: Option<Question>,
}
