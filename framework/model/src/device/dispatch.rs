//! Loading a kernel, and giving a dispatch of it its memory.

use std::rc::Rc;

use vklab_device::{Bytes, Counter, Dispatch, Error, KernelDesc, Queue, Range, Result};

use super::{Model, Shared};
use crate::Profile;
use crate::buffer::Contents;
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
        Ok(Self { program: Rc::new(program), width })
    }
}

/// The memory of a dispatch. The first spaces hold the contents of `buffers`, until it ends.
#[derive(Default)]
struct Memory {
    buffers: Vec<Shared>,
    spaces: Vec<Space>,
    views: Vec<View>,
}

fn binding(home: Home) -> Option<usize> {
    if let Home::Storage(slot) | Home::Uniform(slot) = home { Some(slot) } else { None }
}

impl Model {
    pub(super) fn dispatch(&mut self, queue: Queue, dispatch: &Dispatch) -> Result<()> {
        let Loaded { program, width } = self.state.kernels[dispatch.kernel.0].clone();
        let grid = Grid {
            base: dispatch.base,
            groups: dispatch.groups,
            workgroup: program.workgroup,
            width,
        };
        let Memory { buffers, mut spaces, mut views } = self.gather(&program, dispatch);
        let (profile, budget) = (&self.profile, &mut self.state.budget);
        let outcome = run::dispatch(Launch {
            program: &program,
            profile,
            grid,
            spaces: &mut spaces,
            views: &mut views,
            budget,
        });
        buffers
            .iter()
            .zip(spaces)
            .for_each(|(buffer, space)| buffer.borrow_mut().contents = space.contents);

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
                state.lines.entry((file.clone(), line)).or_default().add(counts);
            }
        }
        if outcome.stopped { Err(Error::Stopped) } else { Ok(()) }
    }

    fn gather(&self, program: &Program, dispatch: &Dispatch) -> Memory {
        let mut memory = Memory::default();
        let mut spaces_of_bindings = Vec::new();
        for buffer in dispatch.buffers.iter().map(|&range| self.buffer(range)) {
            spaces_of_bindings.push(
                memory.buffers.iter().position(|other| Rc::ptr_eq(other, &buffer)).unwrap_or_else(
                    || {
                        let is_far = self.is_far(&buffer.borrow());
                        memory.spaces.push(Space::new(
                            std::mem::take(&mut buffer.borrow_mut().contents),
                            is_far,
                        ));
                        memory.buffers.push(buffer.clone());
                        memory.buffers.len() - 1
                    },
                ),
            );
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
