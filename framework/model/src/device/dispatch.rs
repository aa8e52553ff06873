//! Loading a kernel, and giving a dispatch of it its memory.

use std::rc::Rc;

use vklab_device::{
    Bytes, Counter, Dispatch, Error, KernelDesc, KernelStats, Queue, Range, Result,
};

use super::{Model, Shared};
use crate::Profile;
use crate::buffer::Contents;
use crate::estimate::kernel::{Demand, Placed, footprint};
use crate::estimate::{Price, liveness};
use crate::lower::{Refusal, lower};
use crate::program::{Class, Home, Program};
use crate::registers::Row;
use crate::run::{self, Grid, Launch, Space, Touched, View};

/// For the registers of one workgroup.
const MAX_REGISTER_BYTES: u64 = 256 << 20;

#[derive(Clone)]
pub(super) struct Loaded {
    program: Rc<Program>,
    width: usize,
    pub stats: KernelStats,
}

impl Loaded {
    pub fn new(desc: &KernelDesc, profile: &Profile) -> Result<Self> {
        let refuse = |(refusal, file, line): (Refusal, String, Option<usize>)| {
            let place = line.map_or(file.clone(), |line| format!("{file}:{line}"));
            Error::Unsupported(match refusal {
                Refusal::Unsupported(what) => format!("{place}: the model does not run {what}"),
                Refusal::TooLarge(what) => format!("{place}: too large for the model: {what}"),
            })
        };
        let (program, width) =
            (lower(desc).map_err(refuse)?, desc.wave_size.unwrap_or(profile.wave) as usize);
        let waves = (desc.workgroup.iter().product::<u32>() as usize).div_ceil(width);
        let bytes = (waves * program.registers.count() * size_of::<Row>()) as u64;
        if bytes > MAX_REGISTER_BYTES {
            let what = format!(
                "a workgroup's local variables and values take {}; the limit is {}",
                Bytes(bytes),
                Bytes(MAX_REGISTER_BYTES)
            );
            return Err(refuse((Refusal::TooLarge(what), desc.name.clone(), None)));
        }
        let stats = liveness::stats(&program, &profile.with_wave(width as u32));
        Ok(Self { program: Rc::new(program), width, stats })
    }
}

/// The memory of a dispatch. The first spaces hold the contents of `buffers`, until it ends.
#[derive(Default)]
struct Memory {
    /// Each with its id.
    buffers: Vec<(usize, Shared)>,
    spaces: Vec<Space>,
    views: Vec<View>,
}

fn binding(home: Home) -> Option<usize> {
    if let Home::Storage(slot) | Home::Uniform(slot) = home { Some(slot) } else { None }
}

impl Model {
    pub(super) fn dispatch(&mut self, queue: Queue, dispatch: &Dispatch) -> Result<Price> {
        let Loaded { program, width, .. } = self.state.kernels[dispatch.kernel.0].clone();
        let grid = Grid {
            base: dispatch.base,
            groups: dispatch.groups,
            workgroup: program.workgroup,
            width,
        };
        let Memory { buffers, mut spaces, mut views } = self.gather(&program, dispatch);
        let (profile, budget, caches) =
            (&self.profile, &mut self.state.budget, &mut self.state.caches);
        let outcome = run::dispatch(Launch {
            program: &program,
            profile,
            grid,
            spaces: &mut spaces,
            views: &mut views,
            budget,
            caches,
        });
        for ((id, buffer), space) in buffers.iter().zip(spaces) {
            buffer.borrow_mut().contents = space.contents;
            self.state.fills.insert(*id, space.fills);
        }

        for (variable, view) in program.variables.iter().zip(views) {
            let Some(bound) = binding(variable.home).map(|slot| dispatch.buffers[slot]) else {
                continue;
            };
            for (touched, writes) in view.touched.into_iter().zip([false, true]) {
                let Some(Touched { bytes, line }) = touched else { continue };
                let range = Range {
                    offset: bound.offset + u64::from(bytes.start),
                    size: bytes.len() as u64,
                    ..bound
                };
                let by = format!("a dispatch of {}", program.lines[0].0);
                self.note_use(
                    Some(queue),
                    by,
                    range,
                    writes,
                    Some(program.lines[line as usize].clone()),
                );
            }
        }
        let state = &mut self.state;
        outcome.findings.into_iter().for_each(|finding| state.report(finding));
        state.count(Counter::Dispatches, 1);
        let subgroup_use = program.subgroup_use.map(|line| program.lines[line as usize].clone());
        state.subgroup_use = state.subgroup_use.take().or(subgroup_use);
        for ((file, line), counts) in
            program.lines.iter().zip(&outcome.lines).filter(|_| state.counting)
        {
            state.counts.add(counts);
            if let Some(line) = line.filter(|_| !counts.is_empty()) {
                let own = state.lines.entry((file.clone(), line)).or_default();
                own.add(counts);
                // A plan's line has them, since that is where buffers are chosen.
                own[Counter::LinkBytes] -=
                    state.place.as_ref().map_or(0, |_| counts[Counter::LinkBytes]);
            }
        }
        if outcome.stopped {
            return Err(Error::Stopped);
        }
        Ok(self.price(dispatch, &outcome.demand, outcome.flops))
    }

