//! Loading a kernel, and giving a dispatch of it its memory.

use std::rc::Rc;

use vklab_device::{
    Bytes, Counter, Dispatch, Error, KernelDesc, KernelStats, Leniency, Queue, Range, Result,
};
use vklab_interpreter::{Executable, Grid, View};
use vklab_ir::{LineId, Program, Refusal, Storage, Table, TranslationError, VariableId};
use vklab_observers::{Contents, Demand, DispatchInput, PreparedKernel, Region, TouchedRange};

use super::{Model, Shared};
use crate::Profile;
use crate::estimate::kernel::{KernelOnGpu, footprint};
use crate::estimate::{Price, registers};

/// The registers of one workgroup may take this much.
const MAX_REGISTER_BYTES: u64 = 256 << 20;

#[derive(Clone)]
pub(super) struct Loaded {
    kernel: Rc<PreparedKernel>,
    width: usize,
    pub stats: KernelStats,
}

impl Loaded {
    pub fn new(desc: &KernelDesc, profile: &Profile) -> Result<Self> {
        let refuse = |error: TranslationError| Error::Unsupported(error.to_string());
        let executable = Executable::new(vklab_ir::translate(desc).map_err(refuse)?);
        let program = executable.program();
        let width = desc.wave_size.unwrap_or(profile.wave) as usize;
        let waves = (desc.workgroup.iter().product::<u32>() as usize).div_ceil(width);
        let bytes = (waves * executable.register_bytes()) as u64;
        if bytes > MAX_REGISTER_BYTES {
            let what = format!(
                "a workgroup's local variables and values take {}; the limit is {}",
                Bytes(bytes),
                Bytes(MAX_REGISTER_BYTES)
            );
            let line = program.lines[LineId::NONE].clone();
            return Err(refuse(TranslationError { refusal: Refusal::TooLarge(what), line }));
        }
        let stats = registers::stats(program, &profile.with_wave(width as u32));
        Ok(Self { kernel: Rc::new(PreparedKernel::new(executable)), width, stats })
    }
}

/// The memory of a dispatch. The first regions hold the contents of `buffers`, until it ends.
#[derive(Default)]
struct Memory {
    /// Each comes with its id.
    buffers: Vec<(usize, Shared)>,
    regions: Vec<Region>,
    views: Table<VariableId, View>,
}

impl Model {
    pub(super) fn dispatch(&mut self, queue: Queue, dispatch: &Dispatch) -> Result<Price> {
        let Loaded { kernel, width, .. } = self.state.kernels[dispatch.kernel.0].clone();
        let program = kernel.program();
        let grid = Grid {
            base: dispatch.base,
            groups: dispatch.groups,
            workgroup: program.workgroup,
            width,
            is_reversed: self.effort.is_reversed,
            is_lenient: self.effort.leniency.is_some(),
            zeroes_each_turn: self.effort.leniency == Some(Leniency::ZeroEachTurn),
        };
        let Memory { buffers, mut regions, views } = self.gather(program, dispatch);
        let outcome = vklab_observers::run(DispatchInput {
            kernel: &kernel,
            hardware: &self.profile.hardware(),
            grid,
            regions: &mut regions,
            views: &views,
            budget: &mut self.state.budget,
            caches: &mut self.state.caches,
            has_undefined_control: &mut self.state.has_undefined_control,
        });
        for ((id, buffer), region) in buffers.iter().zip(regions) {
            buffer.borrow_mut().contents = region.contents;
            self.state.fills.insert(*id, region.fills);
        }

        let place = |line| {
            let line = &program.lines[line];
            (line.file.clone(), line.number)
        };
        for (variable, sides) in outcome.touched.iter() {
            let Some(binding) = program.variables[variable].storage.binding() else { continue };
            let bound = dispatch.buffers[binding];
            for (touched, writes) in [(&sides.read, false), (&sides.written, true)] {
                let Some(TouchedRange { bytes, line }) = touched else { continue };
                let range = Range {
                    offset: bound.offset + u64::from(bytes.start),
                    size: bytes.len() as u64,
                    ..bound
                };
                let by = format!("a dispatch of {}", program.name());
                self.note_use(Some(queue), by, range, writes, Some(place(*line)));
            }
        }
        let state = &mut self.state;
        outcome.findings.into_iter().for_each(|finding| state.report(finding));
        state.count(Counter::Dispatches, 1);
        state.subgroup_use = state.subgroup_use.take().or(program.subgroup_use.map(place));
        state.order_use = state.order_use.take().or(program.order_use().map(place));
        state.is_too_large |= outcome.is_too_large;
        for (line, counts) in outcome.lines.iter().filter(|_| state.counting) {
            let (file, line) = place(line);
            state.counts.add(counts);
            if let Some(line) = line.filter(|_| !counts.is_empty()) {
                let own = state.lines.entry((file, line)).or_default();
                own.add(counts);
                // A plan's line has them, since that is where buffers are chosen.
                own[Counter::LinkBytes] -=
                    state.place.as_ref().map_or(0, |_| counts[Counter::LinkBytes]);
            }
        }
        let demand = outcome.demand.ok_or(Error::Stopped)?;
        Ok(self.price(dispatch, &demand))
    }

