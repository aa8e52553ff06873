//! A GPU's rules and rates. `docs/profiles.md` defines each key.

mod file;
mod keys;

use serde::{Deserialize, Serialize};
use vklab_device::{DeviceInfo, Peaks};
use vklab_observers::{BankGroups, Hardware};

pub use self::file::{ReadNumber, SHIPPED_NAMES};

pub(crate) const WAVE_SIZES: [u32; 5] = [4, 8, 16, 32, 64];

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Profile {
    pub name: String,
    pub title: String,
    /// Parts of the names that drivers give the card.
    names: Vec<String>,
    /// The card's name for `RADV_FORCE_FAMILY`.
    pub radv_family: Option<String>,
    /// The keys whose values no source confirms.
    pub unconfirmed: Vec<String>,

    pub wave: u32,
    pub(crate) sector: u32,
    pub(crate) banks: u32,
    pub(crate) bank_groups: BankGroups,
    pub(crate) shared_bytes: u32,
    pub(crate) compute_units: u32,
    pub(crate) integrated: bool,
    pub(crate) memory: u64,
    pub(crate) bar: u64,
    pub(crate) gtt: u64,

    /// Compute units that share their LDS and their workgroups.
    pub(crate) pooled_units: u32,
    pub(crate) simds: u32,
    pub(crate) simd_waves: u32,
    /// Bytes in one SIMD.
    pub(crate) register_file: u32,
    /// The bytes by which a wave's share of that grows.
    pub(crate) register_step: u32,
    pub(crate) most_registers: u32,
    /// In one SIMD; 0 where they never limit.
    pub(crate) scalar_registers: u32,
    pub(crate) workgroups: u32,
    pub(crate) one_wave_workgroups: u32,
    pub(crate) lds: u32,
    pub(crate) lds_step: u32,
    pub(crate) lds_reserved: u32,

    /// MHz.
    pub(crate) clock: f64,
    /// Multiply-adds of 32-bit floats that a compute unit does in a cycle.
    pub(crate) lanes: u32,
    pub(crate) double_cost: u32,
    /// GB/s of DRAM.
    pub(crate) bandwidth: f64,
    /// The share of that which a kernel can reach.
    pub(crate) efficiency: f64,
    pub(crate) l1: u64,
    /// The last level.
    pub(crate) l2: u64,
    /// Bytes a cycle, for each compute unit.
    pub(crate) l1_rate: u32,
    pub(crate) l2_rate: u32,
    /// Cycles.
    pub(crate) l1_latency: u32,
    pub(crate) l2_latency: u32,
    pub(crate) dram_latency: u32,
    /// GB/s each way.
    pub(crate) link: f64,
    /// Microseconds.
    pub(crate) launch: f64,
}

impl Profile {
    /// The same GPU with waves of another size.
    pub fn with_wave(&self, wave: u32) -> Self {
        Self { wave, ..self.clone() }
    }

    /// Whether a real device is this card.
    pub fn describes(&self, device: &DeviceInfo) -> bool {
        let name = device.name.to_lowercase();
        // A laptop's GPU has a desktop card's name, and not its units.
        let has_units = device.compute_units.is_none_or(|units| units == self.compute_units);
        device.capabilities.has_driver
            && has_units
            && self.names.iter().any(|part| name.contains(&part.to_lowercase()))
    }

    /// The same GPU in a real device's slot, where the system tells its speed.
    pub fn in_slot_of(&self, device: &DeviceInfo) -> Self {
        let link = device.pci.as_ref().and_then(|pci| pci.highest_link);
        Self { link: link.map_or(self.link, |link| link.gb_per_s), ..self.clone() }
    }

    pub(crate) fn hardware(&self) -> Hardware {
        Hardware {
            sector: self.sector,
            banks: self.banks,
            bank_groups: self.bank_groups,
            simds: self.simds,
            clock: self.clock,
            lanes: self.lanes,
            double_cost: self.double_cost,
            l1: self.l1,
            l2: self.l2,
            l1_latency: self.l1_latency,
            l2_latency: self.l2_latency,
            dram_latency: self.dram_latency,
        }
    }

    pub fn peaks(&self) -> Peaks {
        let billion_cycles = f64::from(self.compute_units) * self.clock / 1e3;
        Peaks {
            profile: self.name.clone(),
            gflops: 2.0 * f64::from(self.lanes) * billion_cycles,
            bandwidth: self.bandwidth,
            cache_bandwidth: f64::from(self.l1_rate) * billion_cycles,
            link: (!self.integrated).then_some(self.link),
        }
    }
}
