//! Importing another device's buffer, and finding out where copies into it will end.
//!
//! Linux moves a dma-buf to host memory if the bus has no path between the two cards, or if the
//! buffer finds no room in its card's BAR window. See `amdgpu_dma_buf_map`.

use vklab_device::{Device, Export, Import, PeerPath, Range, Result};
use vklab_system::residence::Residence;

use crate::gpu::Gpu;
use crate::sharing::exported_descriptor;

impl Gpu {
    pub fn import(&mut self, name: &str, export: &Export) -> Result<Import> {
        let Some((owner, size)) = exported_descriptor(export) else {
            return self.import_as(PeerPath::Direct, name, export);
        };
        if owner.info.is_same_card(self.info()) {
            return self.import_as(PeerPath::SameCard, name, export);
        }
        // Host memory is an integrated GPU's own, so a copy to there is the whole trip.
        if !owner.info.is_discrete_gpu() {
            return self.import_as(PeerPath::Direct, name, export);
        }
        let Some(card) = &owner.info.pci else {
            return self.import_as(PeerPath::Unknown, name, export);
        };
        let before = Residence::of(card);
        let import = self.import_as(PeerPath::Unknown, name, export)?;
        // The kernel decides at the first submit that uses the buffer, and a read changes nothing.
        self.read_staged(Range { buffer: import.id, offset: 0, size: 1 }, &mut [0])?;
        Ok(Import { peer_path: before.path_of(size, Residence::of(card)), ..import })
    }

    fn import_as(&mut self, peer_path: PeerPath, name: &str, export: &Export) -> Result<Import> {
        let buffer = self.memory.import(name, export)?;
        Ok(Import { id: self.add(buffer).id, peer_path })
    }
}
