//! Tests that run the `vklab` binary as a user does.

#![allow(clippy::unwrap_used)]

mod annotated;
mod authoring;
mod background;
mod bad_input;
mod bad_results;
mod breakage;
mod browser;
mod cards;
mod compare;
mod counters;
mod crafted;
mod cross_check;
mod devices;
mod doctor;
mod estimates;
mod faults;
mod hazards;
mod input_limits;
mod invariants;
mod kernel;
mod labs;
mod listings;
mod locks;
mod model_limits;
mod occupancy;
mod ordering;
mod other_compiler;
mod oversubscription;
mod peers;
mod plugins;
mod profiles;
mod report;
mod same_output;
mod sandbox;
mod saved_files;
mod shader_cache;
mod submissions;
mod sysfs;
mod tables;
mod watchdog;
