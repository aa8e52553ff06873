//! Making the last run of a measurement a run on fresh inputs.
//!
//! Timing runs the work many times, which ruins buffers that it changes in place, and leaves right
//! answers in its outputs. So each buffer is saved just before the work first writes it, and put
//! back for the run that is checked. Inputs are hashed, to prove that the work left them alone.

use std::collections::BTreeMap;

use twox_hash::XxHash3_128;
use vklab_device::{Command, POISON, Queue, Range};
use vklab_results::Check;

use super::{Outcome, Role, Session, Stop};

const HASHED_BYTES: usize = 64 << 10;

#[derive(Default)]
pub(super) struct Journal {
    /// `None` for a buffer that nothing had written.
    saved: BTreeMap<usize, Option<Vec<u8>>>,
    inputs: BTreeMap<usize, Vec<u128>>,
}

impl Session<'_> {
    /// Comes before every use of a buffer, by the CPU or by a submit.
    pub(super) fn touch(&mut self, owner: usize, writes: bool) -> Outcome<()> {
        let buffer = &self.buffers[owner];
        if buffer.mapped.is_some() {
            return Err(Stop::misuse(format!("uses `{}` while it is mapped", buffer.desc.name)));
        }
        if let Some(mut journal) = self.journal.take() {
            // The host's own reads are no part of the measured work.
            let was_counting = self.set_counting(false);
            let noted = self.note_in(&mut journal, owner, writes);
            self.set_counting(was_counting);
            self.journal = Some(journal);
            noted?;
        }
        self.buffers[owner].pristine &= !writes;
        Ok(())
    }

    fn note_in(&mut self, journal: &mut Journal, owner: usize, writes: bool) -> Outcome<()> {
        let buffer = &self.buffers[owner];
        let (device, whole, pristine) = (buffer.device, buffer.whole(), buffer.pristine);
        if buffer.role == Role::In && !journal.inputs.contains_key(&owner) {
            journal.inputs.insert(owner, self.hashes(owner)?);
        }
        if writes && self.runs_again() && !journal.saved.contains_key(&owner) {
            let mut bytes = (!pristine).then(|| vec![0; whole.size as usize]);
            if let Some(bytes) = &mut bytes {
                self.device(device).read(whole, bytes)?;
            }
            journal.saved.insert(owner, bytes);
        }
        Ok(())
    }

    /// Whether measured work runs before its checked run: to be timed, or to be probed.
    fn runs_again(&self) -> bool {
        !self.is_model() && (!self.conditions.timing.once || self.watchdog_limit().is_some())
    }

    /// Puts back all that the work has written. It must have ended.
    pub(super) fn restore(&mut self) -> Outcome<()> {
        let journal = self.journal.take().unwrap_or_default();
        for (&owner, bytes) in &journal.saved {
            self.touch(owner, true)?;
            let buffer = &self.buffers[owner];
            match bytes {
                Some(bytes) => self.bench.devices[buffer.device].write(buffer.whole(), bytes)?,
                None => self.poison(owner)?,
            }
        }
        self.journal = Some(journal);
        Ok(())
    }

    /// Ends the journal, with a failed check for each input that has changed.
    pub(super) fn check_inputs(&mut self) -> Outcome<()> {
        for (owner, before) in self.journal.take().unwrap_or_default().inputs {
            let after = self.hashes(owner)?;
            let Some(block) = before.iter().zip(&after).position(|(before, after)| before != after)
            else {
                continue;
            };
            let desc = &self.buffers[owner].desc;
            let (start, name) = (block * HASHED_BYTES, &desc.name);
            let last = (start + HASHED_BYTES).min(desc.size as usize) - 1;
            let message = format!(
                "the input `{name}` was changed, first within bytes {start} to {last}; inputs must stay as they are"
            );
            self.case.checks.push(Check {
                output: name.clone(),
                message: Some(message),
                ..Check::default()
            });
        }
        Ok(())
    }

    fn hashes(&mut self, owner: usize) -> Outcome<Vec<u128>> {
        let (buffer, mut hashes) = (&self.buffers[owner], Vec::new());
        self.read_pieces(buffer.device, buffer.whole(), |piece| {
            hashes.extend(piece.chunks(HASHED_BYTES).map(XxHash3_128::oneshot))
        })?;
        Ok(hashes)
    }

    pub(super) fn poison(&mut self, owner: usize) -> Outcome<()> {
        let (device, whole) = (self.buffers[owner].device, self.buffers[owner].whole());
        let (device, words, tail) = (self.device(device), whole.size / 4 * 4, whole.size % 4);
        if words > 0 {
            let list = device.record(
                Queue::Compute,
                &[Command::Fill { to: Range { size: words, ..whole }, word: POISON }],
            )?;
            let fence = device.submit(list, &[])?;
            device.wait(fence)?;
        }
        if tail > 0 {
            device.write(
                Range { offset: words, size: tail, ..whole },
                &POISON.to_le_bytes()[..tail as usize],
            )?;
        }
        Ok(())
    }
}
