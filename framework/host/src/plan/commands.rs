//! A plan's dispatches, copies and fills as the host's commands.

use std::collections::HashMap;

use vklab_device::{Number, Placement};
use vklab_lab::plan::scope::Address;
use vklab_lab::plan::syntax::{CopyCommand, Step, Text};

use super::expand::Expansion;
use crate::session::{self, Outcome, Span};

/// Each takes a driver long to make.
const MAX_KERNELS: usize = 32;

/// By device, shader and constants: the kernel, and its workgroup.
pub(super) type Kernels = HashMap<(usize, usize, String), (usize, [u32; 3])>;

impl Expansion<'_, '_> {
    pub(super) fn command(&mut self, step: &Step, device: usize) -> Outcome<session::Step> {
        Ok(match step {
            Step { dispatch: Some(shader), .. } => self.dispatch(shader, step, device)?,
            Step { copy: Some(copy), .. } => {
                let (from, to) = self.ends(copy, Some(device))?;
                session::Step::Copy { from, to }
            }
            Step { fill: Some(fill), .. } => {
                let word = match self.evaluate(|scope| scope.number(&fill.value))? {
                    Number::Int(value) => value as u32,
                    Number::Float(value) => (value as f32).to_bits(),
                };
                session::Step::Fill {
                    to: self.span(&fill.to, fill.size.as_ref(), Some(device))?,
                    word,
                }
            }
            _ => session::Step::Barrier,
        })
    }

    pub(super) fn cpu_copy(&mut self, copy: &CopyCommand) -> Outcome<(Span, Span)> {
        let (from, to) = self.ends(copy, None)?;
        for span in [from, to] {
            self.session.size(span).map_err(|stop| self.blame(stop))?;
        }
        Ok((from, to))
    }

    /// With no size, all from `from` to the end of its buffer.
    fn ends(&mut self, copy: &CopyCommand, device: Option<usize>) -> Outcome<(Span, Span)> {
        let from = self.span(&copy.from, copy.size.as_ref(), device)?;
        Ok((from, Span { size: from.size, ..self.span(&copy.to, None, device)? }))
    }

    /// With no device, for the CPU.
    fn span(&mut self, at: &Text, size: Option<&Text>, device: Option<usize>) -> Outcome<Span> {
        let Address { buffer, offset } = self.evaluate(|scope| scope.address(at))?;
        let size = size.map(|size| self.evaluate(|scope| scope.size(size))).transpose()?;
        let made = &self.buffers[buffer];
        let (name, given) = (&made.name, self.job.problem.given.get(&made.name));
        if device.is_none() && made.placement == Placement::Device {
            return Err(self.refuse(format!("the CPU cannot reach `{name}` in `device` memory; go through a `bar` or `host` buffer")));
        }
        if device.is_some() && self.is_bounded && given.is_some_and(|given| given.cpu_only) {
            return Err(self.refuse(format!(
                "`{name}` is the program's own memory, which only `cpu_copy` reaches"
            )));
        }
        let device = device.unwrap_or(made.home);
        let Some(buffer) = made.handles[device] else {
            let home = made.home;
            return Err(self.refuse(format!("`{name}` is on device {home}, and this runs on device {device}; only a `shared` buffer is on both")));
        };
        Ok(Span { buffer, offset, size: size.unwrap_or(made.size.saturating_sub(offset)) })
    }

    fn dispatch(&mut self, shader: &Text, step: &Step, device: usize) -> Outcome<session::Step> {
        let (kernel, workgroup) = self.kernel(shader, step, device)?;
        let (counts, mut groups) = (step.groups.as_ref().or(step.cover.as_ref()), [1; 3]);
        let counts = counts.filter(|counts| (1..=3).contains(&counts.len()));
        for (axis, text) in counts
            .ok_or_else(|| self.refuse("a grid has one to three counts".into()))?
            .iter()
            .enumerate()
        {
            let count = self.evaluate(|scope| scope.size(text))?;
            let count =
                if step.cover.is_some() { count.div_ceil(workgroup[axis].into()) } else { count };
            groups[axis] = count
                .try_into()
                .map_err(|_| self.refuse(format!("no device runs {count} workgroups")))?;
        }
        let (mut bindings, mut push) = (Vec::new(), Vec::new());
        for (&number, binding) in &step.bind {
            bindings.push((number, self.span(&binding.at, binding.size.as_ref(), Some(device))?));
        }
        for (name, text) in &step.push {
            push.push((name.clone(), self.evaluate(|scope| scope.number(text))?));
        }
        Ok(session::Step::Dispatch { kernel, groups, bindings, push })
    }

    fn kernel(&mut self, shader: &Text, step: &Step, device: usize) -> Outcome<(usize, [u32; 3])> {
        let (shaders, mut specs) = (self.shaders, Vec::new());
        let names = Vec::from_iter(shaders.keys().map(String::as_str));
        let shader = self.evaluate(|scope| scope.choice("shader", shader, &names))?;
        for (&id, text) in &step.spec {
            specs.push((id, self.evaluate(|scope| scope.number(text))?));
        }
        let key = (device, shader, format!("{specs:?}"));
        if let Some(&known) = self.kernels.get(&key) {
            return Ok(known);
        }
        if self.kernels.len() == MAX_KERNELS {
            return Err(self.refuse(format!(
                "a plan has at most {MAX_KERNELS} kernels; use `push` for what changes"
            )));
        }
        // Otherwise a student's plan could have the staff's shader do the work.
        if self.is_bounded && self.job.secret.contains(&shader) && self.job.problem.student {
            return Err(self.refuse(format!("`{}` is the staff's shader", names[shader])));
        }
        let (kernel, interface) =
            self.session.create_kernel(device, &shaders[shader], &specs, None)?;
        Ok(*self.kernels.entry(key).or_insert((kernel, interface.desc.workgroup)))
    }
}
