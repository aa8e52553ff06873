//! Statuses, handles and the values of enumerations.

pub const ABI_VERSION: u32 = 1;
pub const REST: u64 = u64::MAX;

pub type Status = u32;
pub type Buffer = u32;
pub type Kernel = u32;
pub type List = u32;
pub type Fence = u32;

// Statuses
pub const OK: u32 = 0;
pub const STOP: u32 = 1;
pub const OUT_OF_MEMORY: u32 = 2;
pub const UNSUPPORTED: u32 = 3;

// Element types
pub const U8: u32 = 0;
pub const I8: u32 = 1;
pub const U16: u32 = 2;
pub const I16: u32 = 3;
pub const U32: u32 = 4;
pub const I32: u32 = 5;
pub const U64: u32 = 6;
pub const I64: u32 = 7;
pub const F16: u32 = 8;
pub const F32: u32 = 9;
pub const F64: u32 = 10;

// Placements
pub const DEVICE: u32 = 0;
pub const BAR: u32 = 1;
pub const HOST: u32 = 2;
pub const HOST_CACHED: u32 = 3;

// Roles
pub const IN: u32 = 0;
pub const OUT: u32 = 1;
pub const INOUT: u32 = 2;
pub const SCRATCH: u32 = 3;

// Sharing
pub const PRIVATE: u32 = 0;
pub const SHARE_HOST: u32 = 1;
pub const SHARE_PEER: u32 = 2;

// Queues
pub const COMPUTE: u32 = 0;
pub const TRANSFER: u32 = 1;

// Directions of a mapping
pub const READ: u32 = 1;
pub const WRITE: u32 = 2;

// Kinds of device
pub const DISCRETE: u32 = 0;
pub const INTEGRATED: u32 = 1;
pub const SOFTWARE: u32 = 2;
pub const OTHER: u32 = 3;

// Log levels
pub const LOG_WARN: u32 = 0;
pub const LOG_INFO: u32 = 1;
pub const LOG_DEBUG: u32 = 2;

// Commands
pub const DISPATCH: u32 = 0;
pub const COPY: u32 = 1;
pub const FILL: u32 = 2;
pub const BARRIER: u32 = 3;
pub const TIMESTAMP: u32 = 4;

// Sources of a metric
pub const MEASURED: u32 = 0;
pub const COUNTED: u32 = 1;
pub const ESTIMATED: u32 = 2;
pub const SPEC: u32 = 3;
