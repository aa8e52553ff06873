//! Lavapipe, and where it is no witness.

use vklab_device::Device;
use vklab_vulkan::Vulkan;

pub fn open() -> Box<dyn Device> {
    let vulkan = Vulkan::load(false).unwrap();
    let found = vulkan.devices().into_iter().find(|device| device.name.starts_with("llvmpipe"));
    vulkan.open(&[found.expect("these tests need lavapipe").index], false).unwrap().remove(0)
}

/// Whether an operation of a table is left to the specification alone.
pub fn departs(table: &str, operation: &str) -> bool {
    let skip = std::env::var("SKIP").unwrap_or_default();
    operation.contains("Clustered")
        || skip
            .split(',')
            .filter_map(|s| s.split_once('@'))
            .any(|(o, t)| operation.contains(o) && table.contains(t))
}
