//! Making the last run of a measurement a run on fresh inputs.
//!
//! Timing runs the work many times, which ruins buffers that it changes in place, and leaves right
//! answers in its outputs. So each buffer is saved just before the work first writes it, and put
//! back for the run that is checked. Inputs are hashed, to prove that the work left them alone.

use std::collections::BTreeMap;

use twox_hash::XxHash3_128;
use vklab_results::Check;

use super::buffer::{Buffer, Role, read_pieces};
use crate::devices::Devices;
use crate::error::Outcome;

/// An input has one hash for each block of this size, which tells where it was changed.
const HASHED_BYTES: usize = 64 << 10;

/// What the buffers held when one measurement began. Its keys are the indices of their owners.
pub(super) struct Journal {
    /// The work runs more than once, so what it overwrites must be saved.
    saves_buffers: bool,
    /// A buffer that nothing had written has `None`.
    saved: BTreeMap<usize, Option<Vec<u8>>>,
    input_hashes: BTreeMap<usize, Vec<u128>>,
}

impl Journal {
    pub fn new(saves_buffers: bool) -> Self {
        Self { saves_buffers, saved: BTreeMap::new(), input_hashes: BTreeMap::new() }
    }

    /// Records a buffer that the work is about to use, unless it has used it before.
    pub fn note(&mut self, devices: &mut Devices, buffer: &Buffer, writes: bool) -> Outcome<()> {
        if buffer.role == Role::In && !self.input_hashes.contains_key(&buffer.owner) {
            self.input_hashes.insert(buffer.owner, hashes(devices, buffer)?);
        }
        if writes && self.saves_buffers && !self.saved.contains_key(&buffer.owner) {
            let mut bytes = buffer.is_written.then(|| vec![0; buffer.desc.size as usize]);
            if let Some(bytes) = &mut bytes {
                devices[buffer.device].read(buffer.whole(), bytes)?;
            }
            self.saved.insert(buffer.owner, bytes);
        }
        Ok(())
    }

    pub fn saved_buffers(&self) -> impl Iterator<Item = usize> {
        self.saved.keys().copied()
    }

    /// Puts back what one of the saved buffers held.
    pub fn restore(&self, devices: &mut Devices, buffer: &Buffer) -> Outcome<()> {
        match &self.saved[&buffer.owner] {
            Some(bytes) => Ok(devices[buffer.device].write(buffer.whole(), bytes)?),
            None => buffer.poison(devices),
        }
    }

    /// Gives a failed check for each input that has changed.
    pub fn changed_inputs(self, devices: &mut Devices, buffers: &[Buffer]) -> Outcome<Vec<Check>> {
        let mut checks = Vec::new();
        for (owner, before) in self.input_hashes {
            let buffer = &buffers[owner];
            let after = hashes(devices, buffer)?;
            let Some(block) = before.iter().zip(&after).position(|(before, after)| before != after)
            else {
                continue;
            };
            let name = &buffer.desc.name;
            let first = block * HASHED_BYTES;
            let last = (first + HASHED_BYTES).min(buffer.desc.size as usize) - 1;
            let message = format!(
                "the input `{name}` was changed, first within bytes {first} to {last}; inputs must stay as they are"
            );
            checks.push(Check { output: name.clone(), message: Some(message), ..Check::default() });
        }
        Ok(checks)
    }
}

fn hashes(devices: &mut Devices, buffer: &Buffer) -> Outcome<Vec<u128>> {
    let mut hashes = Vec::new();
    read_pieces(devices, buffer.device, buffer.whole(), |piece| {
        hashes.extend(piece.chunks(HASHED_BYTES).map(XxHash3_128::oneshot))
    })?;
    Ok(hashes)
}
