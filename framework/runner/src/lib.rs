//! The parent's side of a run, from a lab to its results. All that meets a driver or a plug-in goes to a
//! worker.
//!
//! - [`run`] picks and locks devices, and feeds the cases to a worker.
//! - [`trial`] runs single cases of a submission for the grader, in a confined worker.
//! - [`record`] chooses a workgroup of a case, and records its steps.
//! - [`kernel`] reads and checks the options for one shader without a lab.
//! - [`inspect`] compiles one shader for a GPU, and works out its occupancy.
//! - [`library`] builds a lab's plug-in.
//! - [`slurm`] submits jobs, and [`doctor`] examines the machine.

#![forbid(unsafe_code)]

pub mod doctor;
pub mod inspect;
pub mod kernel;
mod library;
pub mod record;
pub mod run;
pub mod slurm;
pub mod trial;

pub use self::library::library;
