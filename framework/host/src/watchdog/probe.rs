//! Cutting a list into submits, by trial runs of its dispatches.
//!
//! Each dispatch is probed with a growing corner of its grid. That shows how large a part fills the GPU
//! and still ends in time, but it runs workgroups several times, so the buffers must be put back.

use vklab_device::{Command, Dispatch, KernelDesc, KernelId};
use vklab_shader::pin_grid;

use super::grid::{box_at, boxes, volume};
use crate::error::{CaseError, Outcome};
use crate::session::{DispatchKey, Probe, Session};
use crate::timed_list::TimedList;

/// Below this, a probe's time is mostly the cost of starting it.
const SHORTEST_USEFUL_SECONDS: f64 = 0.002;

/// A part has at most so many times the workgroups of the one before.
pub(super) const MOST_GROWTH: f64 = 16.0;

/// A command, and how long it is predicted to take.
struct Predicted {
    command: Command,
    seconds: f64,
}

/// Gathers commands into submits of at most `limit` seconds. Each ends before the next starts.
fn submits(commands: &[Predicted], limit: f64) -> Vec<Vec<Command>> {
    let mut submits = Vec::<Vec<_>>::new();
    let mut spent = 0.0;
    for Predicted { command, seconds } in commands {
        match submits.last_mut() {
            Some(submit) if spent + seconds <= limit || spent == 0.0 => {
                submit.push(command.clone())
            }
            _ => {
                submits.push(vec![command.clone()]);
                spent = 0.0;
            }
        }
        spent += seconds;
    }
    submits
}

/// Gives the submits to run the commands as. Probing changes the buffers that they write.
pub(super) fn split(
    session: &mut Session,
    device: usize,
    commands: Vec<Command>,
    limit: f64,
) -> Outcome<Vec<Vec<Command>>> {
    let mut predicted = Vec::new();
    let mut have_run = 0;
    for command in commands {
        let Command::Dispatch(dispatch) = command else {
            predicted.push(Predicted { command, seconds: 0.0 });
            continue;
        };
        let key = DispatchKey::new(device, &dispatch);
        if !session.predictions.probes.contains_key(&key) {
            // What comes before runs for real, because a kernel may loop for ever on garbage.
            for submit in submits(&predicted[have_run..], limit) {
                TimedList::run_commands(session, device, submit)?;
            }
            have_run = predicted.len();
            let probe = probe(session, device, &dispatch, limit)?;
            session.predictions.probes.insert(key.clone(), probe);
        }
        let Probe { part, seconds, kernel } = session.predictions.probes[&key];
        let cost = |dispatch: &Dispatch| seconds * volume(dispatch.groups) / volume(part);
        let whole = cost(&dispatch);
        check_deadline(session, whole)?;
        let pieces = if whole <= limit {
            vec![dispatch]
        } else {
            boxes(&Dispatch { kernel, ..dispatch }, part)
        };
        for piece in pieces {
            predicted.push(Predicted { seconds: cost(&piece), command: Command::Dispatch(piece) });
        }
    }
    Ok(submits(&predicted, limit))
}

/// Runs ever larger parts of a grid. A part grows only as fast as is safe even if its time grows in
/// proportion. It does not stop sooner than it must, because a part too small to fill the GPU would
/// distort the time.
fn probe(session: &mut Session, device: usize, dispatch: &Dispatch, limit: f64) -> Outcome<Probe> {
    let Some(kernel) = kernel_for_parts(session, device, dispatch)? else {
        return Ok(Probe { part: dispatch.groups, seconds: 0.0, kernel: dispatch.kernel });
    };
    let mut count = 1;
    loop {
        let part = box_at(dispatch.groups, 0, count).size;
        let command = Command::Dispatch(Dispatch { kernel, groups: part, ..dispatch.clone() });
        let mut run = || TimedList::run_commands(session, device, vec![command.clone()]);
        let mut seconds = run()?;
        // A driver may finish compiling in the first run, and a desktop may preempt any. One
        // slow reading must not cut the grid into parts that are far too small.
        let would_stop = seconds * 2.0 > limit && part != dispatch.groups;
        if would_stop || (count == 1 && seconds > limit / 8.0) {
            seconds = seconds.min(run()?);
        }
        if count == 1 && seconds > limit {
            return Err(workgroup_too_slow(session, seconds, limit));
        }
        let whole_fits = seconds >= SHORTEST_USEFUL_SECONDS
            && seconds * volume(dispatch.groups) / volume(part) <= limit;
        if part == dispatch.groups || whole_fits || seconds * 2.0 > limit {
            return Ok(Probe { part, seconds, kernel });
        }
        // The part grows from what really ran, which is less than `count` where that ends within a row.
        count = (volume(part) * (limit / seconds).min(MOST_GROWTH).floor()) as u64;
    }
}

/// Gives the dispatch's kernel in a form whose `gl_NumWorkGroups` stays right in a part of the grid.
pub(super) fn kernel_for_parts(
    session: &mut Session,
    device: usize,
    dispatch: &Dispatch,
) -> Outcome<Option<KernelId>> {
    let shape = DispatchKey::new(device, dispatch).shape;
    if let Some(&known) = session.predictions.kernels_for_parts.get(&shape) {
        return Ok(Some(known));
    }
    let desc = &session.kernels.with_id(device, dispatch.kernel).interface.desc;
    let kernel = match pin_grid(&desc.spirv, dispatch.groups) {
        Ok(None) => dispatch.kernel,
        Ok(Some(spirv)) => {
            let desc = KernelDesc { spirv, ..desc.clone() };
            session.worker.devices[device].create_kernel(&desc)?.id
        }
        Err(_) => {
            session
                .case
                .add_note("this shader's dispatch cannot be probed, so it runs whole".into());
            return Ok(None);
        }
    };
    session.predictions.kernels_for_parts.insert(shape, kernel);
    Ok(Some(kernel))
}

/// Skips the case if a dispatch is predicted to outlast it.
pub(super) fn check_deadline(session: &mut Session, seconds: f64) -> Outcome<()> {
    if seconds > session.settings.timeout.as_secs_f64() {
        session.case.too_slow = true;
        return Err(CaseError::Skip(format!(
            "a probe predicts {seconds:.0} s for one run, which is past the case's deadline (--timeout)"
        )));
    }
    Ok(())
}

pub(super) fn workgroup_too_slow(session: &mut Session, seconds: f64, limit: f64) -> CaseError {
    session.case.too_slow = true;
    CaseError::Skip(format!(
        "one workgroup takes {:.1} ms, so no submit can stay within {} ms of a GPU's watchdog; --watchdog 0 runs it anyway",
        seconds * 1e3,
        limit * 1e3
    ))
}
