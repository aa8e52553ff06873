//! The model's buffers.

use std::cell::RefCell;
use std::rc::Rc;

use vklab_debugger::BufferKey;
use vklab_device::Placement;
use vklab_hazards::Contents;

use crate::timeline::History;

/// A buffer as a device holds it. Every device that has imported it holds the same one.
pub(crate) type SharedBuffer = Rc<RefCell<Buffer>>;

/// One allocation of memory.
pub(crate) struct Buffer {
    pub name: String,
    pub placement: Placement,
    /// This has the index of the device that made the buffer, among those that were opened together.
    pub key: BufferKey,
    pub contents: Contents,
    pub history: History,
}
