//! Keeping each submit well under a GPU's watchdog, some of which fire at 500 ms.
//!
//! A list that would take too long is cut into several submits, within a dispatch if need be:
//! workgroups have no order, so the result is the same. A list's first submit goes through `pace`, which
//! costs little. Its small parts would distort a time, so work that is timed is cut by `probe`.

#![forbid(unsafe_code)]

mod grid;
mod pace;
mod printing;
mod probe;

use vklab_device::{Command, ListId, Queue};

use crate::error::Outcome;
use crate::session::{DispatchKey, Session};

/// Submits a list to run once the fences in `after` have signalled, and gives its own fence.
pub(crate) fn submit(session: &mut Session, list: usize, after: &[usize]) -> Outcome<usize> {
    session.begin_use_of(list)?;
    let needs_guard = session.lists.get(list)?.has_dispatch();
    if needs_guard && session.worker.carries_prints() {
        return printing::submit(session, list);
    }
    if let Some(limit) = session.devices().watchdog().filter(|_| needs_guard)
        && !session.predictions.parts.contains_key(&list)
    {
        session.lists.check_fences(after)?;
        let Some(parts) = cut_or_run(session, list, limit)? else {
            return Ok(session.lists.add_ended_submit(list));
        };
        session.predictions.parts.insert(list, parts);
    }
    let parts = session.predictions.parts.get(&list).map_or(&[][..], Vec::as_slice);
    session.lists.submit(&mut session.worker.devices, list, parts, after)
}

/// Gives the submits that a measured list is timed as. That changes the buffers that it writes.
pub(crate) fn split_measured(
    session: &mut Session,
    device: usize,
    commands: Vec<Command>,
    limit: f64,
) -> Outcome<Vec<Vec<Command>>> {
    let submits = probe::split(session, device, commands, limit)?;
    if submits.len() > 1 {
        session.case.add_note(format!(
            "split into {} submits of at most about {} ms, to spare the GPU's watchdog; the time is their sum",
            submits.len(),
            limit * 1e3
        ));
    }
    Ok(submits)
}

/// Gives the parts to submit a list as, of which a short list has none. Gives `None` if it has run the
/// list instead, to learn its time.
fn cut_or_run(session: &mut Session, list: usize, limit: f64) -> Outcome<Option<Vec<ListId>>> {
    let recorded = session.lists.get(list)?;
    let device = recorded.device;
    let known: Option<f64> = keys(device, &recorded.commands)
        .map(|key| session.predictions.seconds(&key, session.is_sampling))
        .sum();
    if known.is_some_and(|seconds| seconds <= limit) {
        return Ok(Some(Vec::new()));
    }
    let has_timestamps = recorded.has_timestamps();
    let commands = recorded.commands.clone();
    if known.is_some() || has_timestamps {
        return cut(session, list, commands, limit).map(Some);
    }
    session.wait_idle()?;
    if pace::run(session, device, commands.clone(), limit)? > limit {
        note_split(session, limit);
    }
    let seconds =
        keys(device, &commands).filter_map(|key| session.predictions.seconds(&key, false));
    session.predictions.has_list_to_probe |= seconds.sum::<f64>() > limit;
    Ok(None)
}

/// Probes a list's dispatches, and records its parts.
fn cut(
    session: &mut Session,
    list: usize,
    commands: Vec<Command>,
    limit: f64,
) -> Outcome<Vec<ListId>> {
    let recorded = session.lists.get(list)?;
    let device = recorded.device;
    let has_timestamps = recorded.has_timestamps();
    let is_probed =
        keys(device, &commands).all(|key| session.predictions.probes.contains_key(&key));
    let split = |session: &mut Session| probe::split(session, device, commands, limit);
    let submits =
        if is_probed { split(session)? } else { session.keeping_buffers_of(list, split)? };
    if submits.len() == 1 {
        return Ok(Vec::new());
    }
    note_split(session, limit);
    let record = |mut commands: Vec<Command>| {
        if has_timestamps {
            commands.insert(0, Command::Timestamp);
            commands.push(Command::Timestamp);
        }
        Ok(session.worker.devices[device].record(Queue::Compute, &commands)?)
    };
    submits.into_iter().map(record).collect()
}

fn keys(device: usize, commands: &[Command]) -> impl Iterator<Item = DispatchKey> {
    commands.iter().filter_map(move |command| match command {
        Command::Dispatch(dispatch) => Some(DispatchKey::new(device, dispatch)),
        _ => None,
    })
}

fn note_split(session: &mut Session, limit: f64) {
    session.case.add_note(format!(
        "long work ran in submits of at most about {} ms, to spare the GPU's watchdog",
        limit * 1e3
    ));
}
