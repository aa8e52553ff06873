//! Reading the speed of each card's PCIe link while it is awake. An idle link slows down.

use vklab_device::{DeviceInfo, Link};
use vklab_system::pci;

use crate::session::Session;

/// Adds the links to the case. This must come right after measured work.
pub(super) fn note(session: &mut Session) {
    let now = |device: &DeviceInfo| {
        let card = device.pci.as_ref().filter(|_| device.is_discrete_gpu())?;
        pci::describe(&card.address).current_link
    };
    let earlier = |index| session.case.links.get(index).copied().flatten();
    let devices = session.devices().infos().enumerate();
    let links = Vec::from_iter(devices.map(|(index, it)| Link::faster(earlier(index), now(it))));
    if links.iter().any(Option::is_some) {
        session.case.links = links;
    }
}
