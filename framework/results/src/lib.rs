//! The result format: what `run` and `kernel` print with `--json`. See `docs/results.md`.

#![forbid(unsafe_code)]

mod case;
mod metric;
mod run;

pub use case::{
    BufferRecord, Case, Cause, Check, KernelWork, Line, Mismatch, ParamValue, Params, Status,
};
pub use metric::{Cache, Clock, Metric, Sampling, Source};
pub use run::{DeviceRecord, FORMAT, Machine, OutsideLoad, Plot, Run, View};
