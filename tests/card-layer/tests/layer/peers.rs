//! The paths between two cards: host pointers, file descriptors and device groups.

use std::os::fd::RawFd;

use ash::prelude::VkResult;
use ash::vk::{self, ExternalMemoryHandleTypeFlags as Handle};
use serde_json::json;

use crate::client::{BAR, Bound, CACHED, Gpu, MIB, REFUSED, VRAM, Vulkan};
use crate::scenario::on;
use crate::work::{Job, Step};

const SIZE: u64 = 4096;
const TWO_AMD: &str = "amd-full-bar,amd-full-bar";

/// A page of host memory, aligned so that a device can import it.
#[repr(align(4096))]
pub struct Page([u32; 1024]);

impl Default for Page {
    fn default() -> Self {
        Self([0; 1024])
    }
}

fn external(gpu: &Gpu, name: &str, handle: Handle, memory: vk::DeviceMemory) -> Bound {
    let buffer = gpu.external_buffer(name, SIZE, handle);
    gpu.bind(buffer, memory, &[]).unwrap();
    Bound { buffer, memory, size: SIZE }
}

pub fn import_host(gpu: &Gpu, page: &mut Page) -> VkResult<Bound> {
    let handle = Handle::HOST_ALLOCATION_EXT;
    let pointer = page.0.as_mut_ptr().cast();
    let api = ash::ext::external_memory_host::Device::new(gpu.instance, &gpu.device);
    let get = api.fp().get_memory_host_pointer_properties_ext;
    let mut found = Default::default();
    // SAFETY: the pointer is to a whole page.
    unsafe { get(gpu.device.handle(), handle, pointer, &mut found) }.result()?;
    let mut import =
        vk::ImportMemoryHostPointerInfoEXT::default().handle_type(handle).host_pointer(pointer);
    let memory = gpu.allocate_with(found.memory_type_bits.trailing_zeros(), SIZE, &mut import)?;
    Ok(external(gpu, "shared", handle, memory))
}

fn fd_api(gpu: &Gpu) -> ash::khr::external_memory_fd::Device {
    ash::khr::external_memory_fd::Device::new(gpu.instance, &gpu.device)
}

fn export(gpu: &Gpu, handle: Handle) -> (Bound, RawFd) {
    let mut export = vk::ExportMemoryAllocateInfo::default().handle_types(handle);
    let memory = gpu.allocate_with(gpu.memory_type(VRAM), SIZE, &mut export).unwrap();
    let info = vk::MemoryGetFdInfoKHR::default().memory(memory).handle_type(handle);
    // SAFETY: the memory was made for export.
    let fd = unsafe { fd_api(gpu).get_memory_fd(&info) }.unwrap();
    (external(gpu, "exported", handle, memory), fd)
}

fn import_fd(gpu: &Gpu, handle: Handle, fd: RawFd, ty: u32) -> VkResult<Bound> {
    let mut import = vk::ImportMemoryFdInfoKHR::default().handle_type(handle).fd(fd);
    Ok(external(gpu, "imported", handle, gpu.allocate_with(ty, SIZE, &mut import)?))
}

fn first_word(gpu: &Gpu, source: Bound, device_mask: Option<u32>) -> u32 {
    let result = gpu.bound("result", CACHED, SIZE);
    gpu.finish(Job { steps: &[Step::Copy(source, result)], device_mask, ..Job::default() })
        .unwrap();
    gpu.map(result).unwrap().get(0)
}

fn exports_dma_bufs(gpu: &Gpu) -> bool {
    let info = vk::PhysicalDeviceExternalBufferInfo::default()
        .usage(vk::BufferUsageFlags::TRANSFER_SRC)
        .handle_type(Handle::DMA_BUF_EXT);
    let instance = gpu.instance;
    let mut found = vk::ExternalBufferProperties::default();
    // SAFETY: the physical device is live.
    unsafe {
        instance.get_physical_device_external_buffer_properties(gpu.physical, &info, &mut found)
    };
    let features = found.external_memory_properties.external_memory_features;
    features.contains(vk::ExternalMemoryFeatureFlags::EXPORTABLE)
}

