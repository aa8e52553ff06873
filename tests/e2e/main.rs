//! Tests that run the `vklab` binary as a user does.

#![allow(clippy::unwrap_used)]

mod labs;
mod sandbox;
