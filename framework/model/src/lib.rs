//! The `Device` trait in software. It executes SPIR-V in lock-step waves for a named GPU, counts
//! what a hardware profiler counts, and finds hazards by source line. `docs/model.md` has the rules.
//!
//! `lower` turns a module into a `program`, `run` executes one dispatch of it, and `device` orders
//! commands and keeps buffers.

#![forbid(unsafe_code)]

mod alu;
mod buffer;
mod device;
mod findings;
mod lower;
mod profile;
mod program;
mod registers;
mod remarks;
mod run;
mod timeline;

pub use device::open;
pub use profile::Profile;
pub use run::STEP_LIMIT;
