//! Plans as data: what a manifest gives a plan, and the plan as it is written. `docs/plans.md` has the
//! language.

mod error;
pub mod scope;
pub mod section;
mod shorthand;
pub mod syntax;

pub use self::error::ScopeError;
