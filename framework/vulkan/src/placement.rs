//! Which memory type serves a placement, and which queue families serve the two queues.

use std::collections::BTreeMap;

use ash::vk::{self, MemoryPropertyFlags as Flags, QueueFlags};
use vklab_device::{DeviceKind, Heap, HeapKind, MemoryType, Placement, QueueInfo, Queues};

const LOCAL: Flags = Flags::DEVICE_LOCAL;
const VISIBLE: Flags = Flags::HOST_VISIBLE;
const CACHED: Flags = Flags::HOST_CACHED;
const NONE: Flags = Flags::empty();

/// Finds the first type among `allowed` that is exactly the placement. Only if the device has none
/// does it take the nearest.
pub(crate) fn memory_type(
    memory: &vk::PhysicalDeviceMemoryProperties,
    allowed: u32,
    placement: Placement,
) -> Option<MemoryType> {
    // Each candidate is the flags that a type must have, and those that it must not. The best is first.
    let candidates: &[(Flags, Flags)] = match placement {
        Placement::Device => &[(LOCAL, VISIBLE), (LOCAL, NONE), (NONE, NONE)],
        Placement::Bar => &[(LOCAL | VISIBLE, NONE), (VISIBLE, CACHED), (VISIBLE, NONE)],
        Placement::Host => &[(VISIBLE, LOCAL | CACHED), (VISIBLE, LOCAL), (VISIBLE, NONE)],
        Placement::HostCached => &[
            (VISIBLE | CACHED, LOCAL),
            (VISIBLE | CACHED, NONE),
            (VISIBLE, LOCAL),
            (VISIBLE, NONE),
        ],
    };
    // Any other flag, such as AMD's DEVICE_COHERENT, needs a feature that is not enabled.
    let plain = LOCAL | VISIBLE | CACHED | Flags::HOST_COHERENT;
    let usable = |&(ty, index): &(&vk::MemoryType, u32)| {
        allowed >> index & 1 == 1 && plain.contains(ty.property_flags)
    };
    candidates.iter().enumerate().find_map(|(rank, &(with, without))| {
        let mut types = memory.memory_types_as_slice().iter().zip(0..).filter(usable);
        let (ty, index) = types.find(|(ty, _)| {
            ty.property_flags.contains(with) && !ty.property_flags.intersects(without)
        })?;
        Some(MemoryType {
            memory_type: index,
            heap: ty.heap_index as usize,
            device_local: ty.property_flags.contains(LOCAL),
            host_visible: ty.property_flags.contains(VISIBLE),
            coherent: ty.property_flags.contains(Flags::HOST_COHERENT),
            cached: ty.property_flags.contains(CACHED),
            exact: rank == 0,
        })
    })
}

pub(crate) fn placements(
    memory: &vk::PhysicalDeviceMemoryProperties,
    allowed: u32,
) -> BTreeMap<Placement, MemoryType> {
    let served = |placement| Some((placement, memory_type(memory, allowed, placement)?));
    Placement::ALL.into_iter().filter_map(served).collect()
}

pub(crate) fn heaps(memory: &vk::PhysicalDeviceMemoryProperties, device: DeviceKind) -> Vec<Heap> {
    let heap_of = |placement| memory_type(memory, !0, placement).map(|ty| ty.heap);
    let vram = heap_of(Placement::Device);
    let bar = heap_of(Placement::Bar);
    let heaps = memory.memory_heaps_as_slice().iter().enumerate().map(|(index, heap)| {
        let kind = match device {
            _ if !heap.flags.contains(vk::MemoryHeapFlags::DEVICE_LOCAL) => HeapKind::Gtt,
            DeviceKind::Integrated | DeviceKind::Software => HeapKind::Unified,
            _ if bar == Some(index) && bar != vram => HeapKind::Bar,
            _ => HeapKind::Vram,
        };
        Heap { kind, size: heap.size }
    });
    heaps.collect()
}

/// Chooses the two queues. Compute goes to a family with a clock, and away from the desktop's
/// graphics queue if it can. Transfers go to a DMA engine, else to any second queue.
pub(crate) fn queues(families: &[vk::QueueFamilyProperties]) -> Option<Queues> {
    let all = || families.iter().zip(0..).filter(|(family, _)| family.queue_count > 0);
    let has = |family: &vk::QueueFamilyProperties, flags| family.queue_flags.intersects(flags);
    let transfer_only = |family| !has(family, QueueFlags::COMPUTE | QueueFlags::GRAPHICS);
    let queue = |(properties, family), index| QueueInfo {
        family,
        index,
        transfer_only: transfer_only(properties),
        timestamp_bits: properties.timestamp_valid_bits,
    };

    let computing = || all().filter(|(family, _)| has(family, QueueFlags::COMPUTE));
    let compute = computing().min_by_key(|(family, _)| {
        (family.timestamp_valid_bits == 0, has(family, QueueFlags::GRAPHICS))
    })?;
    // Video and optical-flow families can copy too, but have more flags.
    let dma =
        all().filter(|(family, _)| has(family, QueueFlags::TRANSFER) && transfer_only(family));
    let dma =
        dma.min_by_key(|(family, _)| family.queue_flags.as_raw()).map(|family| queue(family, 0));
    let sibling = (compute.0.queue_count > 1).then(|| queue(compute, 1));
    let other = computing().find(|(_, family)| *family != compute.1).map(|family| queue(family, 0));
    Some(Queues { compute: queue(compute, 0), transfer: dma.or(sibling).or(other) })
}
