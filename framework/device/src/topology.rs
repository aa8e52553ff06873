//! Where a card sits in the host. `None` is what the system does not tell.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Pci {
    /// Such as `0000:03:00.0`.
    pub address: String,
    pub numa_node: Option<u32>,
    /// The slowest step from the card to the CPU right now. An idle link drops its speed.
    pub current_link: Option<Link>,
    /// The best that every step from the card to the CPU supports.
    pub highest_link: Option<Link>,
    /// The best that the card's own connector supports.
    pub card_link: Option<Link>,
    /// Such as `pci0000:00`.
    pub root_complex: Option<String>,
    /// The upstream ports of the switches above the card, from the CPU down.
    pub switches: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Link {
    pub generation: u32,
    pub width: u32,
    /// Each way, after line coding.
    pub gb_per_s: f64,
}

impl Link {
    /// GT/s of a lane, and the share of it that carries data, for PCIe 1.0 and on.
    pub const GENERATIONS: [(f64, f64); 6] = [
        (2.5, 8.0 / 10.0),
        (5.0, 8.0 / 10.0),
        (8.0, 128.0 / 130.0),
        (16.0, 128.0 / 130.0),
        (32.0, 128.0 / 130.0),
        (64.0, 242.0 / 256.0),
    ];

    pub fn new(generation: u32, width: u32) -> Option<Self> {
        let (rate, share) = Self::GENERATIONS.get(generation.checked_sub(1)? as usize)?;
        Some(Self { generation, width, gb_per_s: rate * share * f64::from(width) / 8.0 })
    }
}
