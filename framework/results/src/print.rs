//! What a shader has printed.

use serde::{Deserialize, Serialize};

/// This is one line that one invocation has printed with `debugPrintfEXT`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Print {
    /// This is the formatted text, without the newline that may end its format.
    pub text: String,
    /// The print stands on this line of `file`. A module without debug information has no numbers.
    pub line: Option<usize>,
    /// This is the invocation's `gl_GlobalInvocationID`.
    pub invocation: [u32; 3],
    pub file: String,
    /// This counts the case's dispatches from 0.
    pub dispatch: usize,
}
