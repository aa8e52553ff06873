//! Following data from a case's inputs to its outputs, which is what `--explain` shows.
//!
//! An input is a byte that the host has written. Every value in a register, in LDS or in a buffer
//! has a node in one `Graph`, and an operation joins the nodes of its sources. Indexes and
//! conditions pass nothing on. The inputs of an element are then the leaves below its node.
//!
//! A large case fills the graph. From then on only the last writer of each element is noted, so
//! that a second run can [follow that one workgroup](DataFlow::follow_only).

mod follower;
mod graph;
mod registers;
mod shadow;

use std::ops::Range;

use serde::{Deserialize, Serialize};
use vklab_device::Scalar;
use vklab_interpreter::{Grid, Observer};
use vklab_ir::SourceLine;
use vklab_results::WrittenBy;

use self::follower::Follower;
use self::graph::{ADDRESSES, Graph};
use self::shadow::{Cell, Shadow, Writer};
use crate::dispatch::{BufferKey, DispatchFacts};

/// The most cells that all buffers together may store. Most cells stand for 4 bytes, and take 16.
const MAX_CELLS: usize = 1 << 24;

/// Which elements of a case are to be explained.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum FlowRequest {
    /// The index is one number that counts scalars, or one number for each dimension.
    Element {
        buffer: String,
        index: Vec<u64>,
    },
    FirstWrong,
    EveryOutput,
}

/// One workgroup of one of a case's dispatches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Workgroup {
    pub dispatch: usize,
    pub id: [u32; 3],
}

/// How the first shader that uses a buffer sees it.
#[derive(Clone, Default)]
pub struct ShaderView {
    pub scalar: Option<Scalar>,
    /// This is the name of the shader's array, if that has one element for each of the buffer's scalars.
    pub array: Option<String>,
}

/// The last write of an element.
pub struct LastWrite {
    pub by: WrittenBy,
    pub shader: Option<ShaderWrite>,
}

/// The place of a shader's write.
pub struct ShaderWrite {
    pub line: SourceLine,
    /// This is the writer's `gl_GlobalInvocationID`.
    pub invocation: [u32; 3],
    pub workgroup: Workgroup,
}

struct Buffer {
    key: BufferKey,
    /// A copy into the buffer is an upload, which makes it an input in its own name.
    is_input: bool,
    shadow: Shadow,
    in_shader: ShaderView,
}

/// One access of one dispatch, which cells name as their writer.
struct Store {
    dispatch: usize,
    grid: Grid,
    line: SourceLine,
}

/// What every buffer of a case is made of. The host and the model tell it of all writes.
#[derive(Default)]
pub struct DataFlow {
    graph: Graph,
    buffers: Vec<Buffer>,
    stores: Vec<Store>,
    only: Option<Workgroup>,
    /// The buffers are past the limit, so nothing is known of them any more.
    has_given_up: bool,
}

/// Gives the largest of 1, 2 and 4 that divides all of some numbers.
fn common_unit(numbers: impl IntoIterator<Item = usize>) -> usize {
    1 << numbers.into_iter().fold(4, |all, number| all | number).trailing_zeros()
}

impl DataFlow {
    /// Leaves all other workgroups out. What they write is then of unknown origin.
    pub fn follow_only(&mut self, workgroup: Workgroup) {
        self.only = Some(workgroup);
    }

