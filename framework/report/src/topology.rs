//! Which cards share a PCIe switch, as a tree.

use std::collections::BTreeMap;

use vklab_device::DeviceInfo;

use crate::figure::{link, or_unknown};

/// A root complex, a switch or a card.
#[derive(Default)]
struct Node {
    /// Each child is kept under its label.
    children: BTreeMap<String, Node>,
}

pub(crate) fn render(devices: &[DeviceInfo]) -> Option<String> {
    let mut tree = Node::default();
    for device in devices {
        let Some(pci) = &device.pci else { continue };
        let Some(root) = &pci.root_complex else { continue };
        let root = format!("{root}, NUMA node {}", or_unknown(pci.numa_node));
        let switches = pci.switches.iter().map(|switch| format!("switch {switch}"));
        let card = format!("{}  device {}, {}", pci.address, device.index, link(pci.highest_link));
        [root]
            .into_iter()
            .chain(switches)
            .chain([card])
            .fold(&mut tree, |node, label| node.children.entry(label).or_default());
    }
    let roots =
        tree.children.iter().map(|(label, node)| format!("  {label}\n{}", node.branches("  ")));
    (!tree.children.is_empty()).then(|| {
        format!(
            "topology (cards under one switch share its link to the CPU)\n{}",
            String::from_iter(roots)
        )
    })
}

impl Node {
    fn branches(&self, prefix: &str) -> String {
        let mut text = String::new();
        for (index, (label, node)) in self.children.iter().enumerate() {
            let is_last = index + 1 == self.children.len();
            let joint = if is_last { "└─" } else { "├─" };
            let below = if is_last { "   " } else { "│  " };
            text +=
                &format!("{prefix}{joint} {label}\n{}", node.branches(&format!("{prefix}{below}")));
        }
        text
    }
}
