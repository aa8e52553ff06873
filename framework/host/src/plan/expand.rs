//! Unrolling a plan into recorded lists, and the host's actions between them.

use std::collections::HashMap;

use indexmap::IndexMap;
use vklab_device::{Finding, FindingKind, Queue};
use vklab_files::FileError;
use vklab_files::yaml::Document;
use vklab_lab::ShaderFile;
use vklab_lab::data::Array;
use vklab_lab::plan::ScopeError;
use vklab_lab::plan::scope::Scope;
use vklab_lab::plan::syntax::{Fences, Origin, Plan, Step, Text};
use vklab_results::ParamValue;
use vklab_worker::PlanJob;

use super::buffers::Made;
use super::commands::Kernels;
use super::manifest_fault;
use crate::session::{self, Outcome, Session, Span, Stop};

/// With every loop unrolled.
const MAX_STEPS: usize = 20_000;

/// Submits are numbered in their order.
pub(super) enum Action {
    Submit { list: usize, after: Vec<usize> },
    Wait(usize),
    CpuCopy { from: Span, to: Span },
}

/// A list that is being filled.
pub(super) struct Open {
    pub device: usize,
    pub queue: Queue,
    commands: Vec<session::Step>,
    lines: Vec<(usize, String)>,
    /// No `submit` opened it: commands outside one go to the first device's compute queue.
    is_implicit: bool,
}

pub(super) struct Expansion<'a, 's> {
    pub job: &'a PlanJob,
    pub session: &'a mut Session<'s>,
    pub shaders: &'a IndexMap<String, ShaderFile>,
    /// The manifest's limits hold for it.
    pub is_bounded: bool,
    pub scope: Scope,
    pub buffers: Vec<Made>,
    pub kernels: Kernels,
    /// Of what is being expanded.
    pub keys: Vec<String>,
    document: Document,
    file: String,
    /// Finding a line takes a pass over the file.
    lines: HashMap<Vec<String>, usize>,
    open: Option<Open>,
    actions: Vec<Action>,
    /// The name of each submit so far.
    submits: Vec<String>,
    names: Vec<String>,
    steps: usize,
}

fn located(kind: FindingKind, error: FileError, source: Option<&str>) -> Stop {
    let file = error.path.file_name().map(|name| name.to_string_lossy().into_owned());
    let source = source.map(String::from);
    vec![Finding { file, line: error.line, source, ..Finding::error(kind, error.message) }].into()
}

fn submit_names(steps: &[Step]) -> Vec<String> {
    steps
        .iter()
        .flat_map(|step| step.submit.clone().into_iter().chain(submit_names(&step.body)))
        .collect()
}

/// Makes the plan's buffers and records its lists, but submits none.
pub(super) fn expand(
    job: &PlanJob,
    session: &mut Session,
    (origin, shaders): (&Origin, &IndexMap<String, ShaderFile>),
    data: &[Array],
    is_bounded: bool,
) -> Outcome<(Vec<Action>, Vec<Made>)> {
    let (plan, document) =
        Plan::load(origin).map_err(|error| located(FindingKind::CompileError, error, None))?;
    let mut expansion = Expansion {
        scope: job.problem.scope(&job.params).map_err(manifest_fault)?,
        job,
        session,
        shaders,
        is_bounded,
        buffers: Vec::new(),
        kernels: Kernels::new(),
        keys: Vec::new(),
        file: document.path().file_name().unwrap_or_default().to_string_lossy().into_owned(),
        document,
        lines: HashMap::new(),
        open: None,
        actions: Vec::new(),
        submits: Vec::new(),
        names: submit_names(&plan.steps),
        steps: 0,
    };
    expansion.define(&plan.values)?;
    expansion.make_buffers(&plan, data)?;
    expansion.keys.clear();
    expansion.steps("steps", &plan.steps)?;
    expansion.close_implicit()?;
    Ok((expansion.actions, expansion.buffers))
}

impl Expansion<'_, '_> {
    fn finding(&self, kind: FindingKind, why: &str) -> Stop {
        let error = FileError { message: why.into(), ..self.document.error(&self.keys, "") };
        let source = error.line.map(|line| self.document.line(line));
        located(kind, error, source)
    }

    /// The plan asks for what the lab or the host does not allow.
    pub fn refuse(&self, why: String) -> Stop {
        self.finding(FindingKind::Interface, &why)
    }

    /// What the host would hold against a plug-in, it holds against the step.
    pub fn blame(&self, stop: Stop) -> Stop {
        stop.as_misuse().map_or(stop.clone(), |what| self.refuse(format!("this {what}")))
    }

    pub fn evaluate<T>(
        &mut self,
        read: impl FnOnce(&mut Scope) -> Result<T, ScopeError>,
    ) -> Outcome<T> {
        read(&mut self.scope)
            .map_err(|why| self.finding(FindingKind::CompileError, &why.to_string()))
    }

    pub fn device(&mut self, text: Option<&Text>) -> Outcome<usize> {
        let (device, count) = (
            text.map_or(Ok(0), |text| self.evaluate(|scope| scope.size(text)))?,
            self.session.conditions.devices.len(),
        );
        match device < count as u64 {
            true => Ok(device as usize),
            false => {
                Err(self
                    .refuse(format!("there is no device {device}: the lab has {count}, from 0")))
            }
        }
    }

    fn define(&mut self, values: &IndexMap<String, Text>) -> Outcome<()> {
        for (name, text) in values {
            self.keys.extend(["let".into(), name.clone()]);
            self.count_step()?;
            self.evaluate(|scope| scope.define(name, text))?;
            self.keys.truncate(self.keys.len() - 2);
        }
        Ok(())
    }

