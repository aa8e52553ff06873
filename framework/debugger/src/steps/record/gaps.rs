//! What the steps that are left out have changed, so that the steps after them show the right state.

use vklab_interpreter::{Mask, MemoryAccess, Wave, lanes};
use vklab_ir::{AccessPart, MAX_LANES};
use vklab_recording::{Gap, Lanes, Memory, SharedBytes, Space, Write};

use super::rows::Rows;
use crate::steps::outline::Outline;

/// What one wave has done since its last kept step.
#[derive(Clone, Default)]
struct WaveGap {
    steps: u64,
    /// For each scalar of each variable, these lanes have written it.
    written: Vec<Mask>,
}

/// The changes that no kept step shows yet.
pub(super) struct Gaps {
    waves: Vec<WaveGap>,
    /// For each memory in LDS, this has the bytes that were written.
    shared: Vec<Vec<Option<u8>>>,
    has_shared: bool,
    /// The running access goes to these offsets, from this address of this memory.
    offsets: [u32; MAX_LANES],
    target: Option<(usize, usize)>,
}

impl Gaps {
    pub fn new(waves: usize, outline: &Outline, memories: &[Memory]) -> Self {
        let size = |memory: &Memory| if memory.space == Space::Shared { memory.size } else { 0 };
        Self {
            waves: vec![WaveGap { steps: 0, written: vec![0; outline.scalars] }; waves],
            shared: memories.iter().map(|memory| vec![None; size(memory) as usize]).collect(),
            has_shared: false,
            offsets: [0; MAX_LANES],
            target: None,
        }
    }

    pub fn steps(&self, wave: usize) -> u64 {
        self.waves[wave].steps
    }

    pub fn add_step(&mut self, wave: usize) {
        self.waves[wave].steps += 1;
    }

    pub fn add_write(&mut self, wave: usize, scalar: usize, lanes: Mask) {
        self.waves[wave].written[scalar] |= lanes;
    }

    /// Notes a store to a memory, or the place of an atomic.
    pub fn announce(&mut self, wave: &Wave, event: &MemoryAccess, memory: usize) {
        self.target = None;
        if !event.access.kind.writes() || self.shared[memory].is_empty() {
            return;
        }
        self.offsets = *event.lanes.offsets;
        for part in &event.access.parts {
            self.target = Some((memory, event.view.base + part.offset as usize));
            if !event.access.kind.is_atomic() {
                let bits = wave.values(part.value);
                lanes(event.lanes.in_bounds).for_each(|lane| self.store(part, lane, bits[lane]));
            }
        }
    }

    /// Notes what one lane of the announced access leaves in LDS.
    #[inline]
    pub fn store(&mut self, part: &AccessPart, lane: usize, bits: u64) {
        let Some((memory, start)) = self.target else { return };
        let bytes = &mut self.shared[memory][start + self.offsets[lane] as usize..];
        let written = bits.to_le_bytes().map(Some);
        // An endless loop comes here often, and a copy of a known size is much faster.
        match part.value.scalar.size() {
            4 => bytes[..4].copy_from_slice(&written[..4]),
            size => bytes[..size].copy_from_slice(&written[..size]),
        }
        self.has_shared = true;
    }

    /// Gives what a kept step of this wave must know of those before it, if any are left out.
    pub fn take(&mut self, wave: &Wave, outline: &Outline, rows: &mut Rows) -> Option<Gap> {
        let own = &mut self.waves[wave.index()];
        let mut gap = Gap { steps: std::mem::take(&mut own.steps), ..Gap::default() };
        let variables = (0..outline.variables.len()).take_while(|_| gap.steps > 0);
        for written in variables.flat_map(|variable| outline.scalars_of(variable)) {
            let mask = std::mem::take(&mut own.written[outline.number(written)]);
            if mask != 0 {
                let values = rows.add_value(wave, outline.value(written), mask);
                let lanes = Some(Lanes(mask));
                gap.writes.push(Write {
                    variable: written.variable,
                    scalar: written.scalar,
                    lanes,
                    values,
                });
            }
        }
        if std::mem::take(&mut self.has_shared) {
            gap.shared = self.take_shared();
        }
        (gap != Gap::default()).then_some(gap)
    }

    fn take_shared(&mut self) -> Vec<SharedBytes> {
        let mut all = Vec::new();
        for (memory, bytes) in self.shared.iter_mut().enumerate() {
            let mut address = 0;
            for run in bytes.chunk_by_mut(|a, b| a.is_some() == b.is_some()) {
                let written = Vec::from_iter(run.iter_mut().filter_map(Option::take));
                all.extend(
                    (!written.is_empty()).then(|| SharedBytes::new(memory, address, &written)),
                );
                address += run.len() as u32;
            }
        }
        all
    }
}
