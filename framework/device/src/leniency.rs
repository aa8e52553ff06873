//! How a counting device can run a kernel as if its hazards were mended.

use serde::{Deserialize, Serialize};

/// A way to run a kernel as if its hazards were mended. Every missing barrier and wait is assumed, and
/// whatever was never set is zero. SPIR-V does not say where a variable was declared, so there are two
/// choices of when it becomes zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Leniency {
    /// A variable is zero at the start of its function.
    ZeroOnce,
    /// A variable that only one loop uses is zero at the start of each turn.
    ZeroEachTurn,
}
