//! What a run has seen of its cards' PCIe links under load.

use vklab_device::Link;
use vklab_results::Run;

/// Gives each card the fastest link that its cases have seen, and says so if it could do more.
pub(super) fn gather(run: &mut Run) {
    for (index, device) in run.devices.iter_mut().enumerate() {
        let Some(pci) = &mut device.info.pci else { continue };
        let seen = run.cases.iter().flat_map(|case| case.devices.iter().zip(&case.links));
        let own = seen.filter(|(device, _)| **device == index).map(|(_, link)| *link);
        pci.loaded_link = own.fold(None, Link::faster);
        if let (Some(loaded), Some(best)) = (pci.loaded_link, pci.highest_link)
            && loaded.gb_per_s < best.gb_per_s
        {
            let name = |link: Link| format!("{}.0 x{}", link.generation, link.width);
            run.notices.push(format!(
                "under load, the link of device {} ran at PCIe {} ({:.1} GB/s), though the card and its slot can do {}",
                device.info.index,
                name(loaded),
                loaded.gb_per_s,
                name(best)
            ));
        }
    }
}
