//! Command lists: checking and recording them, submits and waits.

use std::collections::{BTreeMap, BTreeSet};

use vklab_device::{BindingKind, Bytes, Command, Dispatch, Finding, ListId, Number, Queue, Range};
use vklab_shader::{BoundBuffer, BufferSlot};
use vklab_worker::Stage;

use super::{Outcome, Session, Span, Stop, slot};

/// A command as its author gives it.
pub(crate) enum Step {
    Dispatch {
        kernel: usize,
        groups: [u32; 3],
        bindings: Vec<(u32, Span)>,
        push: Vec<(String, Number)>,
    },
    Copy {
        from: Span,
        to: Span,
    },
    Fill {
        to: Span,
        word: u32,
    },
    Barrier,
    Timestamp,
}

pub(super) struct Slot {
    pub device: usize,
    pub queue: Queue,
    pub commands: Vec<Command>,
    id: ListId,
    usage: Usage,
}

impl Slot {
    pub fn has_dispatch(&self) -> bool {
        !self.usage.kernels.is_empty()
    }
}

#[derive(Clone, Default)]
struct Usage {
    /// The owners of the buffers that a list uses, and whether it may write each.
    buffers: BTreeMap<usize, bool>,
    kernels: BTreeSet<usize>,
}

impl Session<'_> {
    pub fn record(&mut self, device: usize, queue: Queue, steps: &[Step]) -> Outcome<usize> {
        self.announce(Stage::Driver);
        self.info(device)?;
        let mut usage = Usage::default();
        let commands = steps.iter().map(|step| self.command(device, queue, step, &mut usage));
        let commands = commands.collect::<Outcome<Vec<_>>>()?;
        let id = self.device(device).record(queue, &commands)?;
        self.lists.push(Slot { device, queue, commands, id, usage });
        Ok(self.lists.len() - 1)
    }

    /// Checks one command of a list that is yet to be recorded.
    pub fn check(&mut self, device: usize, queue: Queue, step: &Step) -> Outcome<()> {
        self.info(device)?;
        self.command(device, queue, step, &mut Usage::default()).map(drop)
    }

    /// Gives each command of a list the number and the text of the line that it comes from.
    pub fn label(&mut self, list: usize, file: &str, lines: Vec<(usize, String)>) {
        let Slot { device, id, .. } = self.lists[list];
        if let Some(profiler) = self.device(device).profiler() {
            profiler.label(id, file, lines.iter().map(|line| line.0).collect());
        }
        self.plan_lines.extend(lines.into_iter().map(|(line, text)| ((file.into(), line), text)));
    }

    fn command(
        &mut self,
        device: usize,
        queue: Queue,
        step: &Step,
        usage: &mut Usage,
    ) -> Outcome<Command> {
        Ok(match *step {
            Step::Barrier => Command::Barrier,
            Step::Timestamp => Command::Timestamp,
            Step::Fill { to, word } => {
                let to = self.operand(device, to, true, false, usage)?;
                if !(to.offset | to.size).is_multiple_of(4) {
                    return Err(Stop::misuse(
                        "fills a range whose offset or size is no multiple of 4",
                    ));
                }
                Command::Fill { to, word }
            }
            Step::Copy { from: source, to: target } => {
                let from = self.operand(device, source, false, false, usage)?;
                let to = self.operand(device, target, true, true, usage)?;
                if from.size != to.size {
                    return Err(Stop::misuse(format!(
                        "copies {} bytes to a range of {}",
                        from.size, to.size
                    )));
                }
                let same_memory =
                    self.buffers[source.buffer].owner == self.buffers[target.buffer].owner;
                if same_memory && from.offset.abs_diff(to.offset) < from.size {
                    return Err(Stop::misuse("copies between ranges that overlap"));
                }
                Command::Copy { from, to }
            }
            // Refused on every device, also where the two queues are one.
            Step::Dispatch { .. } if queue == Queue::Transfer => {
                return Err(Stop::misuse("dispatches on the transfer queue"));
            }
            Step::Dispatch { kernel, groups, ref bindings, ref push } => {
                Command::Dispatch(self.dispatch(device, kernel, groups, bindings, push, usage)?)
            }
        })
    }

    fn operand(
        &self,
        device: usize,
        span: Span,
        writes: bool,
        is_copy_target: bool,
        usage: &mut Usage,
    ) -> Outcome<Range> {
        let (buffer, range) = self.resolve(span, is_copy_target)?;
        if buffer.device != device {
            let (name, home) = (&buffer.desc.name, buffer.device);
            return Err(Stop::misuse(format!(
                "uses `{name}` of device {home} on device {device}; share it first"
            )));
        }
        *usage.buffers.entry(buffer.owner).or_default() |= writes;
        Ok(range)
    }

    fn dispatch(
        &mut self,
        device: usize,
        kernel: usize,
        groups: [u32; 3],
        bindings: &[(u32, Span)],
        push: &[(String, Number)],
        usage: &mut Usage,
    ) -> Outcome<Dispatch> {
        let made = slot(&self.kernels, kernel, "kernel")?;
        if made.device != device {
            return Err(Stop::misuse(format!(
                "dispatches a kernel of device {} on device {device}",
                made.device
            )));
        }
        if groups.contains(&0) {
            return Err(Stop::misuse(format!(
                "dispatches {groups:?} workgroups; each count must be at least 1"
            )));
        }
        let (id, interface) = (made.kernel.id, made.interface.clone());
        usage.kernels.insert(kernel);

        let mut given = Vec::new();
        for &(binding, span) in bindings {
            let (buffer, range) = self.resolve(span, false)?;
            if given.iter().any(|other: &BoundBuffer| other.binding == binding) {
                return Err(Stop::misuse(format!("gives binding {binding} twice")));
            }
            given.push(BoundBuffer {
                binding,
                name: &buffer.desc.name,
                size: range.size,
                stride: buffer.stride,
            });
        }
        let findings = interface.check_buffers(&given);
        if findings.iter().any(Finding::is_error) {
            return Err(findings.into());
        }
        self.case.add_findings(findings);
        let push = interface.pack_push(push)?;

        let mut buffers = Vec::new();
        for declared in interface.buffers.iter().filter(|declared| declared.used) {
            for &(_, span) in bindings.iter().filter(|(binding, _)| *binding == declared.binding) {
                let range = self.operand(device, span, declared.writable, false, usage)?;
                buffers.push(self.bindable(device, declared, span, range)?);
            }
        }
        let limits = self.info(device)?.limits.workgroup_count;
        if let Some(axis) =
            (0..3).find(|&axis| groups[axis] > limits[axis] || groups[axis] == u32::MAX)
        {
            let (count, name, limit) = (groups[axis], ["x", "y", "z"][axis], limits[axis]);
            return Err(Stop::TooLarge(format!(
                "{count} workgroups along {name}, but the device's limit is {limit}"
            )));
        }
        self.kernels[kernel].note_grid(groups);
        Ok(Dispatch { kernel: id, base: [0; 3], groups, buffers, push })
    }

    fn bindable(
        &self,
        device: usize,
        declared: &BufferSlot,
        span: Span,
        range: Range,
    ) -> Outcome<Range> {
        let (limits, name) = (&self.info(device)?.limits, &self.buffers[span.buffer].desc.name);
        let (kind, largest, alignment) = match declared.kind {
            BindingKind::Storage => {
                ("storage", limits.storage_binding_bytes, limits.storage_alignment)
            }
            BindingKind::Uniform => {
                ("uniform", limits.uniform_binding_bytes, limits.uniform_alignment)
            }
        };
        if range.size > largest {
            let (size, largest) = (Bytes(range.size), Bytes(largest));
            return Err(Stop::TooLarge(format!(
                "`{name}` has {size}, but the device binds at most {largest} as a {kind} buffer"
            )));
        }
        if !range.offset.is_multiple_of(alignment.max(1)) {
            let offset = range.offset;
            return Err(Stop::misuse(format!(
                "binds `{name}` at offset {offset}, which is no multiple of {alignment}; 256 suits every device"
            )));
        }
        Ok(range)
    }

    pub fn submit(&mut self, list: usize, after: &[usize]) -> Outcome<usize> {
        self.begin(list)?;
        let Slot { device, id, .. } = self.lists[list];
        let mut waits = Vec::new();
        for &earlier in after {
            let (its_list, fence) = *slot(&self.fences, earlier, "fence")?;
            if self.lists[its_list].device == device {
                waits.push(fence)
            } else {
                self.wait(earlier)?
            }
        }
        let fence = self.device(device).submit(id, &waits)?;
        self.in_flight = Some(self.fences.len());
        self.fences.push((list, fence));
        Ok(self.fences.len() - 1)
    }

    /// Notes all that a list is about to use.
    pub(super) fn begin(&mut self, list: usize) -> Outcome<()> {
        self.announce(Stage::Device);
        slot(&self.lists, list, "command list")?;
        let usage = std::mem::take(&mut self.lists[list].usage);
        let touched =
            usage.buffers.iter().try_for_each(|(&owner, &writes)| self.touch(owner, writes));
        usage
            .kernels
            .iter()
            .for_each(|&kernel| self.kernels[kernel].measured |= self.journal.is_some());
        self.lists[list].usage = usage;
        touched
    }

    pub fn wait(&mut self, fence: usize) -> Outcome<()> {
        self.announce(Stage::Device);
        let (list, id) = *slot(&self.fences, fence, "fence")?;
        self.device(self.lists[list].device).wait(id)?;
        self.in_flight.take_if(|last| *last == fence);
        Ok(())
    }

    pub fn wait_idle(&mut self) -> Outcome<()> {
        self.announce(Stage::Device);
        self.bench.devices.iter_mut().try_for_each(|device| device.wait_idle())?;
        self.in_flight = None;
        Ok(())
    }

    pub fn timestamps(&mut self, fence: usize) -> Outcome<Vec<f64>> {
        self.wait(fence)?;
        let (list, fence) = self.fences[fence];
        let Slot { device, id, .. } = self.lists[list];
        Ok(self.device(device).timestamps(id, fence)?)
    }
}
