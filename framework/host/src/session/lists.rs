//! A case's recorded command lists, and its submits of them.

use std::collections::BTreeMap;

use vklab_device::{Command, FenceId, ListId, Queue};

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
}

/// The line of a plan that a command comes from.
pub(crate) struct PlanLine {
    pub number: usize,
    pub text: String,
}

#[derive(Clone, Copy)]
struct Submit {
    device: usize,
    list: ListId,
    fence: FenceId,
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

    pub(super) fn has_work_in_flight(&self) -> bool {
        self.in_flight.is_some()
    }

    /// Gives the submit's fence. A fence of another device in `after` is waited for by the host.
    pub(super) fn submit(
        &mut self,
        devices: &mut Devices,
        list: usize,
        after: &[usize],
    ) -> Outcome<usize> {
        let List { device, id, .. } = self.lists[list];
        let mut waits = Vec::new();
        for &fence in after {
            match look_up(&self.submits, fence, "fence")? {
                earlier if earlier.device == device => waits.push(earlier.fence),
                _ => self.wait(devices, fence)?,
            }
        }
        let fence = devices[device].submit(id, &waits)?;
        self.in_flight = Some(self.submits.len());
        self.submits.push(Submit { device, list: id, fence });
        Ok(self.submits.len() - 1)
    }

    pub(super) fn wait(&mut self, devices: &mut Devices, fence: usize) -> Outcome<()> {
        let submit = look_up(&self.submits, fence, "fence")?;
        devices[submit.device].wait(submit.fence)?;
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
        let Submit { device, list, fence } = self.submits[fence];
        Ok(devices[device].timestamps(list, fence)?)
    }
}
