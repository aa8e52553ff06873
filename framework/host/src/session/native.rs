//! Lending Vulkan's handles to a plug-in.

use vklab_device::VulkanHandles;

use super::{Outcome, Role, Session, Span, Stop};

fn not_on_the_model() -> Stop {
    Stop::Unsupported("the lab calls Vulkan itself, so it cannot run on the model".into())
}

impl Session<'_> {
    pub fn native(&mut self, device: usize) -> Outcome<VulkanHandles> {
        self.info(device)?;
        self.has_lent = true;
        self.device(device).interop().map(|it| it.lend_handles()).ok_or_else(not_on_the_model)
    }

    pub fn native_buffer(&mut self, buffer: usize) -> Outcome<u64> {
        let (slot, _) = self.resolve(Span::all(buffer), true)?;
        let (device, id, owner) = (slot.device, slot.id, slot.owner);
        let handle = self
            .device(device)
            .interop()
            .map(|it| it.buffer_handle(id))
            .ok_or_else(not_on_the_model)?;
        self.lent_buffers.insert(owner);
        self.touch_lent().map(|()| handle)
    }

    /// The host does not see when a plug-in's own commands use a buffer, so any measured work may.
    pub(super) fn touch_lent(&mut self) -> Outcome<()> {
        let mut lent = self.lent_buffers.clone().into_iter();
        lent.try_for_each(|owner| self.touch(owner, self.buffers[owner].role != Role::In))
    }
}
