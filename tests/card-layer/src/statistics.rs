//! The fixed figures that each maker's driver gives for any pipeline.

use crate::cards::Vendor;

/// A pipeline statistic: the driver's name for it, and the figure that the layer reports.
pub type Statistic = (&'static str, u64);

const fn radv(subgroups_per_simd: u64) -> [Statistic; 7] {
    [
        ("SGPRs", 32),
        ("VGPRs", 40),
        ("Spilled SGPRs", 0),
        ("Spilled VGPRs", 0),
        ("LDS size", 4096),
        ("Scratch size", 1024),
        ("Subgroups per SIMD", subgroups_per_simd),
    ]
}

/// A SIMD's 256 registers hold 6 waves.
const GCN: &[Statistic] = &radv(6);
/// A SIMD's 512 registers hold 12 waves of 64, and RADV counts each as two of 32.
const RDNA: &[Statistic] = &radv(24);

const NVIDIA: &[Statistic] =
    &[("Register Count", 48), ("Local Memory Size", 0), ("Shared Memory Size", 4096)];

/// These are the names of Mesa 26. A GRF register belongs to a whole wave.
const INTEL: &[Statistic] = &[
    ("Spills", 3),
    ("Fills", 5),
    ("Scratch Memory Size", 1024),
    ("GRF registers", 128),
    ("Workgroup Memory Size", 4096),
];

pub fn of(vendor: Vendor) -> &'static [Statistic] {
    match vendor {
        Vendor::Amd(cores) if cores.simds == 2 => RDNA,
        Vendor::Amd(_) => GCN,
        Vendor::Nvidia => NVIDIA,
        Vendor::Intel => INTEL,
    }
}
