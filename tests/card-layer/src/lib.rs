//! A Vulkan layer that makes lavapipe behave like real graphics cards. `README.md` is the manual.
//!
//! Every `extern "system"` function here stands in for the Vulkan command of the same name (see
//! [`hooks`]), and its safety contract is that command's: handles are live, and pointers and counts
//! are as the specification describes them. "The caller" in a safety comment is whoever made that
//! Vulkan call, and "below" is the next layer or the driver.

mod boundary;
mod buffer;
mod cards;
mod chain;
mod commands;
mod config;
mod descriptors;
mod device;
mod dma_buf;
mod external;
mod fault;
mod group;
mod heaps;
mod hooks;
mod instance;
mod junk;
mod loader;
mod log;
mod mapping;
mod memory;
mod objects;
mod pipeline;
mod properties;
mod queue;
mod schedule;
mod speeds;
mod statistics;
mod sysfs;
mod timestamps;
mod waits;

/// The layer's manifest, with `@LIBRARY@` in place of the path of the shared library.
pub const MANIFEST_TEMPLATE: &str = include_str!("../VkLayer_vklab_card.json.in");
