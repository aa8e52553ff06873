//! What the host does in one run of a plan.

use crate::error::Outcome;
use crate::session::{Session, Span};
use crate::watchdog;

/// A `cpu_copy` goes through so many bytes at a time, which stay in the CPU's cache.
const CPU_PIECE: u64 = 256 << 10;

/// One step of an unrolled plan. `after` and `Wait` name earlier submits, which are numbered from 0.
pub(super) enum Action {
    Submit { list: usize, after: Vec<usize> },
    Wait(usize),
    CpuCopy { from: Span, to: Span },
}

pub(super) fn perform(session: &mut Session, actions: &[Action]) -> Outcome<()> {
    let mut fences = Vec::new();
    let mut piece = Vec::new();
    for action in actions {
        match action {
            Action::Submit { list, after } => {
                let after = Vec::from_iter(after.iter().map(|&submit| fences[submit]));
                fences.push(watchdog::submit(session, *list, &after)?);
            }
            Action::Wait(submit) => session.wait(fences[*submit])?,
            Action::CpuCopy { from, to } => {
                for start in (0..from.size).step_by(CPU_PIECE as usize) {
                    let size = CPU_PIECE.min(from.size - start);
                    let part = |span: &Span| Span { offset: span.offset + start, size, ..*span };
                    piece.resize(size as usize, 0);
                    session.read(part(from), &mut piece)?;
                    session.write(part(to), &piece)?;
                }
                session.follow_cpu_copy(*from, *to);
            }
        }
    }
    Ok(())
}
