//! The memory that a dispatch works on.

use std::ops::Range;

use super::cache::Fills;
use super::shadow::Shadow;
use crate::buffer::Contents;
use crate::program::{Class, LineId};

/// A buffer, a shared variable or the push constants. Bindings of one buffer share its space.
pub(crate) struct Space {
    pub contents: Contents,
    /// Accesses to it cross the host link.
    pub is_far: bool,
    /// Of each sector of a buffer.
    pub fills: Vec<Fills>,
    /// Present where races are possible, because the dispatch can write it.
    pub(super) shadow: Option<Shadow>,
}

/// Where a variable of the program lies.
#[derive(Clone, Default)]
pub(crate) struct View {
    pub space: usize,
    pub base: usize,
    pub size: u32,
    /// What the dispatch has read of it, and what it has written.
    pub touched: [Option<Touched>; 2],
}

#[derive(Clone)]
pub(crate) struct Touched {
    /// From the first byte to the last, within the view.
    pub bytes: Range<u32>,
    /// Of the first access.
    pub line: LineId,
}

impl Space {
    pub fn new(contents: Contents, is_far: bool) -> Self {
        Self { contents, is_far, fills: Vec::new(), shadow: None }
    }

    /// Looks for races between accesses of at least `grain` bytes.
    pub fn watch(&mut self, class: Class, grain: u32) {
        self.shadow = Some(Shadow::new(class, self.contents.bytes().len(), grain));
    }
}

impl View {
    pub(super) fn touch(&mut self, writes: bool, bytes: Range<u32>, line: LineId) {
        let touched =
            self.touched[usize::from(writes)].get_or_insert(Touched { bytes: bytes.clone(), line });
        touched.bytes = touched.bytes.start.min(bytes.start)..touched.bytes.end.max(bytes.end);
    }
}
