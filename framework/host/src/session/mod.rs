//! The services that one case runs on. They check every range, alignment and limit, so that a
//! device need not. Plug-ins reach them through the C ABI, and plans and `vklab kernel` call them directly.

#![forbid(unsafe_code)]

mod bench;
mod buffers;
mod compare;
mod counting;
mod estimates;
mod fresh;
mod kernels;
mod lists;
mod measure;
mod metrics;
mod native;
mod sampling;
mod stop;
mod watchdog;

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use vklab_device::{Device, DeviceInfo, Estimate, FenceId};
use vklab_results::{Case, Cause, Status};
use vklab_worker::{CaseSettings, Stage};

pub(crate) use self::bench::WorkerState;
pub(crate) use self::buffers::{NewBuffer, Role, Span};
pub(crate) use self::lists::Step;
pub(crate) use self::measure::{Subject, Work, measure};
pub(crate) use self::stop::{Outcome, Stop};

/// One case, from its first buffer to its result. Handles are places in its tables.
pub(crate) struct Session<'a> {
    bench: &'a mut WorkerState,
    pub conditions: &'a CaseSettings,
    pub case: Case,
    /// The case's measurements may still take this long for their samples.
    sampling_left: Duration,
    buffers: Vec<buffers::Slot>,
    kernels: Vec<kernels::Slot>,
    lists: Vec<lists::Slot>,
    /// The list of each submit, and its fence.
    fences: Vec<(usize, FenceId)>,
    /// The last submit, until it is waited for.
    in_flight: Option<usize>,
    /// Host RAM that buffers hold.
    system_bytes: u64,
    /// Present during a measurement.
    journal: Option<fresh::Journal>,
    /// Stages are not announced between timed samples.
    sampling: bool,
    /// The model counts what runs now.
    counting: bool,
    pub has_measured: bool,
    /// Of all measured work on the model.
    estimate: Estimate,
    /// The text of each line that labels a command.
    plan_lines: BTreeMap<(String, usize), String>,
    /// Of each device, once caches must be cold.
    evictors: Vec<measure::Timed>,
    /// The plug-in has the handles of a device, and of these buffers.
    has_lent: bool,
    lent_buffers: BTreeSet<usize>,
}

impl<'a> Session<'a> {
    pub fn new(bench: &'a mut WorkerState, conditions: &'a CaseSettings) -> Self {
        Self {
            bench,
            conditions,
            case: Case::default(),
            sampling_left: conditions.timeout / 2,
            buffers: Vec::new(),
            kernels: Vec::new(),
            lists: Vec::new(),
            fences: Vec::new(),
            in_flight: None,
            system_bytes: 0,
            journal: None,
            sampling: false,
            counting: false,
            has_measured: false,
            estimate: Estimate::default(),
            plan_lines: BTreeMap::new(),
            evictors: Vec::new(),
            has_lent: false,
            lent_buffers: BTreeSet::new(),
        }
    }

    /// Opens the case's devices. With `peers`, they can copy into each other.
    pub fn open(&mut self, peers: bool) -> Outcome<()> {
        if self.has_lent || self.buffers.len() + self.kernels.len() + self.lists.len() > 0 {
            return Err(Stop::misuse(
                "enables peer access after it has made buffers, kernels or lists, or taken handles",
            ));
        }
        // The devices get no deadline. The parent ends a hang, since only it can tell one from a stop.
        Ok(self.bench.open(&self.conditions.devices, peers, self.conditions.model_settings)?)
    }

    pub fn info(&self, device: usize) -> Outcome<&DeviceInfo> {
        let count = self.bench.devices.len();
        let found = self.bench.devices.get(device).map(|device| device.info());
        found.ok_or_else(|| {
            Stop::misuse(format!(
                "asks for device {device}, but the manifest's `devices` is {count}"
            ))
        })
    }

    fn device(&mut self, index: usize) -> &mut dyn Device {
        self.bench.devices[index].as_mut()
    }

    /// Tells the parent whom to blame if the process dies now.
    pub fn announce(&mut self, stage: Stage) {
        // The model has ended its work by the time a submit returns.
        let stage = match stage {
            Stage::Driver | Stage::Device if self.is_model() => Stage::Model,
            Stage::PluginAndDevice if self.is_model() => Stage::Plugin,
            other => other,
        };
        if !self.sampling {
            self.bench.announce(stage);
        }
    }

    /// Announces that control returns to the plug-in.
    pub fn announce_plugin(&mut self) {
        self.announce(if self.in_flight.is_some() {
            Stage::PluginAndDevice
        } else {
            Stage::Plugin
        });
    }

    /// The result, and whether the process is fit for another case.
    pub fn finish(mut self, outcome: Outcome<()>) -> (Case, bool) {
        self.note_tiers();
        let grids = self.kernels.iter().filter(|made| made.measured).flat_map(kernels::Slot::grids);
        self.case.grids = indexmap::IndexSet::<_>::from_iter(grids).into_iter().collect();
        self.announce(Stage::Device);
        self.observe(outcome.is_ok());
        let cleared = match &outcome {
            Err(Stop::Broken(_)) => outcome.clone(),
            _ => self.bench.clear().map_err(Stop::from),
        };
        let is_fit = cleared.is_ok();
        let mut case = self.case;
        case.status = Status::Pass;
        case.add_findings(self.bench.validation_findings());
        match cleared.and(outcome) {
            Ok(()) => {}
            Err(Stop::Findings(findings)) => case.add_findings(findings),
            // A failure that came before the skip stands.
            Err(Stop::Skip(reason) | Stop::Unsupported(reason)) if case.is_failing() => {
                case.add_note(reason)
            }
            Err(Stop::Skip(reason) | Stop::Unsupported(reason)) => {
                (case.status, case.reason) = (Status::Skip, Some(reason))
            }
            Err(Stop::OutOfMemory(reason) | Stop::TooLarge(reason)) => {
                case.end_in_error(Cause::Machine, reason)
            }
            Err(Stop::Fault(reason) | Stop::Broken(reason)) => {
                case.end_in_error(Cause::Work, reason)
            }
        }
        (case, is_fit)
    }

    fn note_tiers(&mut self) {
        for (index, device) in self.bench.devices.iter().enumerate() {
            let buffers = self.case.buffers.iter().filter(|buffer| buffer.device == index);
            let used: BTreeSet<_> = buffers.map(|buffer| buffer.placement).collect();
            if let Some(note) = device.info().coinciding(&used).filter(|_| used.len() > 1) {
                self.case.add_note(note);
            }
        }
    }
}

/// Looks a handle up.
fn slot<'t, T>(table: &'t [T], index: usize, what: &str) -> Outcome<&'t T> {
    table
        .get(index)
        .ok_or_else(|| Stop::misuse(format!("uses a {what} that this case has not made")))
}
