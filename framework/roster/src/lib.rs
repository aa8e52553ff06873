//! A class as a course system hands it over: the submissions as downloaded, and the gradebook to
//! fill in. `docs/classes.md` has the formats and the limits.
//!
//! Submissions are untrusted. Nothing is extracted to disk, and no link is followed.

#![forbid(unsafe_code)]

mod class;
mod download;
mod gradebook;
mod limits;
mod sheet;
mod spelling;
mod submission;
mod systems;
mod table;

pub use class::{Class, Student, Submitted, read_class};
pub use gradebook::{Filled, Filling, Mark, fill_gradebook};
pub use sheet::Row;
pub use spelling::is_same_name;
pub use submission::{HandedIn, Others, Wanted, read_submission};
pub use systems::System;
pub use table::Table;
