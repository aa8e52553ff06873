//! The parent's side: typed requests to a worker that is started again whenever it is lost.

use std::path::{Path, PathBuf};
use std::time::Duration;

use vklab_device::{Compiled, DeviceInfo, Finding, KernelDesc};
use vklab_lab::{Error, Result};
use vklab_model::Profile;
use vklab_results::{Case, Cause, DeviceRecord};
use vklab_system::process::Cpus;

use super::blame::{End, blame};
use super::process::{Launch, Limits, Process};
use super::protocol::{Reply, Request};
use super::{CaseRequest, WorkerSettings};
use crate::{PreparedShader, Progress, ShaderJob, Stage, Target};

/// For all but a case. A driver can take seconds to wake several cards.
const SETUP: Limits = Limits { time: Duration::from_secs(60), bytes: u64::MAX, uses_driver: true };
/// For a driver to compile one kernel.
const COMPILING: Limits =
    Limits { time: Duration::from_secs(20), bytes: 2 << 30, uses_driver: true };
/// For a healthy worker to flush what it has printed, and end.
const FAREWELL: Duration = Duration::from_secs(2);

/// Marks the message of a driver that crashed or hung outside a case.
pub const DURING_SETUP: &str = "before any kernel ran";

pub struct Worker<'o> {
    pub launch: Launch,
    process: Option<Process>,
    /// It is stopped at this many bytes, even if a case may have more.
    pub(crate) memory_share: u64,
    /// The last request ended because of its memory.
    pub(crate) has_outgrown: bool,
    refused_shaders: Vec<(PathBuf, String)>,
    pub progress: &'o dyn Progress,
}

/// Takes the one reply that a request can have.
macro_rules! expect {
    ($reply:expr, $pattern:pat => $value:expr) => {
        match $reply {
            $pattern => Ok($value),
            other => Err(Error::Machine(format!("the worker answers out of turn: {other:?}"))),
        }
    };
}

impl<'o> Worker<'o> {
    pub fn new(settings: WorkerSettings, progress: &'o dyn Progress) -> Self {
        Self::launched_as(Launch { settings, ..Launch::default() }, progress)
    }

    pub(crate) fn launched_as(launch: Launch, progress: &'o dyn Progress) -> Self {
        Self {
            launch,
            process: None,
            memory_share: u64::MAX,
            has_outgrown: false,
            refused_shaders: Vec::new(),
            progress,
        }
    }

    /// Keeps the worker to a NUMA node's CPUs. Linux then gives it that node's memory.
    pub fn pin(&mut self, node: u32) -> Result<()> {
        let cpus = vklab_system::pci::node_cpus(node).ok_or_else(|| {
            Error::Machine(format!("this machine has no NUMA node {node} with CPUs"))
        })?;
        let set = Cpus::allowed(cpus).ok_or_else(|| {
            Error::Machine(format!(
                "--numa: this process may use none of the CPUs of NUMA node {node}"
            ))
        })?;
        self.stop(FAREWELL);
        self.launch.cpus = Some(set);
        Ok(())
    }

    /// Whether the Vulkan loader and the validation layer are installed.
    pub fn installed(&mut self) -> Result<(bool, bool)> {
        expect!(self.set_up(&Request::Installed)?, Reply::Installed { loader, validation_layer } => (loader, validation_layer))
    }

    pub fn devices(&mut self) -> Result<Vec<DeviceInfo>> {
        expect!(self.set_up(&Request::Devices)?, Reply::Devices(devices) => devices)
    }

    pub fn open(&mut self, target: Target) -> Result<DeviceRecord> {
        expect!(self.set_up(&Request::Open(target))?, Reply::Opened(device) => *device)
    }

    pub fn load(&mut self, library: &Path) -> Result<()> {
        let loaded = self.ask(&Request::Load(library.into()), SETUP)?;
        let reply = loaded.map_err(|(_, reason)| {
            Error::Work(format!("{}: while it was loaded, {reason}", library.display()))
        })?;
        expect!(reply, Reply::Loaded => ())
    }

