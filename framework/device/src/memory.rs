//! Heaps, placements and buffers.

use std::any::Any;
use std::fmt;
use std::rc::Rc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Bytes, DeviceInfo, Error};

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub enum Placement {
    Device,
    Bar,
    Host,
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum HeapKind {
    Vram,
    /// A window of VRAM that the CPU can map, where the driver lists it apart.
    Bar,
    Gtt,
    /// The device-local heap of an integrated or software device.
    Unified,
}

impl fmt::Display for HeapKind {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(["VRAM", "BAR window", "GTT", "unified memory"][*self as usize])
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Heap {
    pub kind: HeapKind,
    pub size: u64,
}

#[derive(Clone, Copy, Debug)]
pub struct Budget {
    /// Bytes that this process can still allocate.
    pub room: u64,
    /// Bytes that the driver keeps from this process, where it says: mostly other programs'.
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
    /// False where the device has no type of its own for the placement.
    pub exact: bool,
}

#[derive(Clone, Debug)]
pub struct BufferDesc {
    pub name: String,
    pub size: u64,
    pub placement: Placement,
    /// Ask the driver even when the heap is full.
    pub overcommit: bool,
}

impl BufferDesc {
    /// The error that names the buffer and the heap.
    pub fn does_not_fit(&self, device: &DeviceInfo, index: usize, why: &str) -> Error {
        let (Self { name, placement, .. }, heap) = (self, device.heaps[index]);
        Error::OutOfMemory(format!(
            "out of memory: `{name}` ({}, placement `{placement}`) does not fit in heap {index}, the {} of {}: {why}",
            Bytes(self.size),
            heap.kind,
            Bytes(heap.size)
        ))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BufferId(pub usize);

#[derive(Clone, Copy, Debug)]
pub struct Buffer {
    pub id: BufferId,
    pub memory: MemoryType,
}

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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sharing {
    /// One host allocation that each device imports.
    Host,
    /// The exporter's own memory, which other devices copy into.
    Peer,
}

/// Memory that another device can import.
#[derive(Clone)]
pub struct Export {
    /// How it travels, in words.
    pub route: &'static str,
    /// Known only to the implementation that made it.
    pub handle: Rc<dyn Any>,
}
