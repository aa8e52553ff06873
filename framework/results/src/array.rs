//! The arrays that `run --arrays` has saved.

use serde::{Deserialize, Serialize};

/// This is one `.npy` file of a case.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SavedArray {
    /// This names the buffer or the output.
    pub name: String,
    pub role: ArrayRole,
    /// This is the file's path from the folder of the result.
    pub file: String,
}

/// What a saved array holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ArrayRole {
    /// It is a buffer as the work found it.
    Input,
    /// It is an output as the work left it.
    Output,
    /// It is what an output was compared with.
    Expected,
}

impl ArrayRole {
    pub const ALL: [Self; 3] = [Self::Input, Self::Output, Self::Expected];

    pub fn name(self) -> &'static str {
        ["input", "output", "expected"][self as usize]
    }
}