    pub fn prepare(
        &mut self,
        job: &ShaderJob,
        profile: &Profile,
    ) -> Result<std::result::Result<PreparedShader, Vec<Finding>>> {
        let reply = self.ask(&Request::Prepare(job.clone(), Box::new(profile.clone())), SETUP)?;
        expect!(reply.map_err(|(_, reason)| Error::Work(reason))?, Reply::PreparedShader(prepared) => *prepared)
    }

    pub fn compile(
        &mut self,
        device: usize,
        desc: &KernelDesc,
        with_listings: bool,
    ) -> Result<Compiled> {
        let reply =
            self.ask(&Request::Compile { device, desc: desc.clone(), with_listings }, COMPILING)?;
        expect!(reply.map_err(|(_, reason)| Error::Machine(reason))?, Reply::Compiled(compiled) => compiled)
    }

    /// A worker that crashes or hangs gives a case whose status is `error`.
    pub fn run(&mut self, mut request: CaseRequest) -> Result<Case> {
        let conditions = &mut request.conditions;
        conditions.refused_shaders = self.refused_shaders.clone();
        let bytes = conditions.memory_limit.min(self.memory_share);
        let uses_driver = conditions.devices.iter().any(|it| matches!(it, Target::Vulkan(_)));
        let limits = Limits { time: conditions.timeout, bytes, uses_driver };
        match self.ask(&Request::Case(Box::new(request)), limits)? {
            Ok(reply) => {
                let (case, is_fit) =
                    expect!(reply, Reply::Case { case, is_fit } => (*case, is_fit))?;
                if !is_fit {
                    self.stop(Duration::ZERO);
                }
                Ok(case)
            }
            Err((cause, reason)) => {
                let mut case = Case::default();
                case.end_in_error(cause, reason);
                Ok(case)
            }
        }
    }

    /// Closes the devices, and gives what the validation layer says of that.
    pub fn close(&mut self) -> Result<Vec<Finding>> {
        if self.process.is_none() {
            return Ok(Vec::new());
        }
        expect!(self.set_up(&Request::Close)?, Reply::Closed(findings) => findings)
    }

    fn set_up(&mut self, request: &Request) -> Result<Reply> {
        self.ask(request, SETUP)?.map_err(|(_, reason)| {
            Error::Machine(format!("{reason} {DURING_SETUP}; try `vklab doctor`"))
        })
    }

    /// The reply, or who is to blame that there is none.
    fn ask(
        &mut self,
        request: &Request,
        limits: Limits,
    ) -> Result<std::result::Result<Reply, (Cause, String)>> {
        let started = self.process.take().map_or_else(|| Process::spawn(&self.launch), Ok);
        let process =
            self.process.insert(started.map_err(|error| {
                Error::Machine(format!("cannot start a worker process: {error}"))
            })?);
        let (answer, stage) = (
            process.ask(request, limits, &mut |line| self.progress.printed(line)),
            process.stage.clone(),
        );
        self.has_outgrown =
            matches!(answer, Some(Err(End::TooLarge(bytes))) if bytes == self.memory_share);
        match answer {
            Some(Ok(Reply::Refused(error))) => Err(error),
            Some(Ok(reply)) => Ok(Ok(reply)),
            Some(Err(end)) => {
                self.stop(Duration::ZERO);
                let (cause, reason) = blame(&stage, &end);
                if let Stage::Compiler(shader) = stage {
                    self.refused_shaders.push((shader, reason.clone()));
                }
                Ok(Err((cause, reason)))
            }
            None => {
                self.stop(Duration::ZERO);
                Err(Error::Interrupted)
            }
        }
    }

    fn stop(&mut self, patience: Duration) {
        if let Some(mut process) = self.process.take() {
            process.stop(patience, &mut |line| self.progress.printed(line));
        }
    }
}

impl Drop for Worker<'_> {
    fn drop(&mut self) {
        self.stop(FAREWELL);
    }
}
