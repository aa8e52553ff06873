//! A workgroup's barrier. All its invocations must reach the same dynamic instance: the same place
//! in the program, by the same calls, in the same turn of every loop around it.

use vklab_ir::{BlockId, Exit, Id};

use crate::dispatch::Interpreter;
use crate::wave::Pause;
use crate::{AbsenceReason, Mask, Observer, Stop, Wave, lanes};

impl<O: Observer> Interpreter<'_, '_, O> {
    /// Lets the workgroup pass its barrier, once no wave can go on by itself. If any invocation
    /// waits at a barrier, all must wait at the same one.
    pub(crate) fn pass_barrier(&mut self, waves: &mut [Wave]) -> Result<(), Stop> {
        let first = waves.iter().find_map(|wave| match wave.pause {
            Pause::Barrier(block, _) => Some((wave, block)),
            _ => None,
        });
        let Some((first, block)) = first else { return Ok(()) };
        let here = |wave: &Wave| match wave.pause {
            Pause::Barrier(at, mask)
                if at == block && self.other_turn(wave, first, block).is_none() =>
            {
                mask
            }
            _ => 0,
        };
        for wave in waves.iter() {
            if let Some(lane) = lanes(wave.launched() & !here(wave)).next() {
                return Err(Stop::DivergentBarrier {
                    workgroup: self.workgroup,
                    block,
                    arrived: waves.iter().map(|wave| here(wave).count_ones()).sum(),
                    waiting: first.invocation(here(first).trailing_zeros() as usize),
                    absent: wave.invocation(lane),
                    absence: self.absence(wave, lane, first, block),
                });
            }
        }
        if let Exit::Barrier { fence, .. } = self.program.blocks[block].exit {
            self.observer.workgroup_barrier(block, fence);
        }
        waves.iter_mut().for_each(|wave| wave.pause = Pause::Ready);
        Ok(())
    }

    /// Returns the outermost loop around a block in which two waves are in different turns, if any.
    fn other_turn(&self, wave: &Wave, first: &Wave, block: BlockId) -> Option<AbsenceReason> {
        let headers = self.executable.loops().around(block).map(|around| around.header);
        let header = headers.filter(|&header| wave.turns[header] != first.turns[header]).last()?;
        let its_turn = wave.turns[header] + 1;
        let their_turn = first.turns[header] + 1;
        Some(AbsenceReason::InAnotherTurn { header, its_turn, their_turn })
    }

    /// Says why a lane is not with the wave `first`, which waits at the end of `block`.
    fn absence(&self, wave: &Wave, lane: usize, first: &Wave, block: BlockId) -> AbsenceReason {
        // The last return of the entry point is its end.
        let is_early = |block: BlockId| block.index() + 1 != self.program.blocks.ids().count();
        let has_lane = |mask: Mask| mask >> lane & 1 == 1;
        let returned = wave.returns.iter().find(|it| has_lane(it.lanes) && is_early(it.block));
        match (returned, wave.pause) {
            (Some(returned), _) => AbsenceReason::Returned(returned.block),
            (_, Pause::Barrier(at, mask)) if has_lane(mask) => {
                let turn = self.other_turn(wave, first, block).filter(|_| at == block);
                turn.unwrap_or(AbsenceReason::AtAnotherBarrier(at))
            }
            _ => AbsenceReason::Skipped,
        }
    }
}
