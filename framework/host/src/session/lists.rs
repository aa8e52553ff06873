//! A case's recorded command lists, and its submits of them.

use std::collections::BTreeMap;
use std::slice;

use vklab_device::{Command, FenceId, ListId, Queue, Scalar};

use super::commands::Usage;
use crate::devices::Devices;
use crate::error::{Outcome, look_up};

/// A command list that a case has recorded.
pub(crate) struct List {
    pub device: usize,
    pub queue: Queue,
    pub commands: Vec<Command>,
    pub(super) id: ListId,
    pub(super) usage: Usage,
}

impl List {
    pub fn has_dispatch(&self) -> bool {
        !self.usage.kernels.is_empty()
    }

    pub fn has_timestamps(&self) -> bool {
        self.commands.iter().any(|command| matches!(command, Command::Timestamp))
    }
}

/// The line of a plan that a command comes from.
pub(crate) struct PlanLine {
    pub number: usize,
    pub text: String,
}

struct Submit {
    device: usize,
    /// These went to the device, in this order. A list goes whole, or in several parts to spare a GPU's
    /// watchdog. One that had ended before it got its fence has none.
    parts: Vec<(ListId, FenceId)>,
}

impl Submit {
    fn end(&self) -> Option<FenceId> {
        self.parts.last().map(|&(_, fence)| fence)
    }
}

/// The lists and submits of one case. A plug-in's handles of lists and of fences are indices into these.
#[derive(Default)]
pub(crate) struct Lists {
    lists: Vec<List>,
    submits: Vec<Submit>,
    /// This is the last submit, until it is waited for.
    in_flight: Option<usize>,
    /// This has the text of each line that labels a command, by its file and number.
    plan_lines: BTreeMap<(String, usize), String>,
}

impl Lists {
    pub(super) fn is_empty(&self) -> bool {
        self.lists.is_empty()
    }

    pub fn get(&self, list: usize) -> Outcome<&List> {
        look_up(&self.lists, list, "command list")
    }

    pub(super) fn add(&mut self, list: List) -> usize {
        self.lists.push(list);
        self.lists.len() - 1
    }

    /// Says which line of a plan each command of a list comes from, so that findings can name it.
    pub fn label(&mut self, devices: &mut Devices, list: usize, file: &str, lines: Vec<PlanLine>) {
        let List { device, id, .. } = self.lists[list];
        if let Some(profiler) = devices[device].profiler() {
            profiler.label(id, file, lines.iter().map(|line| line.number).collect());
        }
        for PlanLine { number, text } in lines {
            self.plan_lines.insert((file.into(), number), text);
        }
    }

    pub(super) fn plan_line(&self, file: &str, line: usize) -> Option<String> {
        self.plan_lines.get(&(file.into(), line)).cloned()
    }

    /// Adds to the known types of buffers those that shaders declare, and those that copies pass on.
    pub(super) fn types_of_buffers(
        &self,
        known: BTreeMap<usize, Scalar>,
    ) -> BTreeMap<usize, Scalar> {
        let declared = self.lists.iter().flat_map(|list| list.usage.declared_types.clone());
        let mut types = BTreeMap::from_iter(declared.chain(known));
        let copies = self.lists.iter().flat_map(|list| &list.usage.copies);
        let pairs = copies.flat_map(|&[from, to]| [[from, to], [to, from]]);
        while let Some([typed, other]) =
            pairs.clone().find(|[one, other]| types.contains_key(one) && !types.contains_key(other))
        {
            types.insert(other, types[&typed]);
        }
        types
    }

    pub(super) fn has_work_in_flight(&self) -> bool {
        self.in_flight.is_some()
    }

    pub fn check_fences(&self, fences: &[usize]) -> Outcome<()> {
        fences.iter().try_for_each(|&fence| look_up(&self.submits, fence, "fence").map(drop))
    }

    /// Submits a list, or its `parts` if it has any, and gives the submit's fence. A fence of another
    /// device in `after` is waited for by the host. Only the watchdog's guard calls this.
    pub fn submit(
        &mut self,
        devices: &mut Devices,
        list: usize,
        parts: &[ListId],
        after: &[usize],
    ) -> Outcome<usize> {
        let List { device, id, .. } = self.lists[list];
        let mut waits = Vec::new();
        for &fence in after {
            match look_up(&self.submits, fence, "fence")? {
                earlier if earlier.device == device => waits.extend(earlier.end()),
                _ => self.wait(devices, fence)?,
            }
        }
        let mut submit = Submit { device, parts: Vec::new() };
        for &part in if parts.is_empty() { slice::from_ref(&id) } else { parts } {
            let previous = submit.end();
            let waits = if previous.is_some() { previous.as_slice() } else { &waits };
            submit.parts.push((part, devices[device].submit(part, waits)?));
        }
        self.in_flight = Some(self.submits.len());
        self.submits.push(submit);
        Ok(self.submits.len() - 1)
    }

    /// Gives a fence for a list whose commands have already run to their end.
    pub fn add_ended_submit(&mut self, list: usize) -> usize {
        self.submits.push(Submit { device: self.lists[list].device, parts: Vec::new() });
        self.submits.len() - 1
    }

    pub(super) fn wait(&mut self, devices: &mut Devices, fence: usize) -> Outcome<()> {
        let submit = look_up(&self.submits, fence, "fence")?;
        if let Some(end) = submit.end() {
            devices[submit.device].wait(end)?;
        }
        self.in_flight.take_if(|last| *last == fence);
        Ok(())
    }

    pub(super) fn wait_idle(&mut self, devices: &mut Devices) -> Outcome<()> {
        devices.wait_idle()?;
        self.in_flight = None;
        Ok(())
    }

    /// Waits for a submit, and gives its timestamps in seconds since the first.
    pub(super) fn timestamps(&mut self, devices: &mut Devices, fence: usize) -> Outcome<Vec<f64>> {
        self.wait(devices, fence)?;
        let Submit { device, parts } = &self.submits[fence];
        let device = &mut devices[*device];
        if let [(list, fence)] = parts[..] {
            return Ok(device.timestamps(list, fence)?);
        }
        // Each part has a timestamp of its own at either end, so that the gaps between parts do not count.
        let mut all = Vec::new();
        let mut elapsed = 0.0;
        for &(list, fence) in parts {
            if let [_, own @ .., end] = &device.timestamps(list, fence)?[..] {
                all.extend(own.iter().map(|seconds| elapsed + seconds));
                elapsed += end;
            }
        }
        Ok(all.iter().map(|seconds| seconds - all[0]).collect())
    }
}
