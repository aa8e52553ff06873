//! Commands and queues.

use crate::{KernelId, Range};

/// What is filled with this word counts as unwritten. As a 16-, 32- or 64-bit float, it is a NaN.
pub const POISON: u32 = 0xfff7_fea5;
/// This has [`POISON`] in both words of a 64-bit value.
pub const WIDE_POISON: u64 = POISON as u64 * 0x1_0000_0001;

/// One of a device's two queues. The transfer queue runs no kernels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Queue {
    Compute,
    Transfer,
}

/// A recorded command list's handle on one device.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ListId(pub usize);

/// The handle of one submit, by which the host or another submit can wait for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FenceId {
    pub queue: Queue,
    /// This numbers the submits to the queue.
    pub serial: u64,
}

/// One checked command of a list.
#[derive(Clone, Debug)]
pub enum Command {
    Dispatch(Dispatch),
    Copy {
        from: Range,
        to: Range,
    },
    Fill {
        to: Range,
        word: u32,
    },
    /// Later commands on the queue wait for earlier ones, and see what they wrote.
    Barrier,
    /// This records the time at which all earlier commands have ended.
    Timestamp,
}

/// One launch of a kernel on a grid of workgroups.
#[derive(Clone, Debug)]
pub struct Dispatch {
    pub kernel: KernelId,
    /// The first workgroup's id is zero, unless this is a part of a larger grid.
    pub base: [u32; 3],
    pub groups: [u32; 3],
    /// There is one range for each of the kernel's bindings, in their order.
    pub buffers: Vec<Range>,
    pub push: Vec<u8>,
}

impl Command {
    /// Gives all the ranges that the command reads or writes.
    pub fn ranges(&self) -> Vec<Range> {
        match self {
            Self::Dispatch(dispatch) => dispatch.buffers.clone(),
            Self::Copy { from, to } => vec![*from, *to],
            Self::Fill { to, .. } => vec![*to],
            Self::Barrier | Self::Timestamp => Vec::new(),
        }
    }
}