/// The size of each device group, and whether it allows subset allocation.
fn groups(Vulkan { instance, .. }: &Vulkan) -> Vec<(u32, bool)> {
    // SAFETY: the instance is live, and the list is as long as it asks.
    unsafe {
        let len = instance.enumerate_physical_device_groups_len().unwrap();
        let mut groups = vec![vk::PhysicalDeviceGroupProperties::default(); len];
        instance.enumerate_physical_device_groups(&mut groups).unwrap();
        groups
            .iter()
            .map(|group| (group.physical_device_count, group.subset_allocation != 0))
            .collect()
    }
}

#[test]
fn two_cards_share_a_host_allocation() {
    on("nvidia,non-coherent").passes(|| {
        let vulkan = Vulkan::new();
        let mut page = Box::default();
        let writer = vulkan.open(0);
        let reader = vulkan.open(1);
        let [written, read] = [&writer, &reader].map(|gpu| import_host(gpu, &mut page).unwrap());
        assert_eq!(writer.budget().heap_usage, [0; 16]);
        writer.run(1, &[Step::Fill(written, 5)]).unwrap();
        assert_eq!(reader.map(read).unwrap().get(0), 5);
        assert_eq!(page.0, [5; 1024]);
    });
}

#[test]
fn by_default_no_descriptor_crosses_cards() {
    on(TWO_AMD).passes(|| {
        let vulkan = Vulkan::new();
        let owner = vulkan.open(0);
        let same_card = vulkan.open(0);
        let other_card = vulkan.open(1);
        assert!(!vulkan.has_extension(0, ash::ext::external_memory_dma_buf::NAME));
        assert!(!exports_dma_bufs(&owner));
        assert_eq!(groups(&vulkan), [(1, false), (1, false)]);
        let (exported, fd) = export(&owner, Handle::OPAQUE_FD);
        let vram = owner.memory_type(VRAM);
        let refused = import_fd(&other_card, Handle::OPAQUE_FD, fd, vram);
        assert_eq!(refused.err(), Some(vk::Result::ERROR_INVALID_EXTERNAL_HANDLE));
        let imported = import_fd(&same_card, Handle::OPAQUE_FD, fd, vram).unwrap();
        owner.run(0, &[Step::Fill(exported, 5)]).unwrap();
        assert_eq!(first_word(&same_card, imported, None), 5);
    });
}

#[test]
fn a_dma_buf_crosses_cards() {
    let share = || {
        let vulkan = Vulkan::new();
        let owner = vulkan.open(0);
        let peer = vulkan.open(1);
        assert!(vulkan.has_extension(1, ash::ext::queue_family_foreign::NAME));
        assert!(exports_dma_bufs(&owner));
        let (exported, fd) = export(&owner, Handle::DMA_BUF_EXT);
        let mut found = vk::MemoryFdPropertiesKHR::default();
        // SAFETY: the descriptor is a dma-buf.
        unsafe { fd_api(&peer).get_memory_fd_properties(Handle::DMA_BUF_EXT, fd, &mut found) }
            .unwrap();
        let ty = found.memory_type_bits.trailing_zeros();
        let imported = import_fd(&peer, Handle::DMA_BUF_EXT, fd, ty).unwrap();
        assert_eq!((owner.budget().heap_usage[1], peer.budget().heap_usage), (SIZE, [0; 16]));
        assert_ne!(first_word(&peer, imported, None), 0);
        owner.run(0, &[Step::Fill(exported, 5)]).unwrap();
        assert_eq!(first_word(&peer, imported, None), 5);
    };
    on(TWO_AMD).with("PEER", "dma-buf").run(share, |outcome| {
        outcome.assert_clean();
        let binds = outcome.table("bind", &["name", "card", "heap_name", "imported"]);
        assert_eq!(binds[0], json!(["exported", 0, "vram", false]));
        assert_eq!(binds[1], json!(["imported", 1, "gtt", true]));
    });
}

#[test]
fn a_dma_buf_is_imported_only_as_its_types() {
    on(TWO_AMD).with("PEER", "dma-buf").violates(&["the handle allows only"], || {
        let vulkan = Vulkan::new();
        let owner = vulkan.open(0);
        let peer = vulkan.open(1);
        let (_, fd) = export(&owner, Handle::DMA_BUF_EXT);
        assert!(import_fd(&peer, Handle::DMA_BUF_EXT, fd, peer.memory_type(VRAM)).is_err());
    });
}

