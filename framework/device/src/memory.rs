//! Heaps, placements and buffers.

use std::any::Any;
use std::fmt;
use std::rc::Rc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The kind of memory that a lab asks for a buffer. `docs/devices.md` says how each is chosen.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub enum Placement {
    /// This is VRAM, which the CPU cannot map.
    Device,
    /// This is VRAM that the CPU can map through the PCIe BAR.
    Bar,
    /// This is the host's RAM, write-combined, so the CPU reads it slowly.
    Host,
    /// This is the host's RAM, with the CPU's caches.
    HostCached,
}

impl Placement {
    pub const ALL: [Self; 4] = [Self::Device, Self::Bar, Self::Host, Self::HostCached];

    pub fn name(self) -> &'static str {
        ["device", "bar", "host", "host-cached"][self as usize]
    }
}

impl fmt::Display for Placement {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(self.name())
    }
}

/// Where a heap of memory is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum HeapKind {
    Vram,
    /// This is a window of VRAM that the CPU can map, where the driver lists it apart.
    Bar,
    /// This is the host's RAM, as far as the GPU can reach it.
    Gtt,
    /// This is the device-local heap of an integrated or software device.
    Unified,
}

impl fmt::Display for HeapKind {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(["VRAM", "BAR window", "GTT", "unified memory"][*self as usize])
    }
}

/// One pool of memory from which a device allocates.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Heap {
    pub kind: HeapKind,
    pub size: u64,
}

/// How much of a heap is still free for this process.
#[derive(Clone, Copy, Debug)]
pub struct Budget {
    /// This process can still allocate so many bytes.
    pub room: u64,
    /// The driver keeps so many bytes from this process, mostly for other programs. Not all drivers tell.
    pub withheld: Option<u64>,
}

/// The memory type that serves a placement or holds a buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MemoryType {
    pub memory_type: u32,
    pub heap: usize,
    pub device_local: bool,
    pub host_visible: bool,
    pub coherent: bool,
    pub cached: bool,
    /// This is false where the device has no type of its own for the placement.
    pub exact: bool,
}

/// A request for a buffer.
#[derive(Clone, Debug)]
pub struct BufferDesc {
    pub name: String,
    pub size: u64,
    pub placement: Placement,
    /// The driver is asked even when the heap is full.
    pub overcommit: bool,
}

/// A buffer's handle on one device.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BufferId(pub usize);

/// A buffer that a device has made, and the memory that it has landed in.
#[derive(Clone, Copy, Debug)]
pub struct Buffer {
    pub id: BufferId,
    pub memory: MemoryType,
}

/// A run of bytes in one buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Range {
    pub buffer: BufferId,
    pub offset: u64,
    pub size: u64,
}

/// What the CPU does with a mapped range.
#[derive(Clone, Copy, Debug)]
pub struct Access {
    pub read: bool,
    pub write: bool,
}

/// Where a buffer that two devices share lies: in host memory, or in the memory of one of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sharing {
    /// Each device imports one allocation of host memory.
    Host,
    /// The buffer is in the exporter's own memory, and other devices copy into it.
    Peer,
}

/// Memory that another device can import.
#[derive(Clone)]
pub struct Export {
    /// This says in words by which mechanism it is shared.
    pub route: &'static str,
    /// Only the implementation that made the handle knows its type.
    pub handle: Rc<dyn Any>,
}
