//! Which sweep suits a run's devices, and what they ask of its sizes.

use vklab_device::{DeviceInfo, LastCache, Placement};
use vklab_lab::{FULL, MODEL, QUICK, SizeBounds};
use vklab_results::DeviceRecord;

/// An integrated GPU with less memory than this would take too much of the CPU's for `full`.
const MEMORY_FOR_FULL: u64 = 4 << 30;

pub(super) fn usual_sweep(devices: &[DeviceRecord]) -> &'static str {
    let all = |holds: fn(&DeviceInfo) -> bool| devices.iter().all(|device| holds(&device.info));
    if all(|device| !device.capabilities.has_driver) {
        MODEL
    } else if all(takes_full) {
        FULL
    } else {
        QUICK
    }
}

fn takes_full(device: &DeviceInfo) -> bool {
    device.is_discrete_gpu() || (device.is_gpu() && device.memory_bytes() >= MEMORY_FOR_FULL)
}

pub(super) fn largest_cache(devices: &[DeviceRecord]) -> Option<LastCache> {
    devices.iter().filter_map(|device| device.info.last_cache).max_by_key(|cache| cache.bytes)
}

/// All of a run's devices get the same cases, so the largest cache and the tightest limits count.
pub(super) fn bounds(devices: &[DeviceRecord], memory_limit: u64) -> SizeBounds {
    let least = |of: &dyn Fn(&DeviceInfo) -> u64| {
        devices.iter().map(|device| of(&device.info)).fold(u64::MAX, u64::min)
    };
    SizeBounds {
        cache: largest_cache(devices).map_or(0, |cache| cache.bytes),
        memory: least(&|device| usable_memory(device, memory_limit)),
        binding: least(&|device| {
            device.limits.storage_binding_bytes.min(device.limits.buffer_bytes)
        }),
        groups: least(&|device| device.limits.workgroup_count[0].into()),
    }
}

/// A quarter of the heap is left to the desktop, and the host holds a copy of most buffers. The
/// driver's budget is not asked, since sizes that changed from run to run could not be compared.
fn usable_memory(device: &DeviceInfo, memory_limit: u64) -> u64 {
    let heap = device.heap_of(Placement::Device);
    let copies_on_the_host = if device.is_system_memory(heap) { 2 } else { 1 };
    (device.heaps[heap].size / 4 * 3).min(memory_limit / copies_on_the_host)
}
