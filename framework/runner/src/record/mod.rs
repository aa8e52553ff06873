//! Recording one workgroup of a case.
//!
//! The model is deterministic, so the case simply runs again: once to see which workgroup matters,
//! once to record that, and for a long one a third time, to keep the steps that matter.

mod choice;
mod places;
mod wrong;

use vklab_debugger::Request;
use vklab_lab::{Error, Result};
use vklab_recording::Recording;
use vklab_recording::survey::{Answer, Question, Recorded, Survey, Target};
use vklab_results::{Case, Run};
use vklab_worker::{KernelJob, Progress};

use self::choice::Choice;
pub use self::choice::Wanted;
use self::places::Faults;
use crate::run::{self, Options};

/// A recording that is cut keeps the steps around so many places, and around its end.
const MOST_PLACES: usize = 6;
/// A moment that is no farther than this from the end shows the end too.
const NEAR_THE_END: u64 = 8;

/// Records a workgroup of a case that has been [surveyed](Question::Survey), and takes the survey
/// out of the case. `run` runs the case again. A case that has dispatched nothing gives `None`.
pub fn record(
    case: &mut Case,
    wanted: Wanted,
    mut run: impl FnMut(Request) -> Result<Case>,
) -> Result<Option<Recording>> {
    // Only a run of its own has a shader's prints, and their arguments shift its moments.
    let prints = case.has_prints && case.recorded.is_some();
    let mut run = |question| run(Request { record: Some(question), prints, ..Request::default() });
    if prints {
        case.recorded = run(Question::Survey)?.recorded;
    }
    let survey = match case.recorded.take() {
        Some(Answer::Survey(survey)) if !survey.dispatches.is_empty() => survey,
        _ => return Ok(None),
    };
    let faults = Faults::of(case, &survey);
    let Choice { dispatch, workgroup, reason } = Choice::make(&survey, &faults, wanted)?;
    let spots = faults.spots_in(dispatch);
    let timed = spots.iter().filter(|spot| spot.workgroup == workgroup && spot.until < u64::MAX);
    let moments = timed.map(|spot| spot.until).take(MOST_PLACES).collect();
    let mut target = Target { dispatch, workgroup, spots, moments };
    let mut recorded = run_target(&target, &mut run)?;
    if let Some(moments) = better_moments(&recorded, &target) {
        target.moments = moments;
        recorded = run_target(&target, &mut run)?;
    }
    Ok(Some(complete(recorded, &survey, &faults, reason)))
}

fn run_target(target: &Target, run: &mut impl FnMut(Question) -> Result<Case>) -> Result<Recorded> {
    let case = run(Question::Record(target.clone()))?;
    match (case.recorded, case.reason) {
        (Some(Answer::Recorded(recorded)), _) => Ok(*recorded),
        (_, Some(reason)) => Err(Error::Work(format!("the recording broke off: {reason}"))),
        _ => Err(Error::Work(
            "the case does not dispatch the same in each run, so it cannot be recorded".into(),
        )),
    }
}

/// Gives the moments for another run, if this one has left out a step that matters.
fn better_moments(recorded: &Recorded, target: &Target) -> Option<Vec<u64>> {
    recorded.recording.cut.as_ref()?;
    let hits = || recorded.hits.iter().flatten().take(MOST_PLACES);
    let has_end = target.moments.iter().any(|moment| moment.abs_diff(recorded.end) <= NEAR_THE_END);
    let has_all = has_end && hits().all(|hit| hit.step.is_some());
    (!has_all).then(|| hits().map(|hit| hit.moment).chain([recorded.end]).collect())
}

fn complete(recorded: Recorded, survey: &Survey, faults: &Faults, reason: String) -> Recording {
    let Recorded { mut recording, hits, .. } = recorded;
    recording.launch.dispatches = survey.dispatches.len();
    recording.subject.reason = reason;
    if recording.steps.is_empty() {
        recording.subject.reason +=
            " The model stopped the dispatch before this workgroup began, so it has no steps.";
    }
    faults.add_to(&mut recording, &hits);
    recording
}

/// Runs one shader as [`run::kernel`] does, and records one of its workgroups.
pub fn kernel(
    job: &KernelJob,
    once: bool,
    options: &Options,
    wanted: Wanted,
    progress: &dyn Progress,
) -> Result<(Run, Option<Recording>)> {
    let debug = Request { record: Some(Question::Survey), ..options.debug.clone() };
    let options = &run::debugging::on_model(&Options { debug, ..options.clone() }, None)?;
    let [device] = &options.devices[..] else {
        return Err(Error::Usage("--debug records one device; give one --device".into()));
    };
    wanted.check_workgroup(job.groups)?;
    crate::kernel::check(job, options.devices.len(), &options.debug)?;
    // A saved file may replace an input, so saving waits for the last run.
    let unsaved = job.without_saves();
    let mut surveyed = run::kernel(&unsaved, once, options, progress)?;
    let again = |debug| {
        let options = options.showing_only(debug);
        run::kernel(&unsaved, true, &options, progress)?.cases.pop().ok_or(Error::Interrupted)
    };
    let case = surveyed.cases.first_mut().ok_or(Error::Interrupted)?;
    let mut recording = record(case, wanted, again)?;
    if let Some(Recording { subject, .. }) = &mut recording {
        subject.title = surveyed.title.clone();
        subject.device = device.clone();
    }
    if job.saves.is_empty() {
        return Ok((surveyed, recording));
    }
    let mut saved = run::kernel(job, once, options, progress)?;
    saved.cases.iter_mut().for_each(|case| case.recorded = None);
    Ok((saved, recording))
}
