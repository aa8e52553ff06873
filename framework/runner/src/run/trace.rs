//! A case's trace. It comes from a run of its own, in which the shaders are as they were written and
//! unwritten memory is undefined. Either could change the case's counts or findings.

use vklab_debugger::Request;
use vklab_lab::Result;
use vklab_results::{Case, Status};
use vklab_worker::{CaseRequest, Worker};

/// Adds the steps of one invocation to a case that has run as `request` says.
pub(super) fn add(
    worker: &mut Worker,
    request: &CaseRequest,
    invocation: [u32; 3],
    case: &mut Case,
) -> Result<()> {
    if matches!(case.status, Status::Skip | Status::Error) {
        return Ok(());
    }
    let mut request = request.without_saves();
    request.settings.debug =
        Request { trace: Some(invocation), prints: case.has_prints, ..Request::default() };
    request.settings.compiles = false;
    let Case { trace, traced, not_shown, reason, .. } = worker.run(request)?;
    case.trace = trace;
    case.traced = traced;
    case.not_shown.extend(not_shown);
    case.notes.extend(reason.map(|why| format!("the run that traces has ended early: {why}")));
    Ok(())
}
