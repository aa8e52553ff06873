//! `vklab verify`: proving that a lab is fit to be handed out and graded.

use std::time::Duration;

use serde::Serialize;
use vklab_device::FindingKind;
use vklab_lab::{Error, Lab, QUICK, Result};
use vklab_results::{Run, Status};
use vklab_roster::HandedIn;
use vklab_runner::run::{self, Options, Selection};
use vklab_runner::trial::{GradingContext, Trial};
use vklab_worker::{Progress, Sabotage};

use crate::feedback::{self, Hidden};
use crate::golden::{self, Snapshot};
use crate::grader::Grader;
use crate::key::{AnswerKey, CaseKind};
use crate::run::is_correct;
use crate::score::MOST_WITHOUT_ATTEMPT;
use crate::{Quiet, Verdict, deductions, disk, handout, student};

/// Stands for a secret one.
const OTHER_SEED: u64 = 2;
const DEVICE: &str = "device";

#[derive(Serialize)]
pub struct Verified {
    pub lab: String,
    pub proofs: Vec<Proof>,
    pub snapshots: Vec<Snapshot>,
}

#[derive(Serialize)]
pub struct Proof {
    pub name: &'static str,
    /// `pass`, `fail` or `skip`.
    pub status: Status,
    pub detail: String,
}

impl Proof {
    fn new(name: &'static str, outcome: std::result::Result<String, String>) -> Self {
        let status = if outcome.is_ok() { Status::Pass } else { Status::Fail };
        Self { name, status, detail: outcome.unwrap_or_else(|why| why) }
    }

    fn skipped(name: &'static str, why: impl Into<String>) -> Self {
        Self { name, status: Status::Skip, detail: why.into() }
    }
}

impl Verified {
    pub fn has_failed(&self) -> bool {
        self.proofs.iter().any(|proof| proof.status == Status::Fail)
    }
}

/// `options` say on which Vulkan device the solution runs too.
pub fn verify(lab: &Lab, options: &Options, progress: &dyn Progress) -> Result<Verified> {
    let mut verified =
        Verified { lab: lab.manifest.name.clone(), proofs: Vec::new(), snapshots: Vec::new() };
    match prove(lab, options, progress, &mut verified) {
        Err(Error::Work(why)) => verified.proofs.push(Proof::new("solution", Err(why))),
        other => other?,
    }
    Ok(verified)
}

fn prove(
    lab: &Lab,
    options: &Options,
    progress: &dyn Progress,
    verified: &mut Verified,
) -> Result<()> {
    verified.snapshots = golden::make(lab, golden::Counts::Known, progress)?;
    verified.snapshots.iter().for_each(Snapshot::propose);
    let changes = verified
        .snapshots
        .iter()
        .filter_map(|it| Some(format!("{}\n{}", it.path.display(), it.change.as_ref()?)));
    let proofs = &mut verified.proofs;
    proofs.push(match String::from_iter(changes) {
        changes if !changes.is_empty() => Proof::new(
            "goldens",
            Err(format!("they are missing, or differ from the solution; take the new ones with `vklab bless`\n{changes}")),
        ),
        _ if verified.snapshots.iter().all(|it| it.text.trim().is_empty()) => {
            Proof::skipped("goldens", "they are made on the model, which skips every case")
        }
        _ => Proof::new("goldens", Ok("they hold".into())),
    });
    if lab.grading.is_none() {
        proofs.push(Proof::skipped("grading", "the manifest has none"));
        let selection =
            Selection { sweep: lab.default_sweep(QUICK).map(String::from), ..Selection::default() };
        let brief = Options { budget: Some(Duration::ZERO), ..options.clone() };
        let run = run::lab(lab, &selection, &brief, &Quiet)?;
        let names = Vec::from_iter(
            run.cases.iter().map(|case| vklab_report::case_label(&run, &case.params)),
        );
        proofs.push(
            match options.devices.is_empty() && !run.devices[0].info.capabilities.has_driver {
                true => Proof::skipped(DEVICE, "there is no Vulkan device"),
                false => passes(&run, &names)?,
            },
        );
        return Ok(());
    }

    if lab.student_files().is_empty() && !lab.params.values().any(|param| param.tunable) {
        let why = "a student has nothing to hand in; mark a shader or the plan `student: true`";
        return Err(lab.document.error(&["grading"], why).into());
    }
    let (context, expected) = (GradingContext::new(lab, progress)?, disk::temporary()?);
    let key = AnswerKey::make(&context, Some(OTHER_SEED), expected.path())?;
    let grader = Grader {
        context: &context,
        key: &key,
        expected: expected.path().into(),
        extras: Default::default(),
        hashes: Default::default(),
    };
    let judge = |solution| {
        let handed_in =
            HandedIn { files: student::cut_files(lab, solution)?, ..HandedIn::default() };
        student::judge(&grader, &handed_in)
    };
    proofs.push(Proof::new("solution", solution(&judge(true)?)));
    proofs.push(Proof::new("starter", starter(&judge(false)?)));
    proofs.push(Proof::new("zeros", sabotaged(&context, &key, Sabotage::Zeros)?));
    proofs.push(Proof::new("untouched", sabotaged(&context, &key, Sabotage::Untouched)?));
    let leak = handout::files(lab, handout::Audience::Students, progress)
        .map(|_| "it holds no solution".into());
    proofs.push(Proof::new("hand-out", leak.map_err(|error| error.to_string())));
    proofs.push(on_device(&context, &key, options)?);
    Ok(())
}

