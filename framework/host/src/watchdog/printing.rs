//! Submitting a list in the run that prints on Vulkan. Each workgroup runs once, and each dispatch
//! runs by itself, so that the validation layer's messages are known to be its own.

use vklab_device::{Command, Dispatch, Queue};

use super::pace;
use crate::error::{CaseError, Outcome};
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
        match session.devices().watchdog() {
            Some(limit) => pace::run(session, device, commands.to_vec(), limit)?,
            None => TimedList::run_commands(session, device, commands.to_vec())?,
        };
        if let Some(Command::Dispatch(dispatch)) = commands.last() {
            take_prints(session, device, dispatch)?;
        }
    }
    if timestamps.is_empty() {
        return Ok(session.lists.add_ended_submit(list));
    }
    // The lab still gets as many timestamps as it has asked for.
    let part = session.worker.devices[device].record(Queue::Compute, &timestamps)?;
    session.lists.submit(&mut session.worker.devices, list, &[part], &[])
}

/// Ends the case once no later line can be kept, since the layer is slow.
fn take_prints(session: &mut Session, device: usize, dispatch: &Dispatch) -> Outcome<()> {
    session.wait_idle()?;
    let output = session.worker.take_layer_output();
    let debugger = &mut *session.debugger.borrow_mut();
    let (Some(index), Some(log)) = (debugger.count_dispatch(), &mut debugger.prints) else {
        return Ok(());
    };
    if let Some(reader) = &session.kernels.with_id(device, dispatch.kernel).layer_prints {
        for print in output.messages.iter().filter_map(|message| reader.read(message)) {
            log.add(index, print.invocation, print.line, || print.format.text(&print.bits));
        }
    }
    let note = match output.has_overflowed {
        true => {
            "the validation layer's buffer was full, so more lines are cut than are counted, and some may be missing among these; --device model:mi50 has neither limit"
        }
        false if log.is_full() => "the lines of later dispatches are cut too, and not counted",
        false => return Ok(()),
    };
    session.case.print_notes.push(note.into());
    Err(CaseError::Findings(Vec::new()))
}
