//! The step budget, which ends an endless kernel in the same way on every machine.

use crate::{Grid, Stop};

/// A whole case may take this many times the steps of one workgroup.
const CASE_FACTOR: u64 = 20;
/// Starting a wave takes this many steps from the case's budget.
const LAUNCH_STEPS: u64 = 100;
/// A sampled dispatch ends with the workgroup that passes this many steps.
pub(crate) const SAMPLE_STEPS: u64 = 4_000_000;

/// The limits on interpreter steps that end an endless kernel: one for each workgroup, and what is
/// left for all dispatches of one case. Most steps are one scalar operation of one wave.
pub struct Budget {
    pub(crate) per_workgroup: u64,
    pub(crate) left: u64,
    /// Only the first workgroups of each grid run, as a sample of all. The outputs are then of no
    /// use.
    pub samples: bool,
}

impl Budget {
    pub fn new(per_workgroup: u64) -> Self {
        Self { per_workgroup, left: per_workgroup.saturating_mul(CASE_FACTOR), samples: false }
    }

    pub(crate) fn per_case(&self) -> u64 {
        self.per_workgroup.saturating_mul(CASE_FACTOR)
    }

    /// Pays for starting a grid's waves, and returns the number of workgroups to run.
    pub(crate) fn launch(&mut self, grid: &Grid) -> Result<u64, Stop> {
        let sampled = u128::from(SAMPLE_STEPS / LAUNCH_STEPS).div_ceil(grid.waves() as u128);
        let groups = if self.samples { grid.workgroups().min(sampled) } else { grid.workgroups() };
        let waves = groups * grid.waves() as u128;
        // Each invocation has a 32-bit number.
        let numbers = (u64::from(u32::MAX) - 2048) / grid.width as u64;
        let room = (self.left / LAUNCH_STEPS).min(numbers);
        if waves > room.into() {
            return Err(Stop::TooManyWaves { waves, room });
        }
        self.left -= waves as u64 * LAUNCH_STEPS;
        Ok(groups as u64)
    }
}
