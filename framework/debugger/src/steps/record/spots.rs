//! Finding the steps that a target's spots describe.

use vklab_interpreter::{Mask, MemoryAccess, Wave};
use vklab_ir::{Id, LineId, MemoryClass, Program};
use vklab_recording::survey::{AccessSpot, Hit, Spot, Target};

use crate::steps::stepper::Visit;

/// A spot of the recorded workgroup, in the program's own terms.
struct Sought<'a> {
    /// This is its index among the target's spots.
    index: usize,
    spot: &'a Spot,
    line: Option<LineId>,
}

impl Sought<'_> {
    /// Returns whether the spot fits a step, leaving aside its access.
    #[inline]
    fn fits(&self, visit: Visit, width: usize, now: u64) -> bool {
        let takes_part =
            |index: usize| index / width == visit.wave && visit.lanes >> (index % width) & 1 == 1;
        self.line.is_none_or(|line| line == visit.line)
            && now <= self.spot.until
            && self.spot.invocation.is_none_or(takes_part)
    }
}

/// The last step so far that fits each spot.
pub(super) struct Spots<'a> {
    program: &'a Program,
    sought: Vec<Sought<'a>>,
    pub hits: Vec<Option<Hit>>,
}

impl<'a> Spots<'a> {
    pub fn new(program: &'a Program, target: &'a Target) -> Self {
        let own =
            target.spots.iter().enumerate().filter(|(_, spot)| spot.workgroup == target.workgroup);
        let sought = own.filter_map(|(index, spot)| {
            let line = match &spot.line {
                Some((file, number)) => {
                    let mut lines = program.lines.iter();
                    Some(lines.find(|(_, line)| (&line.file, &line.number) == (file, number))?.0)
                }
                None => None,
            };
            Some(Sought { index, spot, line })
        });
        Self { program, sought: sought.collect(), hits: vec![None; target.spots.len()] }
    }

    /// Notes that a step has begun. `hit` stands for that step.
    #[inline]
    pub fn begin(&mut self, wave: &Wave, visit: Visit, hit: Hit) {
        for sought in &self.sought {
            if sought.spot.access.is_none() && sought.fits(visit, wave.width(), hit.moment) {
                self.hits[sought.index] = Some(hit);
            }
        }
    }

    /// Notes that the running step has written an undefined value in some lanes.
    pub fn write_undefined(&mut self, wave: &Wave, visit: Visit, lanes: Mask, now: u64) {
        let visit = Visit { lanes, ..visit };
        self.sought.retain(|it| !(it.spot.is_origin && it.fits(visit, wave.width(), now)));
    }

    /// Notes an access of the running step. `hit` stands for that access.
    #[inline]
    pub fn access(&mut self, wave: &Wave, visit: Visit, event: &MemoryAccess, hit: Hit) {
        for sought in self.sought.iter().filter(|it| it.fits(visit, wave.width(), hit.moment)) {
            let lane = sought.spot.invocation.unwrap_or(0) % wave.width();
            let touches = |byte: usize| {
                let mut parts = event.access.parts.iter();
                event.lanes.in_bounds >> lane & 1 == 1
                    && parts.any(|part| {
                        byte.wrapping_sub(event.address(part, lane)) < part.value.scalar.size()
                    })
            };
            let fits = match sought.spot.access {
                None => false,
                Some(AccessSpot::Known { index, byte, .. }) => {
                    index == event.id.index() && byte.is_none_or(touches)
                }
                Some(AccessSpot::Write(byte)) => {
                    event.access.kind.writes()
                        && self.program.class(event.access) == Some(MemoryClass::Buffer)
                        && byte.is_none_or(|byte| touches(event.view.base + byte))
                }
            };
            if fits {
                self.hits[sought.index] = Some(hit);
            }
        }
    }
}
