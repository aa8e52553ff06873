//! What the debugger's observers may know of a dispatch.

use vklab_device::BufferId;
use vklab_hazards::{Report, UndefinedLanes};
use vklab_interpreter::{Grid, View};
use vklab_ir::{Program, Table, VariableId};
use vklab_observers::Hardware;

/// Names a buffer among all of a case's, by the device that made it and its id there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BufferKey {
    pub device: usize,
    pub id: BufferId,
}

/// The read-only facts of one dispatch.
#[derive(Clone, Copy)]
pub struct DispatchFacts<'a> {
    pub program: &'a Program,
    pub hardware: &'a Hardware,
    pub grid: Grid,
    pub views: &'a Table<VariableId, View>,
    /// The first regions of the dispatch's memory are these buffers. The others are shared
    /// variables and push constants.
    pub buffers: &'a [BufferKey],
    /// The observers of hazards have seen each event, and updated these two, before the debugger's.
    pub report: &'a Report,
    pub undefined: &'a UndefinedLanes,
}
