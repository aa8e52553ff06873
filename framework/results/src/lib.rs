//! The result format: what `run` and `kernel` print with `--json`. See `docs/results.md`.

#![forbid(unsafe_code)]

mod case;
mod inspection;
mod metric;
mod picture;
mod plot;
mod read;
mod run;

pub use case::{
    BufferRecord, Case, Cause, Check, Grid, KernelWork, Line, Mismatch, ParamValue, Params,
    SourceLine, Status,
};
pub use inspection::{Inspection, OccupancyReport};
pub use metric::{
    Cache, Clock, Metric, MetricSource, OCCUPANCY, PREDICTED, RESIDENT_WAVES, Sampling,
};
pub use picture::Picture;
pub use plot::{Plot, Scale};
pub use read::{FILE_NAME, locate, read};
pub use run::{DeviceRecord, FORMAT, Machine, OutsideLoad, Run, View};
