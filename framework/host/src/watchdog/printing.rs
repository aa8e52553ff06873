//! Submitting a list in the run that prints on Vulkan. Each workgroup runs once, and each dispatch
//! runs by itself, so that the validation layer's messages are known to be its own.

use vklab_device::{BufferDesc, Command, KernelId, Placement, Queue, Range};
use vklab_shader::LayerPrints;

use super::pace;
use crate::error::Outcome;
use crate::session::Session;
use crate::timed_list::TimedList;

/// Runs a list to its end, and gives its fence.
pub(super) fn submit(session: &mut Session, list: usize) -> Outcome<usize> {
    session.wait_idle()?;
    let recorded = session.lists.get(list)?;
    let device = recorded.device;
    let all = recorded.commands.iter().cloned();
    let (timestamps, work): (Vec<_>, Vec<_>) = all.partition(|it| matches!(it, Command::Timestamp));
    for commands in work.split_inclusive(|command| matches!(command, Command::Dispatch(_))) {
        run(session, device, commands.to_vec())?;
    }
    if timestamps.is_empty() {
        return Ok(session.lists.add_ended_submit(list));
    }
    // The lab still gets as many timestamps as it has asked for.
    let part = session.worker.devices[device].record(Queue::Compute, &timestamps)?;
    session.lists.submit(&mut session.worker.devices, list, &[part], &[])
}

/// Runs commands of which only the last can be a dispatch.
fn run(session: &mut Session, device: usize, mut commands: Vec<Command>) -> Outcome<()> {
    let mut printing = None;
    if let Some(Command::Dispatch(dispatch)) = commands.last_mut() {
        let index = session.debugger.borrow_mut().count_dispatch();
        if session.kernels.with_id(device, dispatch.kernel).layer_prints.is_some() {
            let counter = counter(session, device)?;
            dispatch.buffers.push(counter);
            // The layer is slow, so it gets no line that could not be kept.
            let is_full = session.debugger.borrow().prints.as_ref().is_none_or(|log| log.is_full());
            let start = if is_full || index.is_none() { LayerPrints::CLOSED } else { 0 };
            session.worker.devices[device].write(counter, &start.to_le_bytes())?;
            printing = index.map(|index| (index, dispatch.kernel, start));
        }
    }
    match session.devices().watchdog() {
        Some(limit) => pace::run(session, device, commands, limit)?,
        None => TimedList::run_commands(session, device, commands)?,
    };
    let Some((index, kernel, start)) = printing else { return Ok(()) };
    let mut end = [0; 4];
    let counter = counter(session, device)?;
    session.worker.devices[device].read(counter, &mut end)?;
    take_prints(session, device, kernel, index, u32::from_le_bytes(end).wrapping_sub(start));
    Ok(())
}

fn counter(session: &mut Session, device: usize) -> Outcome<Range> {
    if let Some(known) = session.print_counters[device] {
        return Ok(known);
    }
    let size = size_of::<u32>() as u64;
    let desc =
        BufferDesc { name: "prints".into(), size, placement: Placement::Device, overcommit: false };
    let buffer = session.worker.devices[device].create_buffer(&desc)?.id;
    Ok(*session.print_counters[device].insert(Range { buffer, offset: 0, size }))
}

/// Logs what the layer has carried of the lines that a dispatch has `printed`, and counts the rest.
fn take_prints(session: &mut Session, device: usize, kernel: KernelId, index: usize, printed: u32) {
    let messages = session.worker.take_layer_prints();
    let reader = &session.kernels.with_id(device, kernel).layer_prints;
    let (Some(reader), Some(log)) = (reader, &mut session.debugger.borrow_mut().prints) else {
        return;
    };
    let mut lost = printed;
    let was_full = log.is_full();
    for print in messages.iter().filter_map(|message| reader.read(message)) {
        log.add(index, print.invocation, print.line, || print.format.text(&print.bits));
        lost = lost.saturating_sub(1);
    }
    log.skip(lost.into());
    if lost > 0 && !was_full && session.case.print_notes.is_empty() {
        session.case.print_notes.push(format!(
            "the validation layer has carried only {} of a dispatch's {printed} lines, so some of the first may be missing; --device model:mi50 keeps the first",
            printed - lost
        ));
    }
}
