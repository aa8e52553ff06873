//! The trace of one invocation, through all dispatches of a case.

mod lane;
mod values;

use std::collections::VecDeque;
use std::rc::Rc;

use vklab_interpreter::{Grid, Observer};
use vklab_results::{TraceStep, Traced};

use self::lane::LaneSink;
use super::outline::Outline;
use super::stepper::{Followed, Stepper};
use crate::DispatchFacts;

/// A long trace keeps its start and its end, each up to so many steps and so many values.
const START: Size = Size { steps: 9_000, values: 200_000 };
const END: Size = Size { steps: 1_000, values: 100_000 };

/// How much of a trace there is.
#[derive(Clone, Copy, Default)]
struct Size {
    steps: usize,
    values: usize,
}

/// The last steps of a sequence, as many as fit in [`END`]. Each comes with its number of values.
struct Last<T> {
    steps: VecDeque<(T, usize)>,
    values: usize,
}

impl<T> Default for Last<T> {
    fn default() -> Self {
        Self { steps: VecDeque::new(), values: 0 }
    }
}

impl<T> Last<T> {
    /// Returns a step that has had to make room, if one has.
    fn push(&mut self, step: T, values: usize) -> Option<T> {
        self.steps.push_back((step, values));
        self.values += values;
        let mut dropped = None;
        while self.steps.len() > END.steps || (self.values > END.values && self.steps.len() > 1) {
            let (step, values) = self.steps.pop_front()?;
            self.values -= values;
            dropped = Some(step);
        }
        dropped
    }
}

/// Gathers the steps of the invocation with one `gl_GlobalInvocationID`.
pub struct Tracer {
    invocation: [u32; 3],
    start: Vec<TraceStep>,
    start_size: Size,
    end: Last<TraceStep>,
    /// The invocation has taken so many steps, whether they are kept or not.
    steps: u64,
    /// It is in so many of the dispatches.
    dispatches_with_it: usize,
    /// It has returned in so many.
    returns: usize,
    /// This is the last invocation of the largest grid.
    last: Option<[u64; 3]>,
}

impl Tracer {
    pub(crate) fn new(invocation: [u32; 3]) -> Self {
        Self {
            invocation,
            start: Vec::new(),
            start_size: Size::default(),
            end: Last::default(),
            steps: 0,
            dispatches_with_it: 0,
            returns: 0,
            last: None,
        }
    }

    pub(crate) fn follow<'a>(
        &'a mut self,
        facts: DispatchFacts<'a>,
        dispatch: usize,
    ) -> Option<Box<dyn Observer + 'a>> {
        let Grid { base, groups, workgroup: size, .. } = facts.grid;
        let end = [0, 1, 2].map(|axis| u64::from(base[axis]) + u64::from(groups[axis]));
        if !groups.contains(&0) {
            let last = [0, 1, 2].map(|axis| end[axis] * u64::from(size[axis]) - 1);
            let volume =
                |last: &[u64; 3]| last.iter().map(|&at| u128::from(at) + 1).product::<u128>();
            self.last = self.last.into_iter().chain([last]).max_by_key(volume);
        }
        let workgroup = [0, 1, 2].map(|axis| self.invocation[axis] / size[axis]);
        if !(0..3).all(|axis| (base[axis].into()..end[axis]).contains(&workgroup[axis].into())) {
            return None;
        }
        let index = (0..3)
            .rev()
            .fold(0, |index, axis| index * size[axis] + self.invocation[axis] % size[axis]);
        self.dispatches_with_it += 1;
        let outline = Rc::new(Outline::of(facts.program));
        let followed = Followed { workgroup, only: Some(index as usize) };
        let sink = LaneSink::new(
            self,
            facts,
            outline.clone(),
            dispatch,
            index as usize % facts.grid.width,
        );
        Some(Box::new(Stepper::new(facts, outline, followed, sink)))
    }

    fn is_start_full(&self) -> bool {
        self.start_size.steps >= START.steps || self.start_size.values >= START.values
    }

    fn add(&mut self, step: TraceStep, values: usize) {
        if self.is_start_full() {
            self.end.push(step, values);
        } else {
            self.start.push(step);
            self.start_size.steps += 1;
            self.start_size.values += values;
        }
    }

    /// Gives the trace of a case that has run so many dispatches, or says why it has none.
    pub fn finish(self, dispatches: usize) -> Result<(Vec<TraceStep>, Traced), String> {
        let [x, y, z] = self.invocation;
        match self.last {
            _ if self.dispatches_with_it > 0 => {}
            None => return Err("no kernel is dispatched".into()),
            Some([last_x, last_y, last_z]) => {
                let whose = if dispatches > 1 { "those of the largest dispatch" } else { "they" };
                return Err(format!(
                    "there is no invocation {x},{y},{z}; {whose} go from 0,0,0 to {last_x},{last_y},{last_z}"
                ));
            }
        }
        let left_out = self.steps - (self.start.len() + self.end.steps.len()) as u64;
        let mut end = Vec::from_iter(self.end.steps.into_iter().map(|(step, _)| step));
        end.iter_mut().take(1).for_each(|step| step.left_out = left_out);
        let mut steps = self.start;
        steps.extend(end);
        if dispatches == 1 {
            steps.iter_mut().for_each(|step| step.dispatch = None);
        }
        let has_ended = self.returns == self.dispatches_with_it;
        Ok((steps, Traced { invocation: self.invocation, steps: self.steps, left_out, has_ended }))
    }
}