    fn price(&mut self, dispatch: &Dispatch, demand: &Demand, flops: f64) -> Price {
        let Loaded { program, width, stats } = &self.state.kernels[dispatch.kernel.0];
        let (profile, footprint) =
            (self.profile.with_wave(*width as u32), footprint(stats, program.workgroup));
        let seen = &mut self.state.schedule.seen;
        seen.flops = seen.flops.saturating_add(flops as u64);
        seen.bytes = seen.bytes.saturating_add(demand.traffic.asked as u64);
        if seen
            .occupancy
            .as_ref()
            .is_none_or(|known| known.footprint.registers < footprint.registers)
        {
            seen.occupancy = Some(profile.occupancy(footprint));
        }
        let spills = stats.spills.unwrap_or_default();
        Placed { name: &program.lines[0].0, profile: &profile, footprint, spills }.price(demand)
    }

    fn gather(&mut self, program: &Program, dispatch: &Dispatch) -> Memory {
        let mut memory = Memory::default();
        let mut spaces_of_bindings = Vec::new();
        for &range in &dispatch.buffers {
            let (id, buffer) = (range.buffer.0, self.buffer(range));
            let known = memory.buffers.iter().position(|(_, other)| Rc::ptr_eq(other, &buffer));
            spaces_of_bindings.push(known.unwrap_or(memory.buffers.len()));
            if known.is_none() {
                let is_far = self.is_far(&buffer.borrow());
                let mut space =
                    Space::new(std::mem::take(&mut buffer.borrow_mut().contents), is_far);
                let sectors = space.contents.bytes().len().div_ceil(self.profile.sector as usize);
                space.fills = self.state.fills.remove(&id).unwrap_or_else(|| vec![[0; 2]; sectors]);
                memory.spaces.push(space);
                memory.buffers.push((id, buffer));
            }
        }
        for (index, space) in memory.spaces.iter_mut().enumerate() {
            let variables = || {
                program.variables.iter().filter(|variable| {
                    binding(variable.home).is_some_and(|slot| spaces_of_bindings[slot] == index)
                })
            };
            if variables().any(|variable| variable.is_written) {
                space.watch(
                    Class::Buffer,
                    variables().map(|variable| variable.grain).min().unwrap_or(1),
                );
            }
        }

        for variable in &program.variables {
            let space = match variable.home {
                Home::Storage(slot) | Home::Uniform(slot) => {
                    let Range { offset, size, .. } = dispatch.buffers[slot];
                    memory.views.push(View {
                        space: spaces_of_bindings[slot],
                        base: offset as usize,
                        size: size as u32,
                        ..View::default()
                    });
                    continue;
                }
                // Its shadow knows what each workgroup has written.
                Home::Shared { size } => {
                    let mut space = Space::new(Contents::zeros(size as usize), false);
                    space.watch(Class::Shared, variable.grain);
                    space
                }
                Home::Push => {
                    let mut contents = Contents::zeros(dispatch.push.len());
                    contents.bytes_mut().copy_from_slice(&dispatch.push);
                    Space::new(contents, false)
                }
            };
            memory.views.push(View {
                space: memory.spaces.len(),
                size: space.contents.bytes().len() as u32,
                ..View::default()
            });
            memory.spaces.push(space);
        }
        memory
    }
}
