//! The calls that were inlined, which a debugger shows again.

use crate::{BlockId, CallId, LineId, Members, Value};

/// One inlining of a function, or the entry point.
pub struct Call {
    pub function: Option<String>,
    /// The entry point has no caller.
    pub caller: Option<CallId>,
    /// The line of the call.
    pub line: LineId,
    /// The line of the function's head, where the module gives one.
    pub head: LineId,
    /// The function's first block.
    pub entry: BlockId,
    /// The named parameters that are passed as values. The others are [`Local`](crate::Local)s.
    pub arguments: Vec<Argument>,
}

/// A parameter that has no variable, as one that is `const` in GLSL.
pub struct Argument {
    pub name: String,
    pub values: Vec<Value>,
    pub members: Members,
}
