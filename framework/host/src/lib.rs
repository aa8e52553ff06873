//! The inside of a worker. Only this crate loads drivers and plug-ins.
//!
//! - [`serve`] answers the parent's requests.
//! - `session` gives a case its services: buffers, kernels, commands, timing and checks.
//! - `plugin` loads a lab's library, and offers it those services through the C ABI.
//! - `plan` runs a lab's host side from YAML, in place of a plug-in.
//! - `kernel` runs one shader without a lab.

mod kernel;
mod plan;
mod plugin;
mod serve;
mod session;

pub use self::serve::serve;
