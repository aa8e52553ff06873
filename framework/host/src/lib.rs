//! The inside of a worker. Only this crate loads drivers and plug-ins.
//!
//! Each module uses only those below it in this list.
//!
//! - [`serve`] answers the parent's requests.
//! - A case's host side comes from one of three places. `plugin` loads a lab's library and serves it
//!   through the C ABI, `plan` runs a lab's YAML, and `kernel` runs one shader without a lab.
//! - `measure` times or counts a piece of work.
//! - `session` gives a case its services: buffers, kernels, command lists and checks.
//! - `state` is what lasts from case to case: the open `devices`, compiled shaders and the `stage`.

mod devices;
mod engines;
mod error;
mod kernel;
mod measure;
mod plan;
mod plugin;
mod serve;
mod session;
mod stage;
mod state;
mod timed_list;
mod watchdog;

pub use self::serve::serve;
