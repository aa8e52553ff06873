//! Plans: the host's side of a lab as data. `docs/plans.md` has the language.
//!
//! A student may write one, so nothing in it is trusted: it is unrolled within fixed limits, and every
//! command passes the host's own checks.

#![forbid(unsafe_code)]

mod buffers;
mod commands;
mod expand;
mod problem;
mod scope;
mod syntax;

use std::cell::RefCell;
use std::path::PathBuf;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use vklab_files::{read_bytes, write_atomically};
use vklab_results::{self as results, Metric, Params};

use self::expand::{Action, expand};
pub use self::problem::Problem;
pub(crate) use self::syntax::{Origin, Plan};
use crate::host::{self, Outcome, Session, Span, Stop, Subject, Work};
use crate::kernel::{Array, Source};
use crate::lab::{Output, ShaderFile};

/// A `cpu_copy` goes through so many bytes at a time, which stay in the CPU's cache.
const CPU_PIECE: u64 = 256 << 10;

/// Where a reference's outputs are kept, for runs that may not have the reference.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Expected {
    Read(PathBuf),
    Save(PathBuf),
}

/// What a worker needs to run one case of a plan.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct PlanJob {
    pub problem: Problem,
    /// The lab's.
    pub folder: PathBuf,
    pub plan: Origin,
    pub reference: Origin,
    pub shaders: IndexMap<String, ShaderFile>,
    pub staff_shaders: IndexMap<String, ShaderFile>,
    /// Places among the shaders.
    pub secret: Vec<usize>,
    pub outputs: IndexMap<String, Output>,
    pub params: Params,
    /// Those that a student cannot tune, and so all that the outputs depend on.
    pub fixed: Params,
    pub expected: Option<Expected>,
}

fn manifest_fault(why: String) -> Stop {
    Stop::Fault(format!("the manifest's `plan` is at fault: {why}"))
}

fn perform(session: &RefCell<Session>, actions: &[Action]) -> Outcome<()> {
    let (session, mut fences, mut piece) = (&mut *session.borrow_mut(), Vec::new(), Vec::new());
    for action in actions {
        match action {
            Action::Submit { list, after } => {
                let after = Vec::from_iter(after.iter().map(|&submit| fences[submit]));
                fences.push(session.submit(*list, &after)?);
            }
            Action::Wait(submit) => session.wait(fences[*submit])?,
            Action::CpuCopy { from, to } => {
                for at in (0..from.size).step_by(CPU_PIECE as usize) {
                    let size = CPU_PIECE.min(from.size - at);
                    let [from, to] =
                        [from, to].map(|span| Span { offset: span.offset + at, size, ..*span });
                    piece.resize(size as usize, 0);
                    session.read(from, &mut piece)?;
                    session.write(to, &piece)?;
                }
            }
        }
    }
    Ok(())
}

impl PlanJob {
    pub fn run(&self, session: &RefCell<Session>) -> Outcome<()> {
        let conditions = session.borrow().conditions;
        let data = buffers::data(self, conditions.seed, conditions.memory_limit)?;
        let expected = self.expected(session, &data)?;
        let (actions, buffers) =
            expand(self, &mut session.borrow_mut(), (&self.plan, &self.shaders), &data, true)?;

        let mut scope = self.problem.scope(&self.params).map_err(|(_, why)| manifest_fault(why))?;
        let mut size = |text: &Option<_>| {
            text.as_ref().map_or(Ok(0), |text| scope.size(text)).map_err(manifest_fault)
        };
        let mut all = || perform(session, &actions);
        let subject = match actions[..] {
            // The device's own clock can time that.
            [Action::Submit { list, .. }] => Subject::List(list),
            _ => Subject::Closure(&mut all),
        };
        let (bytes, flops) = (size(&self.problem.bytes)?, size(&self.problem.flops)?);
        let seconds =
            host::measure(session, Work { subject, reset: None, phase: None, bytes, flops })?;
        for (index, reference) in expected {
            let (made, columns) = (&buffers[index], size(&self.problem.given[index].columns)?);
            session.borrow_mut().expect(
                &made.name,
                self.outputs[&made.name],
                made.all(),
                &reference,
                columns,
            )?;
        }
        let session = &mut *session.borrow_mut();
        // A trial of work that never ran has no time to divide by.
        for (name, derived) in self.problem.metrics.iter().filter(|_| seconds > 0.0) {
            let (value, is_timed) =
                scope.figure(&derived.value, seconds).map_err(manifest_fault)?;
            let source =
                if is_timed { results::Source::Measured } else { results::Source::Counted };
            session.metric(name, Metric::new(value, &derived.unit, source))?;
        }
        if self.problem.reference.is_some()
            && session.case.is_failing()
            && session.info(0)?.stops_long_loops()
        {
            let note = "the reference ran on this driver too, which silently ends a shader's loops after 65,535 turns; --device model:mi50 has no such limit";
            session.case.add_note(note.into());
        }
        Ok(())
    }

