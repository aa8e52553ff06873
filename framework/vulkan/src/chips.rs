//! The last cache of each chip. Vulkan does not report it, and the firmware of an RX 7600 tells Linux
//! that it has none, so the sizes are listed here. Each is that of the whole chip, which some cards
//! cut down. A size that is too large costs only time.

use std::ops::RangeInclusive;

use vklab_device::{CacheSource, DeviceKind, LastCache};

const NVIDIA: u32 = 0x10de;
const INTEL: u32 = 0x8086;

/// Navi 21 and NVIDIA's GB202 have so many MiB.
const LARGEST: u64 = 128;
/// An integrated GPU of Intel can share the CPU's L3, which has up to so many MiB.
const INTEL_INTEGRATED: u64 = 36;

/// MiB, by the names that RADV has given the chips in Mesa 22 to 26. See Mesa's `ac_gpu_info.c`.
const RADV_CHIPS: [(u64, &str); 7] = [
    (128, "NAVI21 SIENNA_CICHLID"),
    (96, "NAVI22 NAVY_FLOUNDER NAVI31 GFX1100"),
    (64, "NAVI32 GFX1101 GFX1201"),
    (32, "NAVI23 DIMGREY_CAVEFISH NAVI33 GFX1102 STRIX_HALO GFX1151 GFX1200"),
    (16, "NAVI24 BEIGE_GOBY"),
    (4, "VEGA10 VEGA12 VEGA20 NAVI10 NAVI12 NAVI14 GFX1013"),
    (
        2,
        "TAHITI PITCAIRN VERDE OLAND HAINAN BONAIRE KAVERI KABINI HAWAII TONGA ICELAND CARRIZO \
         FIJI STONEY POLARIS10 POLARIS11 POLARIS12 VEGAM RAVEN RAVEN2 RENOIR VANGOGH REMBRANDT \
         YELLOW_CARP RAPHAEL_MENDOCINO GFX1036 PHOENIX PHOENIX2 GFX1103_R1 GFX1103_R2 STRIX1 \
         GFX1150 KRACKAN1 GFX1152 GFX1153",
    ),
];

/// MiB, by the maker and the block of PCI ids that it gives a chip.
const PCI_BLOCKS: [(u32, RangeInclusive<u32>, u64); 13] = [
    (NVIDIA, 0x0fc0..=0x1fff, 6),  // Kepler to Turing
    (NVIDIA, 0x2080..=0x20ff, 48), // GA100
    (NVIDIA, 0x2180..=0x227f, 6),  // TU116 and GA102
    (NVIDIA, 0x2300..=0x237f, 60), // GH100
    (NVIDIA, 0x2400..=0x25ff, 4),  // GA103 to GA107
    (NVIDIA, 0x2680..=0x26ff, 96), // AD102
    (NVIDIA, 0x2700..=0x277f, 64), // AD103
    (NVIDIA, 0x2780..=0x27ff, 48), // AD104
    (NVIDIA, 0x2800..=0x28ff, 32), // AD106 and AD107
    (NVIDIA, 0x2c00..=0x2c7f, 64), // GB203
    (NVIDIA, 0x2f00..=0x2f7f, 48), // GB205
    (INTEL, 0x5690..=0x56ff, 16),  // Alchemist
    (INTEL, 0xe200..=0xe21f, 18),  // Battlemage G21
];

/// Gives the last cache of the device with this name, maker and PCI id.
pub(crate) fn last_cache(kind: DeviceKind, name: &str, vendor: u32, id: u32) -> Option<LastCache> {
    let known = match kind {
        DeviceKind::Software => return None,
        DeviceKind::Integrated if vendor == INTEL => Some(INTEL_INTEGRATED),
        _ => by_radv_name(name).or_else(|| by_pci_id(vendor, id)),
    };
    let source = if known.is_some() { CacheSource::Chip } else { CacheSource::Assumed };
    Some(LastCache { bytes: known.unwrap_or(LARGEST) << 20, source })
}

/// RADV's names end as in `AMD Radeon RX 6800 (RADV NAVI21)`.
fn by_radv_name(name: &str) -> Option<u64> {
    let chip = name.split_once("RADV ")?.1.split([' ', ')']).next()?;
    let has_chip = |names: &str| names.split(' ').any(|name| name.eq_ignore_ascii_case(chip));
    RADV_CHIPS.iter().find(|(_, names)| has_chip(names)).map(|&(mebibytes, _)| mebibytes)
}

fn by_pci_id(vendor: u32, id: u32) -> Option<u64> {
    let block = PCI_BLOCKS.iter().find(|(maker, ids, _)| *maker == vendor && ids.contains(&id));
    block.map(|&(_, _, mebibytes)| mebibytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_chip_is_known_by_its_name_or_its_id_and_any_other_has_the_largest_cache() {
        for (name, vendor, id, expected) in [
            ("AMD Radeon RX 6800 (RADV NAVI21)", 0x1002, 0x73bf, "128 MiB (by its chip)"),
            ("AMD Radeon Graphics (RADV GFX1151)", 0x1002, 0x1586, "32 MiB (by its chip)"),
            ("AMD RADV POLARIS10 (LLVM 15.0.6)", 0x1002, 0x67df, "2 MiB (by its chip)"),
            ("AMD Radeon Graphics (RADV GFX1300)", 0x1002, 0x2684, "128 MiB (assumed)"),
            ("NVIDIA GeForce RTX 4090", NVIDIA, 0x2684, "96 MiB (by its chip)"),
            ("NVIDIA GeForce RTX 3060", NVIDIA, 0x2503, "4 MiB (by its chip)"),
            ("NVIDIA GeForce RTX 5090", NVIDIA, 0x2b85, "128 MiB (assumed)"),
            ("Intel(R) Arc(tm) A770 Graphics (DG2)", INTEL, 0x56a0, "16 MiB (by its chip)"),
        ] {
            let cache = last_cache(DeviceKind::Discrete, name, vendor, id).unwrap();
            assert_eq!(cache.to_string(), format!("at most {expected}"), "{name}");
        }
        assert_eq!(last_cache(DeviceKind::Software, "llvmpipe", 0x10005, 0), None);
    }
}
