//! The counter `load_rounds`: the most loads from buffers that one wave waits for in a row.
//!
//! Rubrics grade it, so its two constants are part of its definition in `docs/model.md`. It shares
//! no figure with the estimate, which may be tuned freely.

use vklab_interpreter::{MemoryAccess, Observer, Wave};
use vklab_ir::{Access, AccessKind, BlockId, Class, Fence, Root};

use super::Context;
use super::chains::{Chains, Length, is_sampled};

/// About this many workgroups of a dispatch are followed.
const FOLLOWED_WORKGROUPS: u64 = 32;
/// A load waits for the one that was this many before it.
const IN_FLIGHT: usize = 8;

/// A number of loads from buffers, each of which waited for the one before it.
type Rounds = u32;

impl Length for Rounds {
    fn and(self, other: Self) -> Self {
        self.max(other)
    }
}

struct WaveRounds<'a> {
    chains: Chains<'a, Rounds>,
    /// For each [`Class`], this has the rounds of the last loads, the oldest first.
    in_flight: [[Rounds; IN_FLIGHT]; 2],
    /// The most rounds of what the wave has put into LDS, which any load from there may depend on.
    in_lds: Rounds,
}

impl WaveRounds<'_> {
    /// Gives the rounds by the end of the access.
    fn access(&mut self, access: &Access, class: Class) -> Rounds {
        let mut rounds = self.chains.start(access.operands());
        if class == Class::Shared && access.kind != AccessKind::Load {
            self.in_lds = self.in_lds.max(rounds);
        }
        if access.kind != AccessKind::Store {
            let in_flight = &mut self.in_flight[class as usize];
            rounds = match class {
                Class::Shared => rounds.max(in_flight[0]).max(self.in_lds),
                Class::Buffer => rounds.max(in_flight[0]) + 1,
            };
            in_flight.copy_within(1.., 0);
            in_flight[IN_FLIGHT - 1] = rounds;
        }
        self.chains.finish(access.results(), rounds);
        rounds
    }
}

pub(super) struct LoadRounds<'a> {
    context: Context<'a>,
    /// It is empty while a workgroup runs that is not followed.
    waves: Vec<WaveRounds<'a>>,
    most: Rounds,
}

impl<'a> LoadRounds<'a> {
    pub fn new(context: Context<'a>) -> Self {
        Self { context, waves: Vec::new(), most: 0 }
    }

    pub fn most(&self) -> Rounds {
        self.most
    }
}

impl Observer for LoadRounds<'_> {
    fn workgroup_began(&mut self, turn: u64) {
        let grid = self.context.grid;
        self.waves.clear();
        if is_sampled(&grid, turn, FOLLOWED_WORKGROUPS) {
            self.waves.resize_with(grid.waves(), || WaveRounds {
                chains: Chains::new(self.context),
                in_flight: Default::default(),
                in_lds: 0,
            });
        }
    }

    #[inline]
    fn block_ran(&mut self, wave: &Wave, block: BlockId, _diverged: bool) {
        if let Some(WaveRounds { chains, .. }) = self.waves.get_mut(wave.index()) {
            chains.follow(self.context.links.before_exit(block), |_, rounds| rounds);
            chains.floor = chains.after_exit(&self.context.program.blocks[block]);
        }
    }

    #[inline]
    fn access(&mut self, wave: &Wave, event: &MemoryAccess) {
        let Some(state) = self.waves.get_mut(wave.index()) else { return };
        state.chains.follow(self.context.links.before_access(event.id), |_, rounds| rounds);
        if let Root::Local(local) = event.access.root {
            state.chains.local(&self.context.program.locals[local], event);
        } else if let Some(class) = self.context.class(event.access) {
            self.most = self.most.max(state.access(event.access, class));
        }
    }

    fn workgroup_barrier(&mut self, _: BlockId, _: Fence) {
        let rounds =
            self.waves.iter().map(|wave| wave.chains.floor.max(wave.in_lds)).fold(0, u32::max);
        self.waves.iter_mut().for_each(|wave| wave.chains.floor = rounds);
    }
}
