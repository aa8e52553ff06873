//! Results and devices for people and for spreadsheets. Nothing here reads or writes a file.

#![forbid(unsafe_code)]

mod counters;
mod csv;
mod devices;
mod figure;
mod isa;
mod matrix;
mod occupancy;
mod problems;
mod run;
mod table;
mod text;
mod topology;

pub use crate::csv::csv;
pub use crate::devices::devices;
pub use crate::figure::case_label;
pub use crate::isa::{findings, inspection_notes, isa};
pub use crate::occupancy::occupancy;
pub use crate::run::run;
pub use crate::table::Table;
pub use crate::text::printable;
