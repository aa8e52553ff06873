//! What can be known of a program without running it. Each analysis is a side table.

mod control;
mod dominators;
mod flat;
mod graph;
mod liveness;
mod loops;
mod scopes;
mod verify;

pub use self::control::Control;
pub use self::dominators::Dominators;
pub use self::flat::FlatBranches;
pub use self::graph::ControlFlowGraph;
pub use self::liveness::Liveness;
pub use self::loops::{Loop, Loops};
pub use self::scopes::Scopes;
pub use self::verify::{BrokenRule, verify};
