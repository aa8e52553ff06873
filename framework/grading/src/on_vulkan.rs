//! What a submission does on a real driver: a second opinion, and its time against the solution's.

use indexmap::IndexMap;
use vklab_lab::{Error, Result};
use vklab_results::{Case, Status};
use vklab_runner::run::Options;
use vklab_runner::trial::{GradingContext, TrialRunner};

use crate::key::{AnswerKey, CaseKind, KeyCase};
use crate::run::{Run, is_correct};
use crate::verdict::{CrossCheck, Disagreement};
use crate::{Quiet, deductions};

/// By case: the submission's time over the solution's.
pub(crate) type Ratios = IndexMap<String, f64>;

/// The inner error says why this machine cannot.
fn run(
    trials: &TrialRunner,
    cases: &[&KeyCase],
    options: &Options,
    is_timed: bool,
) -> Result<std::result::Result<vklab_results::Run, String>> {
    let settings = Vec::from_iter(cases.iter().map(|case| &case.settings));
    let options = Options { seed: cases.first().map_or(0, |case| case.seed), ..options.clone() };
    match trials.on_vulkan(&settings, &options, is_timed) {
        Ok(_) if vklab_system::interrupt::is_interrupted() => Err(Error::Interrupted),
        Ok(run) if !run.complete => Ok(Err(run.notices.last().cloned().unwrap_or_default())),
        Ok(run) => Ok(Ok(run)),
        Err(Error::Interrupted) => Err(Error::Interrupted),
        Err(error) => Ok(Err(error.to_string())),
    }
}

pub(crate) fn cross_check(
    trials: &TrialRunner,
    key: &AnswerKey,
    runs: &[Run],
    options: &Options,
) -> Result<CrossCheck> {
    let skipped = |why: String| Ok(CrossCheck { skipped: Some(why), ..CrossCheck::default() });
    // A hazard can hang a card, and the model has already named it. What the model could not run, Vulkan may.
    if runs.iter().any(|run| !run.is_open() && !run.is_clean()) {
        return skipped("only a kernel with no hazard runs there".into());
    }
    let mut checked = CrossCheck::default();
    for kind in [CaseKind::Public, CaseKind::Hidden] {
        let (places, cases): (Vec<_>, Vec<_>) =
            key.cases.iter().enumerate().filter(|(_, case)| case.kind == kind).unzip();
        if cases.is_empty() {
            continue;
        }
        let result = match run(trials, &cases, options, false)? {
            Ok(result) => result,
            Err(why) => return skipped(why),
        };
        checked.device = result
            .devices
            .first()
            .map(|device| format!("{}, {}", device.info.name, device.info.driver));
        for (place, case) in places.into_iter().zip(&result.cases) {
            let on_model = Vec::from_iter(runs.iter().filter(|run| run.place == place));
            checked.ran += usize::from(case.status != Status::Skip);
            checked.disagreements.extend(
                disagreement(&on_model, case)
                    .map(|how| Disagreement { case: key.cases[place].name.clone(), how }),
            );
        }
    }
    Ok(checked)
}

fn disagreement(on_model: &[&Run], case: &Case) -> Option<String> {
    let why = || deductions::failure(case).lines().next().unwrap_or_default().to_owned();
    let is_open = on_model.is_empty() || on_model.iter().any(|run| run.is_open());
    match (is_correct(case), on_model.iter().all(|run| run.is_correct())) {
        _ if case.status == Status::Skip => {
            Some(format!("it cannot run on this device: {}", why()))
        }
        (true, _) if is_open => Some("the model cannot run it, and it is right on Vulkan".into()),
        (false, _) if is_open => {
            Some(format!("the model cannot run it, and it is wrong on Vulkan: {}", why()))
        }
        (false, true) => Some(format!("right on the model, and wrong on Vulkan: {}", why())),
        (true, false) => Some("wrong on the model, and right on Vulkan".into()),
        _ => None,
    }
}

/// Each case is timed for the solution and then at once for the submission.
pub(crate) fn ratios(
    context: &GradingContext,
    trials: &TrialRunner,
    key: &AnswerKey,
    options: &Options,
) -> Result<std::result::Result<Ratios, String>> {
    let is_timed = |case: &&KeyCase| {
        case.kind != CaseKind::Public
            && context.grading.measured().any(|it| it.applies_to(&case.name))
    };
    let (solution, mut ratios) = (context.solution(None, &Quiet)?, Ratios::new());
    for case in key.cases.iter().filter(is_timed) {
        let mut times = Vec::new();
        for trials in [&solution, trials] {
            let result = match run(trials, &[case], options, true)? {
                Ok(result) if result.devices.iter().any(|it| !it.info.is_gpu()) => {
                    return Ok(Err("there is no GPU to time it on".into()));
                }
                Ok(result) => result,
                Err(why) => return Ok(Err(why)),
            };
            match result.cases[0].metrics.get("time").filter(|_| is_correct(&result.cases[0])) {
                Some(time) => times.push(time.value.max(1e-9)),
                None => {
                    return Ok(Err(format!(
                        "it fails on the GPU: {}",
                        deductions::failure(&result.cases[0])
                    )));
                }
            }
        }
        ratios.insert(case.name.clone(), times[1] / times[0]);
    }
    Ok(Ok(ratios))
}
