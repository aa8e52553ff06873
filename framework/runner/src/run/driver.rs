//! A run from its locked devices to its last case.

use std::time::Duration;

use vklab_device::DeviceKind;
use vklab_results::{FORMAT, Params, Run};

use super::choice::Choice;
use super::lock::Locks;
use super::{Options, second_opinion};
use crate::host::Timing;
use crate::worker::{CaseRequest, Job, Target, Worker};
use crate::{Error, Result, machine};

const TIMEOUT: Duration = Duration::from_secs(120);
/// Below this, a card's load is that of an idle desktop.
const BUSY_PERCENT: u32 = 10;

/// The worker is stopped before the locks are released.
pub(super) struct Driver<'a> {
    worker: Worker<'a>,
    _locks: Locks,
    pub run: Run,
    /// One for each of the run's devices.
    targets: Vec<Target>,
    options: &'a Options,
    /// The devices of each case, as places in the run's.
    groups: Vec<Vec<usize>>,
    once: bool,
}

impl<'a> Driver<'a> {
    /// `per_case` is 1, or 2 for every ordered pair of devices.
    pub fn new(
        mut worker: Worker<'a>,
        options: &'a Options,
        per_case: usize,
        once: bool,
    ) -> Result<Self> {
        let Choice { targets, locks, mut notices, numa_node } =
            Choice::make(&mut worker, options, per_case, once)?;
        let devices =
            targets.iter().map(|target| worker.open(target.clone())).collect::<Result<Vec<_>>>()?;
        if devices.iter().any(|device| device.info.kind == DeviceKind::Software) {
            notices.push(
                "a software device runs on the CPU: its times do not show how a GPU behaves".into(),
            );
        }
        for device in &devices {
            if let Some(percent) =
                device.outside_load.busy_percent.filter(|&percent| percent >= BUSY_PERCENT)
            {
                notices.push(format!(
                    "device {} was {percent}% busy with other work as the run began",
                    device.info.index
                ));
            }
        }
        if options.settings.validate && devices.iter().any(|device| !device.info.is_model) {
            notices.push("the validation layer is on, which slows the host's side".into());
        }

        let places = 0..devices.len();
        let groups = match per_case {
            1 => places.map(|place| vec![place]).collect(),
            _ => places
                .clone()
                .flat_map(|from| {
                    places.clone().filter(move |&to| to != from).map(move |to| vec![from, to])
                })
                .collect(),
        };
        let run = Run {
            format: FORMAT,
            experiment: String::new(),
            title: String::new(),
            sweep: None,
            seed: options.seed,
            complete: false,
            machine: machine::describe(numa_node),
            devices,
            notices,
            view: Default::default(),
            cases: Vec::new(),
        };
        Ok(Self { worker, _locks: locks, run, targets, options, groups, once })
    }

    pub fn run(mut self, cases: &[Params], job: impl Fn(&Params) -> Job) -> Result<Run> {
        match self.run_cases(cases, job) {
            Ok(()) => self.run.complete = true,
            Err(Error::Interrupted) => {}
            Err(error) if self.run.cases.is_empty() => return Err(error),
            Err(error) => self.run.notices.push(format!("the run stopped early: {error}")),
        }
        Ok(self.run)
    }

    fn run_cases(&mut self, cases: &[Params], job: impl Fn(&Params) -> Job) -> Result<()> {
        let options = self.options;
        let timing = Timing {
            once: self.once,
            cache: options.cache.unwrap_or_default(),
            budget: options.budget,
            watchdog: options.watchdog,
        };
        let memory_limit = options.memory_limit.unwrap_or_else(machine::default_memory_limit);
        for group in &self.groups {
            for params in cases {
                self.worker.observer.progress(&self.run, params, self.groups.len() * cases.len());
                let request = CaseRequest {
                    job: job(params),
                    devices: group.iter().map(|&place| self.targets[place].clone()).collect(),
                    step_limit: options.step_limit.unwrap_or(vklab_model::STEP_LIMIT),
                    cross_check: options.cross_check,
                    seed: options.seed,
                    timing,
                    timeout: options.timeout.unwrap_or(TIMEOUT),
                    memory_limit,
                    refused_shaders: Vec::new(),
                };
                let (mut case, device) =
                    (self.worker.run(request.clone())?, &self.run.devices[group[0]].info);
                match options.cross_check {
                    true => {
                        second_opinion::cross_check(&mut self.worker, &request, &mut case, device)?
                    }
                    false => second_opinion::offer(&mut case, device),
                }
                (case.params, case.devices) = (params.clone(), group.clone());
                self.run.cases.push(case);
            }
        }
        let findings = self.worker.close()?;
        self.run.cases.last_mut().into_iter().for_each(|last| last.add_findings(findings.clone()));
        Ok(())
    }
}
