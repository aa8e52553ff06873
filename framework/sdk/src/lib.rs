//! Safe Rust for the author of a vklab plug-in.
//!
//! A plug-in is one function that the host calls for each case. It says what to run; the host
//! repeats it, times it and compares its outputs.
//!
//! ```
//! use vklab_sdk::{Case, Placement, Queue, Result, Work};
//!
//! vklab_sdk::lab!(run);
//!
//! fn run(case: &Case) -> Result {
//!     let n: usize = case.param("n")?;
//!     let gpu = case.device(0)?;
//!     let x = case.random::<f32>("x", n)?;
//!     let doubled: Vec<f32> = x.iter().map(|x| 2.0 * x).collect();
//!
//!     let x = gpu.input("x", Placement::Device, &x)?;
//!     let y = gpu.output::<f32>("y", Placement::Device, n)?;
//!     let kernel = gpu.kernel("double", &[])?;
//!     let dispatch = kernel.cover([n]).bind(0, x).bind(1, y).push("n", n);
//!     case.measure(Work::list(gpu.record(Queue::Compute, [dispatch])?).bytes(8 * n))?;
//!     case.expect("y", y, &doubled)
//! }
//! ```

// This crate is the glue between safe plug-ins and the C ABI.
#![allow(unsafe_code)]

mod buffer;
mod case;
mod command;
mod device;
mod element;
mod entry;
mod error;
mod host;
mod param;
mod work;

pub use buffer::{Buffer, BufferDesc, Placement, Role, Sharing};
pub use case::{Case, Source};
pub use command::{Command, Dispatch, Fence, Kernel, List, Queue};
pub use device::{Device, DeviceKind, Heap, Limits};
pub use element::{Element, F16, Number};
pub use error::{Result, Stop};
pub use param::Param;
pub use work::Work;

#[doc(hidden)]
pub mod __glue {
    pub use vklab_abi::{Host, Plugin, Status};

    pub use crate::entry::{plugin, run};
}
