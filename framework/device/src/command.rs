//! Commands and queues.

use crate::{KernelId, Range};

/// What is filled with this word counts as unwritten. As a 16-, 32- or 64-bit float, it is a NaN.
pub const POISON: u32 = 0xfff7_fea5;
/// [`POISON`] in both words of a 64-bit value.
pub const WIDE_POISON: u64 = POISON as u64 * 0x1_0000_0001;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Queue {
    Compute,
    Transfer,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ListId(pub usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FenceId {
    pub queue: Queue,
    /// Counts the submits to the queue.
    pub serial: u64,
}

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
    /// The time at which all earlier commands have ended.
    Timestamp,
}

#[derive(Clone, Debug)]
pub struct Dispatch {
    pub kernel: KernelId,
    /// The id of the first workgroup: zero, unless this is a part of a larger grid.
    pub base: [u32; 3],
    pub groups: [u32; 3],
    /// One for each of the kernel's bindings, in their order.
    pub buffers: Vec<Range>,
    pub push: Vec<u8>,
}

impl Command {
    /// All that the command reads or writes.
    pub fn ranges(&self) -> Vec<Range> {
        match self {
            Self::Dispatch(dispatch) => dispatch.buffers.clone(),
            Self::Copy { from, to } => vec![*from, *to],
            Self::Fill { to, .. } => vec![*to],
            Self::Barrier | Self::Timestamp => Vec::new(),
        }
    }
}
