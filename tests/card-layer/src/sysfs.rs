//! The files of a test's own sysfs that change as a card works.

use std::fs;
use std::path::PathBuf;

use crate::config::{Config, PciAddress};

pub fn folder(config: &Config, card: usize) -> Option<PathBuf> {
    let PciAddress { domain, bus, device, function } = config.address(card);
    let address = format!("{domain:04x}:{bus:02x}:{device:02x}.{function:x}");
    Some(config.sysfs.as_ref()?.join("bus/pci/devices").join(address))
}

/// Brings each port from the card up to its highest speed.
pub fn wake_link(config: &Config, card: usize) {
    let Some(card) = folder(config, card).and_then(|it| it.canonicalize().ok()) else { return };
    for port in card.ancestors().take_while(|port| port.join("max_link_speed").is_file()) {
        fs::copy(port.join("max_link_speed"), port.join("current_link_speed"))
            .expect("the test has made the files");
    }
}
