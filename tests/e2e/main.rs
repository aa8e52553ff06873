//! Tests that run the `vklab` binary as a user does.

#![allow(clippy::unwrap_used)]

mod authoring;
mod bad_input;
mod breakage;
mod input_limits;
mod invariants;
mod kernel;
mod labs;
mod listings;
mod plugins;
mod sandbox;
mod saved_files;
mod shader_cache;
mod submissions;
