//! The path that a copy takes: what moves the bytes, and where a peer's buffer lies.

use serde::{Deserialize, Serialize};

use crate::{BufferId, DeviceInfo, DeviceKind, Queue};

/// What carries out the commands of a device's transfer queue.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum CopyEngine {
    Dma,
    /// The driver offers no DMA queue, so it copies with a shader or with the command processor.
    ComputeQueue,
    /// The driver runs on the CPU.
    Cpu,
    /// The two devices of a pair differ.
    Mixed,
}

impl CopyEngine {
    pub fn of(device: &DeviceInfo) -> Self {
        match device.kind {
            DeviceKind::Software => Self::Cpu,
            _ if device.queues.get(Queue::Transfer).transfer_only => Self::Dma,
            _ => Self::ComputeQueue,
        }
    }

    /// Gives the engine of work that has used both.
    pub fn and(self, other: Self) -> Self {
        if self == other { self } else { Self::Mixed }
    }

    pub fn name(self) -> &'static str {
        ["dma", "compute-queue", "cpu", "mixed"][self as usize]
    }

    pub fn title(self) -> &'static str {
        ["DMA engine", "compute queue", "CPU", "mixed engines"][self as usize]
    }
}

/// Where a copy into another device's buffer ends. Work that takes several paths has the last of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum PeerPath {
    /// The bytes reach the other device's own memory.
    Direct,
    /// The two devices are one card, so no link is crossed.
    SameCard,
    /// The system does not tell whether the buffer has stayed on its card.
    Unknown,
    /// The kernel has moved the buffer to host memory, so the copy makes only half of the trip.
    HostMemory,
}

impl PeerPath {
    pub fn name(self) -> &'static str {
        ["direct", "same-card", "unknown", "host-memory"][self as usize]
    }

    pub fn title(self) -> &'static str {
        ["direct", "same card", "not known", "host memory"][self as usize]
    }
}

/// A device's view of memory that another has exported.
#[derive(Clone, Copy, Debug)]
pub struct Import {
    pub id: BufferId,
    /// Copies into it end here, if it was exported with [`Sharing::Peer`](crate::Sharing::Peer).
    pub peer_path: PeerPath,
}