fn solution(verdict: &Verdict) -> std::result::Result<String, String> {
    let finding = verdict.cases.iter().flat_map(|run| &run.case.findings).next();
    match finding {
        _ if !verdict.has_full_marks() => {
            Err(feedback::text("it does not get full marks", verdict, Hidden::Shown))
        }
        Some(finding) => Err(format!("it has a finding: {}", vklab_report::finding(finding))),
        None => Ok(format!(
            "{}, with no finding in {} runs",
            feedback::headline(verdict),
            verdict.cases.len()
        )),
    }
}

fn starter(verdict: &Verdict) -> std::result::Result<String, String> {
    let mut findings = verdict.cases.iter().flat_map(|run| deductions::errors(&run.case));
    match findings
        .find(|finding| matches!(finding.kind, FindingKind::CompileError | FindingKind::Interface))
    {
        Some(finding) => Err(format!(
            "it does not compile, or does not fit the lab: {}",
            vklab_report::finding(finding)
        )),
        None if verdict.reason.is_some() => {
            Err(format!("it cannot be judged: {}", verdict.reason.as_deref().unwrap_or_default()))
        }
        None if verdict.has_full_marks() => Err("it already gets full marks".into()),
        None if verdict.score > MOST_WITHOUT_ATTEMPT * verdict.max_score + 0.005 => Ok(format!(
            "it compiles, and gets {}\nwarning: the starter earns more than a tenth, so doing nothing can beat nearly finishing; the starter should miss a criterion with `attempt` (docs/scoring.md)",
            feedback::headline(verdict)
        )),
        None => Ok(format!("it compiles, and gets {}", feedback::headline(verdict))),
    }
}

fn sabotaged(
    context: &GradingContext,
    key: &AnswerKey,
    sabotage: Sabotage,
) -> Result<std::result::Result<String, String>> {
    let what =
        if sabotage == Sabotage::Zeros { "an output of zeros" } else { "an untouched output" };
    let mut trials = context.solution(None, &Quiet)?;
    for case in &key.cases {
        let run = trials
            .on_model(Trial { sabotage: Some(sabotage), ..case.trial(context.counted_wave()) })?;
        if is_correct(&run) {
            return Ok(Err(format!(
                "{what} passes the case `{}`; tighten the tolerance, or change its data",
                case.name
            )));
        }
    }
    Ok(Ok(format!("{what} fails every case")))
}

fn on_device(context: &GradingContext, key: &AnswerKey, options: &Options) -> Result<Proof> {
    let cases = Vec::from_iter(key.cases.iter().filter(|case| case.kind != CaseKind::Reseeded));
    let settings = Vec::from_iter(cases.iter().map(|case| &case.settings));
    let run = match context.solution(None, &Quiet)?.on_vulkan(&settings, options, false) {
        Err(error) if error.is_lack_of_device() && options.devices.is_empty() => {
            return Ok(Proof::skipped(DEVICE, error.to_string()));
        }
        run => run?,
    };
    passes(&run, &Vec::from_iter(cases.iter().map(|case| case.name.clone())))
}

/// `names` are those of the run's cases.
fn passes(run: &Run, names: &[String]) -> Result<Proof> {
    let device = format!("{}, {}", run.devices[0].info.name, run.devices[0].info.driver);
    let with = |status: &[Status]| {
        names.iter().zip(&run.cases).find(|(_, case)| status.contains(&case.status))
    };
    Ok(match (with(&[Status::Fail, Status::Error]), with(&[Status::Skip])) {
        _ if !run.complete => return Err(Error::Interrupted),
        (Some((name, case)), _) => Proof::new(
            DEVICE,
            Err(format!("the solution fails `{name}` on {device}:\n{}", deductions::failure(case))),
        ),
        (_, Some((name, case))) => Proof::skipped(
            DEVICE,
            format!("`{name}` cannot run on {device}: {}", deductions::failure(case)),
        ),
        _ => {
            Proof::new(DEVICE, Ok(format!("the solution passes {} cases on {device}", names.len())))
        }
    })
}
