//! Keeping each submit well under a GPU's watchdog, some of which fire at 500 ms.
//!
//! Each dispatch is probed with a growing part of its grid. A list that would take too long is cut
//! into several submits, within a dispatch if need be: workgroups have no order, so the result is
//! the same.

use std::collections::HashMap;
use std::time::Duration;

use vklab_device::{Command, Dispatch, KernelDesc, KernelId, Queue};
use vklab_shader::pin_grid;

use super::timed_list::TimedList;
use crate::error::{CaseError, Outcome};
use crate::session::Session;

const GPU_LIMIT: Duration = Duration::from_millis(250);
/// Below this, a probe's time is mostly the cost of starting it.
const SHORTEST_USEFUL_SECONDS: f64 = 0.002;

/// The largest part of a grid that was run, and how long it took.
#[derive(Clone, Copy)]
struct Probe {
    part: [u32; 3],
    seconds: f64,
    /// This form of the kernel can run a part of the grid.
    kernel: KernelId,
}

/// A command, and how long it is predicted to take.
struct Predicted {
    command: Command,
    seconds: f64,
}

fn volume(groups: [u32; 3]) -> f64 {
    groups.iter().map(|&count| f64::from(count)).product()
}

/// Gives the box at the grid's origin with at most `count` workgroups.
fn corner(groups: [u32; 3], mut count: u64) -> [u32; 3] {
    groups.map(|edge| {
        let taken = count.clamp(1, edge.into());
        count /= taken;
        taken as u32
    })
}

/// Cuts a dispatch into boxes of at most `part`.
fn boxes(dispatch: &Dispatch, part: [u32; 3]) -> Vec<Dispatch> {
    let starts = |axis: usize| (0..dispatch.groups[axis]).step_by(part[axis] as usize);
    let bases =
        starts(2).flat_map(|z| starts(1).flat_map(move |y| starts(0).map(move |x| [x, y, z])));
    let cut = |base: [u32; 3]| {
        let groups = [0, 1, 2].map(|axis| part[axis].min(dispatch.groups[axis] - base[axis]));
        Dispatch { base, groups, ..dispatch.clone() }
    };
    bases.map(cut).collect()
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

/// Gives the most seconds that a submit should take. A software device has no watchdog.
pub(super) fn limit(session: &Session) -> Option<f64> {
    let usual = (!session.devices().are_software()).then_some(GPU_LIMIT);
    let limit = session.settings.timing.watchdog.or(usual)?;
    (!limit.is_zero()).then_some(limit.as_secs_f64())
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
    let mut probes = HashMap::new();
    for command in commands {
        let Command::Dispatch(dispatch) = command else {
            predicted.push(Predicted { command, seconds: 0.0 });
            continue;
        };
        let key = format!("{dispatch:?}");
        if !probes.contains_key(&key) {
            // What comes before runs for real, because a kernel may loop for ever on garbage.
            for submit in submits(&predicted[have_run..], limit) {
                TimedList::record(session, device, Queue::Compute, submit)?.run(session)?;
            }
            have_run = predicted.len();
            probes.insert(key.clone(), probe(session, device, &dispatch, limit)?);
        }
        let Probe { part, seconds, kernel } = probes[&key];
        let cost = |dispatch: &Dispatch| seconds * volume(dispatch.groups) / volume(part);
        let whole = cost(&dispatch);
        if whole > session.settings.timeout.as_secs_f64() {
            return Err(CaseError::Skip(format!(
                "a probe predicts {whole:.0} s for one run, which is past the case's deadline (--timeout)"
            )));
        }
        let pieces = if whole <= limit {
            vec![dispatch]
        } else {
            boxes(&Dispatch { kernel, ..dispatch }, part)
        };
        for piece in pieces {
            predicted.push(Predicted { seconds: cost(&piece), command: Command::Dispatch(piece) });
        }
    }
    let submits = submits(&predicted, limit);
    if submits.len() > 1 {
        session.case.add_note(format!(
            "split into {} submits of at most about {} ms, to spare the GPU's watchdog; the time is their sum",
            submits.len(),
            limit * 1e3
        ));
    }
    Ok(submits)
}

/// Runs ever larger parts of a grid. A part grows only as fast as is safe even if its time grows in
/// proportion. It does not stop sooner than it must, because a part too small to fill the GPU would
/// distort the time.
fn probe(session: &mut Session, device: usize, dispatch: &Dispatch, limit: f64) -> Outcome<Probe> {
    let Some(kernel) = kernel_for_parts(session, device, dispatch)? else {
        session.case.add_note("this shader's dispatch cannot be probed, so it runs whole".into());
        return Ok(Probe { part: dispatch.groups, seconds: 0.0, kernel: dispatch.kernel });
    };
    let mut count = 1;
    loop {
        let part = corner(dispatch.groups, count);
        let command = Command::Dispatch(Dispatch { kernel, groups: part, ..dispatch.clone() });
        let timed = TimedList::record(session, device, Queue::Compute, vec![command])?;
        let mut seconds = timed.run(session)?;
        // A driver may finish compiling in the first run, and a desktop may preempt any. One
        // slow reading must not cut the grid into parts that are far too small.
        let would_stop = seconds * 2.0 > limit && part != dispatch.groups;
        if would_stop || (count == 1 && seconds > limit / 8.0) {
            seconds = seconds.min(timed.run(session)?);
        }
        if count == 1 && seconds > limit {
            return Err(CaseError::Skip(format!(
                "one workgroup takes {:.1} ms, so no submit can stay within {} ms of a GPU's watchdog; --watchdog 0 runs it anyway",
                seconds * 1e3,
                limit * 1e3
            )));
        }
        let whole_fits = seconds >= SHORTEST_USEFUL_SECONDS
            && seconds * volume(dispatch.groups) / volume(part) <= limit;
        if part == dispatch.groups || whole_fits || seconds * 2.0 > limit {
            return Ok(Probe { part, seconds, kernel });
        }
        // The part grows from what really ran, which is less than `count` where that ends within a row.
        count = (volume(part) * (limit / seconds).min(16.0).floor()) as u64;
    }
}

/// Gives the dispatch's kernel in a form whose `gl_NumWorkGroups` stays right in a part of the grid.
fn kernel_for_parts(
    session: &mut Session,
    device: usize,
    dispatch: &Dispatch,
) -> Outcome<Option<KernelId>> {
    let desc = &session.kernels.with_id(device, dispatch.kernel).interface.desc;
    Ok(match pin_grid(&desc.spirv, dispatch.groups) {
        Ok(None) => Some(dispatch.kernel),
        Ok(Some(spirv)) => {
            let desc = KernelDesc { spirv, ..desc.clone() };
            Some(session.worker.devices[device].create_kernel(&desc)?.id)
        }
        Err(_) => None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_boxes_cover_each_workgroup_once() {
        let groups = [5, 3, 4];
        let dispatch =
            Dispatch { kernel: KernelId(0), base: [0; 3], groups, buffers: vec![], push: vec![] };
        for count in [1, 2, 5, 12, 15, 40, 60, 1000] {
            let mut covered = [0; 60];
            for Dispatch { base, groups, .. } in boxes(&dispatch, corner(groups, count)) {
                assert!(volume(groups) <= count as f64);
                for i in 0..volume(groups) as u32 {
                    let [x, y, z] =
                        [i % groups[0], i / groups[0] % groups[1], i / groups[0] / groups[1]];
                    covered[(base[0] + x + 5 * (base[1] + y) + 15 * (base[2] + z)) as usize] += 1;
                }
            }
            assert_eq!(covered, [1; 60], "parts of {count}");
        }
    }
}
