//! Which cards share a PCIe switch, as a tree.

use std::collections::BTreeMap;

use vklab_device::DeviceInfo;

use crate::devices::link;
use crate::figure::or_unknown;

#[derive(Default)]
struct Node(BTreeMap<String, Node>);

pub(crate) fn render(devices: &[DeviceInfo]) -> Option<String> {
    let mut tree = Node::default();
    for device in devices {
        let Some((pci, root)) =
            device.pci.as_ref().and_then(|pci| Some((pci, pci.root_complex.as_ref()?)))
        else {
            continue;
        };
        let root = format!("{root}, NUMA node {}", or_unknown(pci.numa_node));
        let switches = pci.switches.iter().map(|switch| format!("switch {switch}"));
        let card = format!("{}  device {}, {}", pci.address, device.index, link(pci.highest_link));
        [root]
            .into_iter()
            .chain(switches)
            .chain([card])
            .fold(&mut tree, |node, label| node.0.entry(label).or_default());
    }
    let roots = tree.0.iter().map(|(label, node)| format!("  {label}\n{}", node.branches("  ")));
    (!tree.0.is_empty()).then(|| {
        format!(
            "topology (cards under one switch share its link to the CPU)\n{}",
            String::from_iter(roots)
        )
    })
}

impl Node {
    fn branches(&self, prefix: &str) -> String {
        let branch = |(place, (label, node)): (usize, (&String, &Node))| {
            let (joint, below) =
                if place + 1 == self.0.len() { ("└─", "   ") } else { ("├─", "│  ") };
            format!("{prefix}{joint} {label}\n{}", node.branches(&format!("{prefix}{below}")))
        };
        self.0.iter().enumerate().map(branch).collect()
    }
}
