//! The units of metrics, as a result spells them. A plug-in's own metric may have any other unit.

/// A plain count or a ratio has no unit.
pub const NONE: &str = "";
pub const SECONDS: &str = "s";
pub const BYTES: &str = "B";
pub const PERCENT: &str = "%";
pub const GB_PER_S: &str = "GB/s";
pub const GFLOP_PER_S: &str = "GFLOP/s";