    pub(crate) fn follow<'a>(
        &'a mut self,
        facts: DispatchFacts<'a>,
        dispatch: usize,
    ) -> Option<Box<dyn Observer + 'a>> {
        if self.has_given_up {
            return None;
        }
        Some(Box::new(Follower::new(self, facts, dispatch)?))
    }

    /// Adds a buffer that nothing has written yet. Its elements are `stride` bytes apart, if that is known.
    pub fn add_buffer(&mut self, key: BufferKey, size: u64, stride: Option<u64>, is_input: bool) {
        let end_of = |buffer: &Buffer| u64::from(buffer.shadow.address) + buffer.shadow.size as u64;
        let address = self.buffers.last().map_or(0, end_of);
        self.has_given_up |= address + size > ADDRESSES;
        let unit = common_unit(stride.map(|stride| stride as usize));
        let shadow = Shadow::new(address as u32, size as usize, unit);
        self.buffers.push(Buffer { key, is_input, shadow, in_shader: ShaderView::default() });
    }

    fn index_of(&self, key: BufferKey) -> usize {
        let index = self.buffers.iter().position(|buffer| buffer.key == key);
        index.expect("the host adds each buffer before it is used")
    }

    /// Readies a buffer for accesses of `unit` bytes. Past the limit, it gives up instead.
    fn make_room(&mut self, buffer: usize, unit: usize, writes: bool) -> Option<()> {
        let stored: usize = self.buffers.iter().map(|it| it.shadow.stored_cells()).sum();
        let shadow = &mut self.buffers[buffer].shadow;
        let grows = writes || shadow.stored_cells() > 0;
        self.has_given_up |= grows && stored + shadow.missing_cells(unit) > MAX_CELLS;
        (!self.has_given_up).then(|| shadow.refine(unit))
    }

    fn set(&mut self, key: BufferKey, bytes: Range<usize>, cell: Cell) {
        let buffer = self.index_of(key);
        let size = self.buffers[buffer].shadow.size;
        // The buffer's own end may lie within a cell.
        let unit = common_unit([bytes.start, bytes.end % size]);
        if self.make_room(buffer, unit, bytes.len() < size).is_some() {
            self.buffers[buffer].shadow.set(bytes, cell);
        }
    }

    /// Notes that the host has written a range, which is an input from now on.
    pub fn write(&mut self, key: BufferKey, bytes: Range<usize>) {
        self.set(key, bytes, Cell::INPUT);
    }

    /// Notes a fill. One with the poison pattern does not count as a write.
    pub fn fill(&mut self, key: BufferKey, bytes: Range<usize>, is_poison: bool) {
        self.set(key, bytes, if is_poison { Cell::UNWRITTEN } else { Cell::FILLED });
    }

    /// Notes a copy of a range to the place `start` of another buffer, or of the same one.
    pub fn copy(&mut self, from: BufferKey, bytes: Range<usize>, to: BufferKey, start: usize) {
        let source = self.index_of(from);
        let target = self.index_of(to);
        if self.buffers[target].is_input {
            return self.write(to, start..start + bytes.len());
        }
        let units = [source, target].map(|buffer| self.buffers[buffer].shadow.unit);
        let unit = common_unit([bytes.start, bytes.end, start].into_iter().chain(units));
        if self.make_room(source, unit, false).and(self.make_room(target, unit, true)).is_none() {
            return;
        }
        for offset in (0..bytes.len()).step_by(unit) {
            let mut cell = self.buffers[source].shadow.cell(bytes.start + offset);
            if cell.writer == Writer::Host {
                cell.writer = Writer::Copy;
            }
            self.buffers[target].shadow.set(start + offset..start + offset + unit, cell);
        }
    }

    pub fn shader_view(&self, key: BufferKey) -> &ShaderView {
        &self.buffers[self.index_of(key)].in_shader
    }

    /// Gives the cells that overlap a range, unless the flow has given up.
    fn cells(&self, key: BufferKey, bytes: Range<usize>) -> Option<Vec<Cell>> {
        let shadow = &self.buffers[self.index_of(key)].shadow;
        let start = bytes.start - bytes.start % shadow.unit;
        (!self.has_given_up).then(|| shadow.cells(start..bytes.end).collect())
    }

    /// Tells who wrote an element last, unless the case is past the limit.
    pub fn last_write(&self, key: BufferKey, bytes: Range<usize>) -> Option<LastWrite> {
        let cells = self.cells(key, bytes)?;
        // An element can be written in parts, and then a shader's part tells the most.
        let rank = |cell: &&Cell| match cell.writer {
            Writer::Nobody => (0, 0),
            Writer::Shader { store, .. } => (2, store),
            _ => (1, 0),
        };
        let plain = |by| Some(LastWrite { by, shader: None });
        match cells.iter().max_by_key(rank)?.writer {
            Writer::Nobody => plain(WrittenBy::Nothing),
            Writer::Host => plain(WrittenBy::Host),
            Writer::Copy => plain(WrittenBy::Copy),
            Writer::Fill => plain(WrittenBy::Fill),
            Writer::Shader { store, invocation } => {
                let Store { dispatch, grid, ref line } = self.stores[store as usize];
                let id = grid.workgroup_id(invocation);
                let shader = ShaderWrite {
                    line: line.clone(),
                    invocation: grid.global_id(invocation),
                    workgroup: Workgroup { dispatch, id },
                };
                Some(LastWrite { by: WrittenBy::Shader, shader: Some(shader) })
            }
        }
    }

    /// Gives each buffer that has flowed into an element, with the offsets of those bytes in
    /// ascending order. It gives nothing if a part of the way was not followed.
    pub fn inputs(
        &mut self,
        key: BufferKey,
        bytes: Range<usize>,
    ) -> Option<Vec<(BufferKey, Vec<u32>)>> {
        let nodes = self.cells(key, bytes)?.iter().map(|cell| cell.node).collect();
        let addresses = self.graph.inputs(nodes)?;
        let of_buffer = |Buffer { key, shadow, .. }: &Buffer| {
            let first = addresses.partition_point(|&address| address < shadow.address);
            let offsets = addresses[first..].iter().map(|address| address - shadow.address);
            let offsets = Vec::from_iter(offsets.take_while(|&at| (at as usize) < shadow.size));
            (!offsets.is_empty()).then_some((*key, offsets))
        };
        Some(self.buffers.iter().filter_map(of_buffer).collect())
    }

    /// Gives a measure of the work that all calls of [`inputs`](Self::inputs) have done.
    pub fn visits(&self) -> u64 {
        self.graph.visits
    }
}
