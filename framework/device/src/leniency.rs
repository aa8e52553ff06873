//! How a counting device can run a kernel as if its hazards were mended.

use serde::{Deserialize, Serialize};

/// Every barrier and wait that is missing is assumed, and whatever was never set is zero. SPIR-V does
/// not say where a variable was declared, so there are two ways to take that.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Leniency {
    /// A variable is zero at the start of its function.
    ZeroOnce,
    /// A variable that only one loop uses is zero at the start of each turn.
    ZeroEachTurn,
}
