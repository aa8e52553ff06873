//! Heaps, memory types and mapping.

use ash::vk;

use crate::client::{BAR, Bound, CACHED, Gpu, MIB, REFUSED, VRAM, Vulkan};
use crate::scenario::on;
use crate::work::Step;

const FULL: vk::Result = vk::Result::ERROR_OUT_OF_DEVICE_MEMORY;

#[test]
fn a_heap_is_shared_by_the_devices_of_one_card() {
    on("amd-small-bar,amd-small-bar").passes(|| {
        let vulkan = Vulkan::new();
        let first = vulkan.open(0);
        let second = vulkan.open(0);
        let other_card = vulkan.open(1);
        let bar = first.memory_type(BAR);
        first.allocate(bar, 20 * MIB).unwrap();
        assert_eq!(second.budget().heap_usage[..3], [0, 0, 20 * MIB]);
        assert_eq!(second.allocate(bar, 12 * MIB + 1), Err(FULL));
        second.allocate(bar, 12 * MIB).unwrap();
        other_card.allocate(bar, 32 * MIB).unwrap();
        drop(first);
        second.allocate(bar, 20 * MIB).unwrap();
    });
}

#[test]
fn allocations_are_counted() {
    on("nvidia").violates(&["4096 allocations"], || {
        let vulkan = Vulkan::new();
        let gpu = vulkan.open(0);
        assert_eq!(gpu.properties().limits.max_memory_allocation_count, 4096);
        assert!((0..4096).all(|_| gpu.allocate(1, 64).is_ok()));
        assert_eq!(gpu.allocate(1, 64), Err(vk::Result::ERROR_TOO_MANY_OBJECTS));
    });
}

#[test]
fn types_are_used_only_as_they_allow() {
    let phrases =
        ["not host-visible", "memoryTypeBits exclude", "deviceCoherentMemory", "not exist"];
    on("amd-full-bar").violates(&phrases, || {
        let vulkan = Vulkan::new();
        let gpu = vulkan.open(0);
        let mapped = gpu.map(gpu.bound("data", VRAM, 256));
        assert_eq!(mapped.err(), Some(vk::Result::ERROR_MEMORY_MAP_FAILED));
        let repeat = gpu.allocate(1, 256).unwrap();
        assert_eq!(gpu.bind(gpu.buffer("data", 256), repeat, &[]), Err(REFUSED));
        assert_eq!(gpu.allocate(7, 256), Err(REFUSED));
        assert_eq!(gpu.allocate(11, 256), Err(REFUSED));
    });
}

#[test]
fn fresh_memory_holds_junk() {
    on("nvidia").passes(|| {
        let vulkan = Vulkan::new();
        let gpu = vulkan.open(0);
        let host = gpu.bound("host", CACHED, 3 * MIB + 4);
        let vram = gpu.bound("vram", VRAM, 4 * MIB);
        let words = gpu.map(host).unwrap();
        assert!(words.all(|word| word != 0));
        words.fill(0);
        gpu.run(0, &[Step::Copy(vram, host)]).unwrap();
        assert!(words.all(|word| word != 0));
    });
}

fn range(bound: Bound, offset: u64, size: u64) -> [vk::MappedMemoryRange<'static>; 1] {
    [vk::MappedMemoryRange::default().memory(bound.memory).offset(offset).size(size)]
}

fn flush(gpu: &Gpu, bound: Bound, offset: u64, size: u64) -> Result<(), vk::Result> {
    // SAFETY: the memory is live, and the layer checks the range.
    unsafe { gpu.device.flush_mapped_memory_ranges(&range(bound, offset, size)) }
}

fn invalidate(gpu: &Gpu, bound: Bound, offset: u64, size: u64) -> Result<(), vk::Result> {
    // SAFETY: the memory is live, and the layer checks the range.
    unsafe { gpu.device.invalidate_mapped_memory_ranges(&range(bound, offset, size)) }
}

#[test]
fn non_coherent_memory_is_stale_both_ways() {
    on("non-coherent").passes(|| {
        let vulkan = Vulkan::new();
        let gpu = vulkan.open(0);
        let from = gpu.bound("from", BAR, 576);
        let to = gpu.bound("to", CACHED, 576);
        let written = gpu.map(from).unwrap();
        let read = gpu.map(to).unwrap();
        written.fill(7);
        read.fill(0);
        flush(&gpu, to, 0, vk::WHOLE_SIZE).unwrap();
        flush(&gpu, from, 256, 256).unwrap();
        gpu.run(0, &[Step::Copy(from, to)]).unwrap();
        assert!(read.all(|word| word == 0));
        invalidate(&gpu, to, 0, 512).unwrap();
        assert!((0..144).all(|index| (read.get(index) == 7) == (64..128).contains(&index)));
        assert_eq!(read.get(128), 0);
        invalidate(&gpu, to, 512, 64).unwrap();
        assert_ne!(read.get(128), 0);
    });
}

#[test]
fn ranges_must_be_mapped_atoms() {
    on("non-coherent").violates(&["not mapped", "whole atoms", "whole atoms", "outside"], || {
        let vulkan = Vulkan::new();
        let gpu = vulkan.open(0);
        let data = gpu.bound("data", CACHED, 1024);
        assert_eq!(flush(&gpu, data, 0, 256), Err(REFUSED));
        gpu.map(data).unwrap();
        assert_eq!(flush(&gpu, data, 64, 192), Err(REFUSED));
        assert_eq!(invalidate(&gpu, data, 0, 64), Err(REFUSED));
        assert_eq!(invalidate(&gpu, data, 1024, 256), Err(REFUSED));
    });
}