    fn count_step(&mut self) -> Outcome<()> {
        self.steps += 1;
        match self.steps {
            ..=MAX_STEPS => Ok(()),
            _ => Err(self.finding(
                FindingKind::StepLimit,
                &format!("the plan takes over {MAX_STEPS} steps, which is the limit"),
            )),
        }
    }

    /// What they define lasts until their end.
    fn steps(&mut self, key: &str, steps: &[Step]) -> Outcome<()> {
        let depth = self.scope.depth();
        for (index, step) in steps.iter().enumerate() {
            self.keys.extend([key.into(), index.to_string()]);
            self.count_step()?;
            self.step(step)?;
            self.keys.truncate(self.keys.len() - 2);
        }
        self.scope.leave(depth);
        Ok(())
    }

    fn step(&mut self, step: &Step) -> Outcome<()> {
        match step {
            Step { each: Some(name), count: Some(count), body, .. } => {
                for turn in 0..self.evaluate(|scope| scope.integer(count))? {
                    let depth = self.scope.depth();
                    self.count_step()?;
                    self.evaluate(|scope| scope.add(name, ParamValue::Int(turn)))?;
                    self.steps("do", body)?;
                    self.scope.leave(depth);
                }
            }
            Step { condition: Some(condition), body, .. } => {
                if self.evaluate(|scope| scope.holds(condition))? {
                    self.steps("do", body)?;
                }
            }
            Step { submit: Some(name), .. } => self.submit(name, step)?,
            Step { wait: Some(fences), .. } => {
                self.on_the_host("wait")?;
                let submits = self.fences(fences)?;
                self.actions.extend(submits.into_iter().map(Action::Wait));
            }
            Step { cpu_copy: Some(copy), .. } => {
                self.on_the_host("cpu_copy")?;
                let (from, to) = self.cpu_copy(copy)?;
                self.actions.push(Action::CpuCopy { from, to });
            }
            Step { dispatch: None, copy: None, fill: None, barrier: false, values, .. } => {
                self.define(values)?
            }
            _ => self.add_command(step)?,
        }
        Ok(())
    }

    fn add_command(&mut self, step: &Step) -> Outcome<()> {
        let implicit = Open {
            device: 0,
            queue: Queue::Compute,
            commands: Vec::new(),
            lines: Vec::new(),
            is_implicit: true,
        };
        let mut open = self.open.take().unwrap_or(implicit);
        let command = self.command(step, open.device)?;
        self.session.check(open.device, open.queue, &command).map_err(|stop| self.blame(stop))?;
        let find = |keys: &Vec<String>| self.document.error(keys, "").line.unwrap_or(1);
        let line = *self.lines.entry(self.keys.clone()).or_insert_with_key(find);
        open.commands.push(command);
        open.lines.push((line, self.document.line(line).into()));
        self.open = Some(open);
        Ok(())
    }

    fn submit(&mut self, name: &str, step: &Step) -> Outcome<()> {
        self.on_the_host("submit")?;
        let (device, after) = (self.device(step.device.as_ref())?, self.fences(&step.after)?);
        let queue = step.queue.as_ref().map(|text| {
            self.evaluate(|scope| scope.choice("queue", text, &["compute", "transfer"]))
        });
        let queue = [Queue::Compute, Queue::Transfer][queue.transpose()?.unwrap_or_default()];
        self.open = Some(Open {
            device,
            queue,
            commands: Vec::new(),
            lines: Vec::new(),
            is_implicit: false,
        });
        self.steps("do", &step.body)?;
        self.close(name, after)
    }

    fn on_the_host(&mut self, what: &str) -> Outcome<()> {
        if self.open.as_ref().is_some_and(|open| !open.is_implicit) {
            return Err(self.refuse(format!(
                "`{what}` is the host's work, so it cannot stand within a submit"
            )));
        }
        self.close_implicit()
    }

    fn close_implicit(&mut self) -> Outcome<()> {
        self.close("", Vec::new())
    }

    fn close(&mut self, name: &str, after: Vec<usize>) -> Outcome<()> {
        let Some(Open { device, queue, commands, lines, .. }) = self.open.take() else {
            return Ok(());
        };
        let list =
            self.session.record(device, queue, &commands).map_err(|stop| self.blame(stop))?;
        self.session.label(list, &self.file, lines);
        self.actions.push(Action::Submit { list, after });
        self.submits.push(name.into());
        Ok(())
    }

    /// A place before the first stands for nothing, so a pipeline's first turns need no `if`.
    fn fences(&mut self, fences: &Fences) -> Outcome<Vec<usize>> {
        let mut found = Vec::new();
        for (name, place) in fences {
            if name.contains(':') {
                return Err(self.refuse(format!("`{name}`: a colon needs a space after it")));
            }
            if name.is_empty() || !self.names.contains(name) {
                return Err(self.refuse(vklab_files::unknown(
                    "submit",
                    name,
                    self.names.iter().filter(|name| !name.is_empty()),
                )));
            }
            let place = place
                .as_ref()
                .map(|place| self.evaluate(|scope| scope.integer(place)))
                .transpose()?;
            let mut named = (0..self.submits.len()).filter(|&submit| self.submits[submit] == *name);
            match place {
                None => found.extend(named.next_back()),
                Some(..0) => {}
                Some(place) => found.push(named.nth(place as usize).ok_or_else(|| {
                    self.refuse(format!("number {place} of the submits `{name}` has not been made yet; the first is 0"))
                })?),
            }
        }
        Ok(found)
    }
}