    /// For each output: its place among the given buffers, and its bytes.
    fn expected(
        &self,
        session: &RefCell<Session>,
        data: &[Array],
    ) -> Outcome<Vec<(usize, Vec<u8>)>> {
        let (given, conditions) = (&self.problem.given, session.borrow().conditions);
        let (mut expected, mut reference) = (Vec::new(), None);
        for (index, (name, output)) in
            given.iter().enumerate().filter(|(_, (name, _))| self.outputs.contains_key(*name))
        {
            let key = serde_json::to_vec(&(&self.fixed, conditions.seed, name)).unwrap_or_default();
            let kept = format!("{}.bin", &blake3::hash(&key).to_hex()[..24]);
            let bytes = match (
                output.equals.as_ref().and_then(|other| given.get_index_of(other)),
                &output.expected,
                &self.expected,
            ) {
                (Some(other), ..) => Ok(data[other].bytes.clone()),
                (_, Some(file), _) => Source::File(self.folder.join(file))
                    .open(conditions.memory_limit)
                    .map(|array| array.bytes),
                (.., Some(Expected::Read(folder))) if folder.join(&kept).is_file() => {
                    read_bytes(&folder.join(kept), conditions.memory_limit)
                }
                (.., keeping) => {
                    let made =
                        reference.take().map_or_else(|| self.run_reference(session, data), Ok)?;
                    let mut bytes = vec![0; made[index].size as usize];
                    session.borrow_mut().read(reference.insert(made)[index].all(), &mut bytes)?;
                    match keeping {
                        Some(Expected::Save(folder)) => {
                            write_atomically(&folder.join(kept), &bytes).map(|()| bytes)
                        }
                        _ => Ok(bytes),
                    }
                }
            };
            let bytes = bytes.map_err(|error| manifest_fault(error.to_string()))?;
            if bytes.len() as u64 != data[index].size() {
                return Err(manifest_fault(format!(
                    "`{name}` has {} bytes, and what is expected of it {}",
                    data[index].size(),
                    bytes.len()
                )));
            }
            expected.push((index, bytes));
        }
        Ok(expected)
    }

    /// It comes first, on buffers of its own, so that the plan cannot change what is expected of it.
    fn run_reference(
        &self,
        session: &RefCell<Session>,
        data: &[Array],
    ) -> Outcome<Vec<buffers::Made>> {
        let (reference, mut shaders) =
            (self.problem.reference.as_ref(), self.staff_shaders.clone());
        for (used, instead) in reference.iter().flat_map(|reference| &reference.shaders) {
            shaders[used] = self.staff_shaders[instead].clone();
        }
        let (actions, buffers) =
            expand(self, &mut session.borrow_mut(), (&self.reference, &shaders), data, false)?;
        perform(session, &actions)?;
        session.borrow_mut().wait_idle()?;
        Ok(buffers)
    }
}
