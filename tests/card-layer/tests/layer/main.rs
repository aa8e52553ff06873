//! Tests the layer through the Vulkan loader, as an application uses it.

#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

mod cards;
mod client;
mod faults;
mod memory;
mod peers;
mod queues;
mod radv;
mod scenario;
mod work;