fn allocate_on(group: &Gpu, mask: u32, size: u64) -> VkResult<vk::DeviceMemory> {
    let flags = vk::MemoryAllocateFlagsInfo::default().flags(vk::MemoryAllocateFlags::DEVICE_MASK);
    group.allocate_with(group.memory_type(VRAM), size, &mut flags.device_mask(mask))
}

/// A buffer in one card's VRAM, which both cards of the group see.
fn vram_of(group: &Gpu, card: u32) -> Bound {
    let memory = allocate_on(group, 1 << card, SIZE).unwrap();
    let buffer = group.buffer("vram", SIZE);
    group.bind(buffer, memory, &[card, card]).unwrap();
    Bound { buffer, memory, size: SIZE }
}

fn run_on(group: &Gpu, card: u32, steps: &[Step]) -> VkResult<()> {
    group.finish(Job { steps, device_mask: Some(1 << card), ..Job::default() })
}

#[test]
fn a_group_pushes_to_its_peer() {
    let push = || {
        let vulkan = Vulkan::new();
        assert_eq!(groups(&vulkan), [(2, true)]);
        let group = vulkan.open_group(&[0, 1]).unwrap();
        assert!(group.memory().memory_heaps[1].flags.contains(vk::MemoryHeapFlags::MULTI_INSTANCE));
        // SAFETY: the heap and both devices exist.
        let features = unsafe { group.device.get_device_group_peer_memory_features(1, 0, 1) };
        assert_eq!(features, vk::PeerMemoryFeatureFlags::COPY_DST);
        let source = vram_of(&group, 0);
        let target = vram_of(&group, 1);
        run_on(&group, 0, &[Step::Fill(source, 5), Step::Copy(source, target)]).unwrap();
        assert_eq!(first_word(&group, target, Some(0b10)), 5);
    };
    on(TWO_AMD).with("PEER", "group").run(push, |outcome| {
        outcome.assert_clean();
        assert_eq!(outcome.table("bind", &["card"]), json!([[0], [1], [0]]));
        assert_eq!(outcome.table("submit", &["card"]), json!([[0], [1]]));
    });
}

#[test]
fn a_group_charges_each_masked_card() {
    on(TWO_AMD).with("PEER", "group").passes(|| {
        let vulkan = Vulkan::new();
        let group = vulkan.open_group(&[0, 1]).unwrap();
        let alone = vulkan.open(1);
        allocate_on(&group, 0b10, 400 * MIB).unwrap();
        group.allocate(group.memory_type(VRAM), 100 * MIB).unwrap();
        assert_eq!(
            allocate_on(&group, 0b11, 100 * MIB),
            Err(vk::Result::ERROR_OUT_OF_DEVICE_MEMORY)
        );
        assert_eq!([&group, &alone].map(|gpu| gpu.budget().heap_usage[1] / MIB), [100, 500]);
    });
}

#[test]
fn a_group_refuses_what_its_link_cannot_do() {
    let phrases = [
        "card 1 copies from",
        "card 1 fills",
        "instance 1, which was not allocated",
        "instance 1, which was not allocated",
        "bad device mask",
        "several cards",
    ];
    on(TWO_AMD).with("PEER", "group").violates(&phrases, || {
        let vulkan = Vulkan::new();
        let group = vulkan.open_group(&[0, 1]).unwrap();
        let source = vram_of(&group, 0);
        let target = vram_of(&group, 1);
        assert_eq!(run_on(&group, 1, &[Step::Copy(source, target)]), Err(REFUSED));
        assert_eq!(run_on(&group, 1, &[Step::Fill(source, 0)]), Err(REFUSED));
        for instances in [&[1, 1][..], &[]] {
            assert_eq!(group.bind(group.buffer("b", SIZE), source.memory, instances), Err(REFUSED));
        }
        assert_eq!(allocate_on(&group, 0b100, SIZE), Err(REFUSED));
        assert!(group.map(group.bound("everywhere", BAR, SIZE)).is_err());
    });
}

#[test]
fn separate_cards_cannot_be_grouped() {
    on(TWO_AMD)
        .violates(&["not one group"], || assert!(Vulkan::new().open_group(&[0, 1]).is_err()));
}
