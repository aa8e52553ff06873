//! The model's buffers.

use vklab_device::Placement;
use vklab_observers::Contents;

use crate::timeline::History;

/// One allocation. Every device that has imported it holds this.
pub(crate) struct Buffer {
    pub name: String,
    pub placement: Placement,
    /// The place of the device that made it, among those opened together.
    pub owner: usize,
    pub contents: Contents,
    pub history: History,
}
