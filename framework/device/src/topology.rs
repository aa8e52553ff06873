//! Where a card sits in the host. What the system does not tell is `None`.

use serde::{Deserialize, Serialize};

/// A card's address on the PCI bus, and its path to the CPU.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Pci {
    /// An address looks like `0000:03:00.0`.
    pub address: String,
    pub numa_node: Option<u32>,
    /// This is the slowest step from the card to the CPU right now. An idle link drops its speed.
    pub current_link: Option<Link>,
    /// In a result, this is the fastest that the path was just after measured work.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub loaded_link: Option<Link>,
    /// This is the best that every step from the card to the CPU supports.
    pub highest_link: Option<Link>,
    /// This is the best that the card's own connector supports.
    pub card_link: Option<Link>,
    /// A root complex has a name like `pci0000:00`.
    pub root_complex: Option<String>,
    /// These are the upstream ports of the switches above the card, from the CPU down.
    pub switches: Vec<String>,
}

/// The speed and the width of a PCIe link.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Link {
    pub generation: u32,
    pub width: u32,
    /// The link carries this much data in each direction, after line coding.
    pub gb_per_s: f64,
}

impl Link {
    /// For each generation from PCIe 1.0 on, this has a lane's GT/s and the share of that which is data.
    pub const GENERATIONS: [(f64, f64); 6] = [
        (2.5, 8.0 / 10.0),
        (5.0, 8.0 / 10.0),
        (8.0, 128.0 / 130.0),
        (16.0, 128.0 / 130.0),
        (32.0, 128.0 / 130.0),
        (64.0, 242.0 / 256.0),
    ];

    /// Gives the faster of two links, either of which may be unknown.
    pub fn faster(a: Option<Self>, b: Option<Self>) -> Option<Self> {
        a.into_iter().chain(b).max_by(|a, b| a.gb_per_s.total_cmp(&b.gb_per_s))
    }

    pub fn new(generation: u32, width: u32) -> Option<Self> {
        let (rate, share) = Self::GENERATIONS.get(generation.checked_sub(1)? as usize)?;
        Some(Self { generation, width, gb_per_s: rate * share * f64::from(width) / 8.0 })
    }
}
