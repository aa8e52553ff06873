//! The rows of a recording, each of which is stored once.

use indexmap::IndexSet;
use vklab_interpreter::{Mask, Wave};
use vklab_ir::{MAX_LANES, Value};
use vklab_recording::{Lanes, Row, RowId, Values};

use crate::DispatchFacts;

/// An even row takes at most about so many bytes in JSON.
const EVEN_ROW_BYTES: usize = 16;

/// The distinct rows so far.
pub(super) struct Rows<'a> {
    facts: DispatchFacts<'a>,
    rows: IndexSet<Row>,
    /// They take about so many bytes in JSON.
    pub bytes: usize,
}

impl<'a> Rows<'a> {
    pub fn new(facts: DispatchFacts<'a>) -> Self {
        Self { facts, rows: IndexSet::new(), bytes: 0 }
    }

    pub fn add(&mut self, mask: Mask, word: impl FnMut(usize) -> u32) -> RowId {
        let words: [u32; MAX_LANES] = std::array::from_fn(word);
        let row = Row::of(&words[..self.facts.grid.width], mask);
        let bytes = if let Row::Each(text) = &row { text.len() } else { EVEN_ROW_BYTES };
        let (id, is_new) = self.rows.insert_full(row);
        self.bytes += if is_new { bytes } else { 0 };
        id
    }

    /// Adds some lanes' bits of a scalar of `size` bytes.
    pub fn add_bits(
        &mut self,
        bits: &[u64; MAX_LANES],
        size: usize,
        mask: Mask,
        undefined: Mask,
    ) -> Values {
        let defined = mask & !undefined;
        Values {
            row: self.add(defined, |lane| bits[lane] as u32),
            high: (size == 8).then(|| self.add(defined, |lane| (bits[lane] >> 32) as u32)),
            undefined: Lanes::unless_empty(mask & undefined),
        }
    }

    /// Adds what some lanes of a wave hold now.
    pub fn add_value(&mut self, wave: &Wave, value: Value, mask: Mask) -> Values {
        let undefined = self.facts.undefined.of(wave, value.slot);
        self.add_bits(&wave.values(value), value.scalar.size(), mask, undefined)
    }

    pub fn take(&mut self) -> Vec<Row> {
        self.rows.drain(..).collect()
    }
}
