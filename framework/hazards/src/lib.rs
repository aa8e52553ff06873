//! The observers that find a dispatch's hazards. Each adds its findings to one [`Report`].
//!
//! | Observer | What it finds |
//! |---|---|
//! | [`UndefinedValues`] | `uninitialized` and `undefined` |
//! | [`Bounds`] | `out-of-bounds` |
//! | [`Races`] | `race` |
//!
//! [`report_stop`] gives the finding of a dispatch that could not run to its end.

#![forbid(unsafe_code)]

mod bounds;
mod contents;
mod context;
mod findings;
mod place;
mod races;
mod report;
mod stops;
mod undefined;

pub use bounds::Bounds;
pub use contents::{ByteFlags, Contents, ContentsMut};
pub use context::Context;
pub use findings::Findings;
pub use place::{AccessPlace, Place};
pub use races::Races;
pub use report::Report;
pub use stops::report_stop;
pub use undefined::{Origins, UndefinedLanes, UndefinedValues};
