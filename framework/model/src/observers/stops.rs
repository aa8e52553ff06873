//! The findings of a dispatch that could not run to its end.

use vklab_device::FindingKind;
use vklab_interpreter::{Absence, Stop};
use vklab_ir::{BlockId, LineId};

use super::Context;
use super::report::{Key, Report};

pub(super) fn report(context: Context, stop: Stop, report: &Report) {
    // An undefined value that sent a workgroup the wrong way has its own finding.
    let workgroup = stop.workgroup().map(|first| first..first + context.grid.lanes() as u32);
    if workgroup.is_some_and(|invocations| report.is_any_astray(invocations)) {
        return;
    }
    let line_of = |block: BlockId| context.program.blocks[block].exit_line;
    let step_limit = |line, message| (FindingKind::StepLimit, line, None, message);
    let (kind, line, other, message) = match stop {
        Stop::TooManyWaves { waves, room } => step_limit(
            LineId::NONE,
            format!(
                "this dispatch has {waves} waves, and the model's step budget has room for {room}; use a smaller case, or raise --step-limit"
            ),
        ),
        Stop::CaseLimit { limit } => step_limit(
            LineId::NONE,
            format!(
                "the case has used up its {limit} steps; use a smaller case, or raise --step-limit"
            ),
        ),
        Stop::WorkgroupLimit { limit, long_loop: None, .. } => step_limit(
            LineId::NONE,
            format!("a workgroup takes more than {limit} steps; raise --step-limit"),
        ),
        Stop::WorkgroupLimit { limit, long_loop: Some(header), .. } => step_limit(
            line_of(header),
            format!(
                "a workgroup is still in this loop after {limit} steps. Check that its condition can become false; if it is merely long, raise --step-limit"
            ),
        ),
        Stop::DivergentBarrier { block, arrived, absent, absence, .. } => {
            let (other, fate) = match absence {
                Absence::Returned(at) => (Some(line_of(at)), "has returned"),
                Absence::AtAnotherBarrier(at) => (Some(line_of(at)), "waits at another barrier"),
                Absence::Skipped => (None, "has taken a path or left a loop that skips it"),
            };
            let message = format!(
                "only {arrived} of a workgroup's {} invocations reach this barrier; {} {fate}{}. All must reach the same barrier equally often: guard the work, not the barrier",
                context.grid.invocations(),
                context.invocation(absent),
                other.map(|line| context.on_line(line, line_of(block))).unwrap_or_default(),
            );
            (FindingKind::DivergentBarrier, line_of(block), other, message)
        }
    };
    report.add(Key::Other(kind, line), 0, 1, || context.finding(kind, line, other, message));
}
