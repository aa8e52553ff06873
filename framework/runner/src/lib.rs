//! From a manifest to results.
//!
//! - [`lab`] reads courses and manifests, and expands sweeps into cases.
//! - [`run`] picks and locks devices, and feeds the cases to a worker.
//! - [`worker`] is the process that holds plug-ins and drivers, and its supervision.
//! - `host` gives a case its services: buffers, kernels, commands, timing and checks.
//! - `plugin` builds and loads a lab's library, and offers it the host through the C ABI.
//! - [`kernel`] runs one shader on the same services, without a lab.
//! - [`inspect`] compiles one shader for a GPU, and works out its occupancy.
//! - [`plan`] runs a lab's host side from YAML, in place of a plug-in.
//! - [`trial`] runs single cases of a submission for the grader, in a confined worker.

pub mod doctor;
mod error;
mod host;
pub mod inspect;
pub mod kernel;
pub mod lab;
pub mod number;
pub mod plan;
mod plugin;
pub mod run;
pub mod slurm;
pub mod trial;
pub mod worker;

pub use error::{Error, Result};
pub use plugin::library;

/// Property tests try the same inputs on every run.
#[cfg(test)]
fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config {
        cases,
        rng_seed,
        failure_persistence: None,
        ..Default::default()
    }
}
