//! A class as a course system hands it over: the submissions as downloaded, and the gradebook to
//! fill in. `docs/classes.md` has the formats and the limits.
//!
//! Submissions are untrusted. Nothing is extracted to disk, and no link is followed.

#![forbid(unsafe_code)]

mod class;
mod download;
mod gradebook;
mod limits;
mod submission;

pub use class::{Class, Student, System, read_class};
pub use gradebook::{Filled, Mark, fill_gradebook};
pub use submission::{HandedIn, Wanted, read_submission};
