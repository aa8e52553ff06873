//! What runs a lab: the [`Device`] trait, and the plain data that it takes and gives.
//!
//! A device trusts its caller. Ranges, alignments and limits are checked once, in the runner.

#![forbid(unsafe_code)]

mod command;
mod counters;
mod error;
mod estimate;
mod finding;
mod info;
mod kernel;
mod leniency;
mod memory;
mod native;
mod occupancy;
mod scalar;
mod topology;
mod units;

use std::time::Duration;

pub use command::{Command, Dispatch, FenceId, ListId, POISON, Queue, WIDE_POISON};
pub use counters::{Counter, Counts, LANE_UTILIZATION, LineCounts, Observations};
pub use error::{Error, Result};
pub use estimate::{Bound, Elapsed, Estimate, Peaks};
pub use finding::{Finding, FindingKind, Severity};
pub use info::{DeviceInfo, DeviceKind, Limits, QueueInfo, Queues};
pub use kernel::{
    Binding, BindingKind, Compiled, Kernel, KernelDesc, KernelId, KernelStats, Listing, Spec,
};
pub use leniency::Leniency;
pub use memory::{
    Access, Budget, Buffer, BufferDesc, BufferId, Export, Heap, HeapKind, MemoryType, Placement,
    Range, Sharing,
};
pub use native::VulkanHandles;
pub use occupancy::{Footprint, Occupancy, Remedy, Resource};
pub use scalar::{Number, Scalar};
pub use topology::{Link, Pci};
pub use units::Bytes;

/// One logical device. What is made on it lasts until [`clear`](Device::clear).
pub trait Device {
    fn info(&self) -> &DeviceInfo;
    /// The state of one of [`DeviceInfo::heaps`].
    fn budget(&self, heap: usize) -> Budget;

    fn create_buffer(&mut self, desc: &BufferDesc) -> Result<Buffer>;
    /// Makes a buffer that other devices of the same implementation can import.
    fn export_buffer(&mut self, desc: &BufferDesc, sharing: Sharing) -> Result<(Buffer, Export)>;
    fn import_buffer(&mut self, name: &str, export: &Export) -> Result<Buffer>;

    /// Complete on return, in any placement. It does not wait for submitted work.
    fn write(&mut self, range: Range, bytes: &[u8]) -> Result<()>;
    fn read(&mut self, range: Range, bytes: &mut [u8]) -> Result<()>;
    /// For any placement but [`Placement::Device`]. The bytes stay where they are until `unmap`.
    fn map(&mut self, range: Range, access: Access) -> Result<&mut [u8]>;
    fn unmap(&mut self, range: Range, access: Access) -> Result<()>;

    fn create_kernel(&mut self, desc: &KernelDesc) -> Result<Kernel>;

    fn record(&mut self, queue: Queue, commands: &[Command]) -> Result<ListId>;
    fn submit(&mut self, list: ListId, after: &[FenceId]) -> Result<FenceId>;
    fn wait(&mut self, fence: FenceId) -> Result<()>;
    fn wait_idle(&mut self) -> Result<()>;
    /// The timestamps of a finished submit, in seconds since its first.
    fn timestamps(&mut self, list: ListId, fence: FenceId) -> Result<Vec<f64>>;

    /// For a device that counts: whether what follows is measured work.
    fn set_counting(&mut self, _counting: bool) {}
    /// For a device that counts: the file, and its line of each command, that a list was made from.
    fn label(&mut self, _list: ListId, _file: &str, _lines: Vec<usize>) {}
    /// For a device that estimates: a compiler's figures for a kernel, to use in place of its own.
    fn set_stats(&mut self, _kernel: KernelId, _stats: KernelStats) {}
    /// For an idle device that estimates: takes what has happened since the last call. Its clock
    /// then starts again, with empty caches.
    fn estimate(&mut self) -> Option<Estimate> {
        None
    }
    /// For a device that counts: takes what it has seen since it was last cleared.
    fn observations(&mut self) -> Option<Observations> {
        None
    }

    /// For a device on Vulkan. Until it is cleared, `wait_idle` also waits for what others submit.
    fn native(&mut self) -> Option<VulkanHandles> {
        None
    }
    /// For a device on Vulkan: the `VkBuffer`.
    fn native_buffer(&self, _buffer: BufferId) -> Option<u64> {
        None
    }

    /// From now, waits give [`Error::Timeout`] once this much time has passed.
    fn set_deadline(&mut self, after: Duration);
    /// Waits for all work, then frees every buffer, kernel and list.
    fn clear(&mut self) -> Result<()>;
}
