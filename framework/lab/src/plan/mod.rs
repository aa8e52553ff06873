//! Plans as data: what a manifest gives a plan, and the plan as it is written. `docs/plans.md` has the
//! language.

pub mod scope;
pub mod section;
pub mod syntax;
