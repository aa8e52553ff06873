//! What `vklab devices` prints.

use std::collections::BTreeSet;

use vklab_device::{
    Bytes, DeviceInfo, DeviceKind, HeapKind, Link, MemoryType, Placement, QueueInfo,
};

use crate::figure::{UNKNOWN, digits, or_unknown};
use crate::text::indent;
use crate::{Table, printable, topology};

pub fn devices(devices: &[DeviceInfo]) -> String {
    let sections = devices.iter().map(device).chain(topology::render(devices));
    printable(&Vec::from_iter(sections).join("\n"))
}

fn device(device: &DeviceInfo) -> String {
    let kind = match device.kind {
        DeviceKind::Discrete => "discrete GPU",
        DeviceKind::Integrated => "integrated GPU",
        DeviceKind::Software => "software, on the CPU; its times do not show how a GPU behaves",
        DeviceKind::Other => "virtual or other",
    };
    let mut table = Table::default();
    table.row(["kind", kind]);
    table.row(["driver", &format!("{}, Vulkan {}", device.driver, device.api_version)]);
    table.row(["UUID", &device.uuid]);
    match &device.unusable {
        Some(why) => table.row(["unusable", why]),
        None => details(device).into_iter().for_each(|(name, text)| table.row([name, &text])),
    }
    format!("device {}: {}\n{}", device.index, device.name, indent(&table.render(), "  "))
}

fn details(device: &DeviceInfo) -> Vec<(&'static str, String)> {
    let (limits, pci) = (&device.limits, device.pci.as_ref());
    let sizes: Vec<_> = device.wave_sizes.iter().map(u32::to_string).collect();
    let sizes = if sizes.len() > 1 {
        format!(" (a kernel can ask for {})", sizes.join(" or "))
    } else {
        String::new()
    };
    let transfer = device
        .queues
        .transfer
        .map_or("transfer: the same queue".into(), |transfer| queue("transfer", transfer));
    let placements = device
        .placements
        .iter()
        .map(|(placement, memory)| format!("{placement:<12} {}", memory_type(device, memory)));
    let placements = placements.chain(device.coinciding(&BTreeSet::from(Placement::ALL)));
    vec![
        ("memory", Bytes(device.memory_bytes()).to_string()),
        ("BAR window", bar_window(device)),
        (
            "GTT",
            or_unknown(
                device
                    .heaps
                    .iter()
                    .find(|heap| heap.kind == HeapKind::Gtt)
                    .map(|heap| Bytes(heap.size)),
            ),
        ),
        ("placements", Vec::from_iter(placements).join("\n")),
        ("queues", format!("{}\n{transfer}", queue("compute", device.queues.compute))),
        ("wave size", format!("{}{sizes}", device.wave_size)),
        ("compute units", or_unknown(device.compute_units)),
        (
            "workgroup",
            format!(
                "{} invocations, {} of LDS",
                limits.workgroup_invocations,
                Bytes(limits.shared_bytes.into())
            ),
        ),
        ("largest binding", Bytes(limits.storage_binding_bytes).to_string()),
        ("PCI address", or_unknown(pci.map(|pci| &pci.address))),
        ("link now", link(pci.and_then(|pci| pci.current_link))),
        (
            "link at best",
            link(pci.and_then(|pci| pci.highest_link)) + &bottleneck(device).unwrap_or_default(),
        ),
        ("NUMA node", or_unknown(pci.and_then(|pci| pci.numa_node))),
    ]
}

fn bar_window(device: &DeviceInfo) -> String {
    match device.bar_bytes() {
        _ if matches!(device.kind, DeviceKind::Integrated | DeviceKind::Software) => {
            "not needed: the CPU reaches all of the memory".into()
        }
        None => UNKNOWN.into(),
        Some(bytes) => format!(
            "{}, so the CPU sees {:.1}% of the memory",
            Bytes(bytes),
            100.0 * bytes as f64 / device.memory_bytes() as f64
        ),
    }
}

fn memory_type(device: &DeviceInfo, memory: &MemoryType) -> String {
    let access = match (memory.host_visible, memory.cached) {
        (false, _) => "not mappable",
        (true, false) => "uncached",
        (true, true) => "cached",
    };
    let coherence = if memory.host_visible && !memory.coherent { ", not coherent" } else { "" };
    format!(
        "type {} in heap {} ({}), {access}{coherence}",
        memory.memory_type, memory.heap, device.heaps[memory.heap].kind
    )
}

fn queue(name: &str, queue: QueueInfo) -> String {
    let clock = match queue.timestamp_bits {
        0 => "no timestamps".into(),
        bits => format!("{bits}-bit timestamps"),
    };
    format!(
        "{name}: family {}{}, {clock}",
        queue.family,
        if queue.transfer_only { " (DMA)" } else { "" }
    )
}

pub(crate) fn link(link: Option<Link>) -> String {
    or_unknown(link.map(|link| {
        format!(
            "PCIe {}.0 x{}, {} GB/s each way (spec)",
            link.generation,
            link.width,
            digits(link.gb_per_s)
        )
    }))
}

fn bottleneck(device: &DeviceInfo) -> Option<String> {
    let pci = device.pci.as_ref()?;
    let (card, path) = (pci.card_link?, pci.highest_link?);
    (path.gb_per_s < card.gb_per_s).then(|| {
        format!(
            "\nthe card itself can do {}.0 x{}; its slot or a switch cannot",
            card.generation, card.width
        )
    })
}