    fn price(&mut self, dispatch: &Dispatch, demand: &Demand) -> Price {
        let Loaded { kernel, width, stats } = &self.state.kernels[dispatch.kernel.0];
        let program = kernel.program();
        let profile = self.profile.with_wave(*width as u32);
        let footprint = footprint(stats, program.workgroup);
        let seen = &mut self.state.schedule.seen;
        seen.flops = seen.flops.saturating_add(demand.flops as u64);
        seen.bytes = seen.bytes.saturating_add(demand.traffic.asked as u64);
        if seen
            .occupancy
            .as_ref()
            .is_none_or(|known| known.footprint.registers < footprint.registers)
        {
            seen.occupancy = Some(profile.occupancy(footprint));
        }
        let spills = stats.spills.unwrap_or_default();
        KernelOnGpu { name: program.name(), profile: &profile, footprint, spills }.price(demand)
    }

    fn gather(&mut self, program: &Program, dispatch: &Dispatch) -> Memory {
        let mut memory = Memory::default();
        let mut regions_of_bindings = Vec::new();
        for &range in &dispatch.buffers {
            let id = range.buffer.0;
            let buffer = self.buffer(range);
            let known = memory.buffers.iter().position(|(_, other)| Rc::ptr_eq(other, &buffer));
            regions_of_bindings.push(known.unwrap_or(memory.buffers.len()));
            if known.is_none() {
                let is_across_link = self.is_across_link(&buffer.borrow());
                let contents = std::mem::take(&mut buffer.borrow_mut().contents);
                let sectors = contents.bytes().len().div_ceil(self.profile.sector as usize);
                let fills = self.state.fills.remove(&id).unwrap_or_else(|| vec![[0; 2]; sectors]);
                memory.regions.push(Region { contents, is_across_link, fills });
                memory.buffers.push((id, buffer));
            }
        }

        for variable in program.variables.entries() {
            let contents = match variable.storage {
                Storage::Buffer(binding) | Storage::Uniform(binding) => {
                    let Range { offset, size, .. } = dispatch.buffers[binding];
                    let region = regions_of_bindings[binding];
                    memory.views.push(View { region, base: offset as usize, size: size as u32 });
                    continue;
                }
                // The race detector knows what each workgroup has written.
                Storage::Shared { size } => Contents::zeros(size as usize),
                Storage::Push => {
                    let mut contents = Contents::zeros(dispatch.push.len());
                    contents.bytes_mut().copy_from_slice(&dispatch.push);
                    contents
                }
            };
            let size = contents.bytes().len() as u32;
            memory.views.push(View { region: memory.regions.len(), base: 0, size });
            memory.regions.push(Region { contents, is_across_link: false, fills: Vec::new() });
        }
        memory
    }
}
