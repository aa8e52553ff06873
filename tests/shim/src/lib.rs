//! Supplies what Mesa's drm-shim lacks. `README.md` is the manual.
//!
//! The library sits on both sides of RADV. The Vulkan loader takes it for the driver ([`driver`]),
//! and it is preloaded in front of the shim ([`kernel`]). Each exported function has the safety
//! contract of the Vulkan or C function that it stands in for.

mod driver;
mod kernel;
mod log;
