//! Writes a sandbox's sysfs tree.

use std::fs;
use std::os::unix::fs::symlink;

use crate::sandbox::Sandbox;

pub const AMD: &str = "0x1002";
pub const INTEL: &str = "0x8086";
pub const NVIDIA: &str = "0x10de";
pub const PLX: &str = "0x10b5";

/// A PCI device: its address without the domain, its vendor, and its link's highest GT/s and width.
pub type Port<'a> = (&'a str, &'a str, f64, u32);

/// Writes the ports from a root port down to a card, and gives the card's folder. Every link idles
/// at 2.5 GT/s.
pub fn plug(sandbox: &Sandbox, node: i32, path: &[Port]) -> String {
    let mut folder = format!("sys/devices/pci0000:{}", &path[0].0[..2]);
    fs::create_dir_all(sandbox.path("sys/bus/pci/devices")).unwrap();
    for (place, (address, vendor, speed, width)) in path.iter().enumerate() {
        folder += &format!("/0000:{address}");
        let is_new = !sandbox.path(&folder).exists();
        let attributes = [
            ("vendor", vendor.to_string()),
            ("class", if place + 1 == path.len() { "0x030000" } else { "0x060400" }.into()),
            ("numa_node", node.to_string()),
            ("max_link_speed", format!("{speed:.1} GT/s PCIe")),
            ("max_link_width", width.to_string()),
            ("current_link_speed", "2.5 GT/s PCIe".into()),
            ("current_link_width", width.to_string()),
        ];
        for (name, value) in attributes {
            sandbox.write(&format!("{folder}/{name}"), value + "\n");
        }
        if is_new {
            let link = sandbox.path(&format!("sys/bus/pci/devices/0000:{address}"));
            symlink(sandbox.path(&folder), link).unwrap();
        }
    }
    folder
}
