//! Running a plan, which is the host's side of a lab as data. `docs/plans.md` has the language.
//!
//! A student may write one, so nothing in it is trusted: it is unrolled within fixed limits, and every
//! command passes the host's own checks.

#![forbid(unsafe_code)]

mod buffers;
mod commands;
mod expand;

use std::cell::RefCell;

use vklab_files::{read_bytes, write_atomically};
use vklab_lab::data::{Array, ArraySource};
use vklab_lab::plan::scope::MetricValue;
use vklab_results::{self as results, Metric};
use vklab_worker::{PlanJob, ReferenceOutputs};

use self::expand::{Action, expand};
use crate::session::{self, Outcome, Session, Span, Stop, Subject, Work};

/// A `cpu_copy` goes through so many bytes at a time, which stay in the CPU's cache.
const CPU_PIECE: u64 = 256 << 10;

fn manifest_fault(why: impl std::fmt::Display) -> Stop {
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

pub(crate) fn run(job: &PlanJob, session: &RefCell<Session>) -> Outcome<()> {
    let conditions = session.borrow().conditions;
    let data = buffers::data(job, conditions.seed, conditions.memory_limit)?;
    let expected = expected_outputs(job, session, &data)?;
    let (actions, buffers) =
        expand(job, &mut session.borrow_mut(), (&job.plan, &job.shaders), &data, true)?;

    let mut scope = job.problem.scope(&job.params).map_err(manifest_fault)?;
    let mut size = |text: &Option<_>| {
        text.as_ref().map_or(Ok(0), |text| scope.size(text)).map_err(manifest_fault)
    };
    let mut all = || perform(session, &actions);
    let subject = match actions[..] {
        // The device's own clock can time that.
        [Action::Submit { list, .. }] => Subject::List(list),
        _ => Subject::Closure(&mut all),
    };
    let (bytes, flops) = (size(&job.problem.bytes)?, size(&job.problem.flops)?);
    let seconds =
        session::measure(session, Work { subject, reset: None, phase: None, bytes, flops })?;
    for (index, reference) in expected {
        let (made, columns) = (&buffers[index], size(&job.problem.given[index].columns)?);
        session.borrow_mut().expect(
            &made.name,
            job.outputs[&made.name],
            made.all(),
            &reference,
            columns,
        )?;
    }
    let session = &mut *session.borrow_mut();
    // A trial of work that never ran has no time to divide by.
    for (name, derived) in job.problem.metrics.iter().filter(|_| seconds > 0.0) {
        let MetricValue { value, is_timed } =
            scope.metric(&derived.value, seconds).map_err(manifest_fault)?;
        let source =
            if is_timed { results::MetricSource::Measured } else { results::MetricSource::Counted };
        session.metric(name, Metric::new(value, &derived.unit, source))?;
    }
    if job.problem.reference.is_some()
        && session.case.is_failing()
        && session.info(0)?.stops_long_loops()
    {
        let note = "the reference ran on this driver too, which silently ends a shader's loops after 65,535 turns; --device model:mi50 has no such limit";
        session.case.add_note(note.into());
    }
    Ok(())
}

/// For each output: its place among the given buffers, and its bytes.
fn expected_outputs(
    job: &PlanJob,
    session: &RefCell<Session>,
    data: &[Array],
) -> Outcome<Vec<(usize, Vec<u8>)>> {
    let (given, conditions) = (&job.problem.given, session.borrow().conditions);
    let (mut expected, mut reference) = (Vec::new(), None);
    for (index, (name, output)) in
        given.iter().enumerate().filter(|(_, (name, _))| job.outputs.contains_key(*name))
    {
        let key = serde_json::to_vec(&(&job.fixed, conditions.seed, name)).unwrap_or_default();
        let kept = format!("{}.bin", &blake3::hash(&key).to_hex()[..24]);
        let bytes = match (
            output.equals.as_ref().and_then(|other| given.get_index_of(other)),
            &output.expected,
            &job.expected,
        ) {
            (Some(other), ..) => Ok(data[other].bytes.clone()),
            (_, Some(file), _) => ArraySource::File(job.folder.join(file))
                .open(conditions.memory_limit)
                .map(|array| array.bytes),
            (.., Some(ReferenceOutputs::Read(folder))) if folder.join(&kept).is_file() => {
                read_bytes(&folder.join(kept), conditions.memory_limit)
            }
            (.., keeping) => {
                let made =
                    reference.take().map_or_else(|| run_reference(job, session, data), Ok)?;
                let mut bytes = vec![0; made[index].size as usize];
                session.borrow_mut().read(reference.insert(made)[index].all(), &mut bytes)?;
                match keeping {
                    Some(ReferenceOutputs::Save(folder)) => {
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
    job: &PlanJob,
    session: &RefCell<Session>,
    data: &[Array],
) -> Outcome<Vec<buffers::Made>> {
    let (reference, mut shaders) = (job.problem.reference.as_ref(), job.staff_shaders.clone());
    for (used, instead) in reference.iter().flat_map(|reference| &reference.shaders) {
        shaders[used] = job.staff_shaders[instead].clone();
    }
    let (actions, buffers) =
        expand(job, &mut session.borrow_mut(), (&job.reference, &shaders), data, false)?;
    perform(session, &actions)?;
    session.borrow_mut().wait_idle()?;
    Ok(buffers)
}
