//! Opening lavapipe, and the operations for which it cannot confirm an expected value.

use vklab_device::Device;
use vklab_vulkan::Vulkan;

pub fn open() -> Box<dyn Device> {
    let vulkan = Vulkan::load(false).unwrap();
    let found = vulkan.devices().into_iter().find(|device| device.name.starts_with("llvmpipe"));
    vulkan.open(&[found.expect("these tests need lavapipe").index], false).unwrap().remove(0)
}

/// Returns whether lavapipe lacks an operation of a table or gets it wrong, so that only the model
/// runs it.
pub fn departs(table: &str, operation: &str) -> bool {
    let departures = [
        // lavapipe 22 lacks these.
        ("Clustered", ""),
        // Vulkan leaves negative operands undefined, and lavapipe takes the dividend's sign.
        ("OpSMod", ""),
        // lavapipe 22 crashes on these.
        ("Ldexp", "i8"),
        ("Ldexp", "i16"),
        ("Ldexp", "i64"),
        ("Shuffle", "f64"),
        // lavapipe 22 rounds 1.5 to 1, and leaves 2^52 - 0.5 as it is.
        ("RoundEven", "f64"),
        ("Trunc", "f64"),
    ];
    departures.iter().any(|(name, ty)| operation.contains(name) && table.contains(ty))
}
