//! Running a submission on a key's cases, or finding that it has been run.

use std::collections::BTreeMap;
use std::iter;
use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use vklab_device::{Finding, Leniency};
use vklab_lab::{Error, Result};
use vklab_results::{Case, Status};
use vklab_runner::run::{Options, order};
use vklab_runner::trial::{GradingContext, Trial, TrialRunner};

use crate::hashes::Hashes;
use crate::key::{AnswerKey, CaseKind};
use crate::on_vulkan::{self, Ratios};
use crate::run::{Run, is_clean, is_correct};
use crate::verdict::CrossCheck;
use crate::{Quiet, deductions, disk};

/// A crash or a time-out can cost a minute, so after this many cases with one the rest are not run.
const MOST_BROKEN_CASES: usize = 3;

#[derive(Default)]
pub struct Evidence {
    /// Why the submission cannot run at all, which is its own fault.
    pub refusal: Option<String>,
    /// The refusal is of the submission's parameters in a hidden case.
    pub is_refusal_hidden: bool,
    /// Why it could not be run here, which is not.
    pub breakdown: Option<String>,
    pub runs: Vec<Run>,
    pub cross_check: Option<CrossCheck>,
    /// Where it was timed against the solution, or why that could not be done.
    pub ratios: Option<std::result::Result<Ratios, String>>,
}

/// What is kept of one submission, by a hash of all that each part depends on.
#[derive(Default, Serialize, Deserialize)]
struct RunCache {
    runs: BTreeMap<String, Case>,
    cross_checks: BTreeMap<String, CrossCheck>,
    ratios: BTreeMap<String, Ratios>,
}

/// What Vulkan is asked for, besides the model.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct VulkanChecks {
    pub cross_check: bool,
    pub measures: bool,
    pub devices: Vec<String>,
}

pub struct Grader<'a> {
    pub context: &'a GradingContext<'a>,
    pub key: &'a AnswerKey,
    /// The outputs of a plan's reference.
    pub expected: PathBuf,
    pub extras: VulkanChecks,
    /// Only for runs that are kept.
    pub hashes: Hashes,
}

impl Grader<'_> {
    /// Gives each run to make, as its case's index in the key and its wave size. A public case on other
    /// data needs no second wave size.
    fn wanted(&self) -> impl Iterator<Item = (usize, u32)> {
        self.key.cases.iter().enumerate().flat_map(|(place, case)| {
            let other = (case.kind != CaseKind::Reseeded).then(|| self.context.other_wave());
            iter::once(self.context.counted_wave()).chain(other).map(move |wave| (place, wave))
        })
    }

    fn trial(&self, place: usize, wave: u32) -> Trial<'_> {
        Trial {
            is_reversed: wave != self.context.counted_wave(),
            ..self.key.cases[place].trial(wave)
        }
    }

    fn name(&self, trial: Trial) -> String {
        let Hashes { lab, plugin, profile, model, .. } = &self.hashes;
        disk::hash_of(&(
            lab,
            plugin,
            profile,
            model,
            trial.settings,
            trial.seed,
            trial.wave,
            trial.is_reversed,
            trial.leniency,
            self.context.grading.step_limit,
        ))
    }

    fn name_on_vulkan(&self) -> String {
        disk::hash_of(&(&self.hashes, self.key, &self.extras.devices))
    }

    /// With `kept`, runs are taken from that file and added to it. The number is of those that were not there.
    pub fn examine(&self, folder: &Path, kept: Option<&Path>) -> Result<(Evidence, usize)> {
        let mut known: RunCache =
            kept.and_then(|path| disk::read_json(path).ok()).unwrap_or_default();
        let mut evidence = Evidence::default();
        let trials = self.context.submission(folder, &self.expected, &Quiet).and_then(|trials| {
            for case in &self.context.grading.cases {
                let checked = trials.check_params(&case.settings);
                checked.inspect_err(|_| evidence.is_refusal_hidden = case.is_hidden)?;
            }
            Ok(trials)
        });
        let ran = match trials {
            Ok(mut trials) => {
                // Runs are kept for a class, whose submissions already have a core each.
                if kept.is_none() {
                    trials.run_ahead(self.wanted().map(|(place, wave)| self.trial(place, wave)));
                }
                self.run(&mut trials, &mut known, &mut evidence, kept.is_some())
            }
            Err(Error::Usage(why)) => {
                evidence.refusal = Some(why.replace(&format!("{}/", folder.display()), ""));
                Ok(0)
            }
            Err(other) => Err(other),
        };
        let fresh = match ran {
            Ok(fresh) => fresh,
            Err(Error::Interrupted) => return Err(Error::Interrupted),
            Err(error) => {
                evidence = Evidence { breakdown: Some(error.to_string()), ..Evidence::default() };
                1
            }
        };
        if let Some(path) = kept.filter(|path| fresh > 0 || !path.exists()) {
            disk::write(path, serde_json::to_vec(&known).unwrap_or_default())?;
        }
        Ok((evidence, fresh))
    }

    fn run(
        &self,
        trials: &mut TrialRunner,
        known: &mut RunCache,
        evidence: &mut Evidence,
        reuses: bool,
    ) -> Result<usize> {
        let (mut fresh, mut old) = (0, std::mem::take(&mut known.runs));
        let mut run = |trial: Trial| -> Result<Case> {
            let name = self.name(trial);
            let case = match old.remove(&name).or(known.runs.get(&name).cloned()).filter(|_| reuses)
            {
                Some(case) => case,
                None => {
                    fresh += 1;
                    let case = trials.on_model(trial)?;
                    let is_counted = trial.wave == self.context.counted_wave();
                    Case { lines: if is_counted { case.lines } else { Vec::new() }, ..case }
                }
            };
            // A crash or a time-out may be the machine's doing, so it is tried again the next time.
            known.runs.extend((case.status != Status::Error).then(|| (name, case.clone())));
            Ok(case)
        };
        let mut broken = IndexMap::<&String, Case>::new();
        for (place, wave) in self.wanted() {
            let name = &self.key.cases[place].name;
            let case = match broken.get(name) {
                Some(earlier) => earlier.clone(),
                None if broken.len() == MOST_BROKEN_CASES => Case {
                    reason: Some("it was not tried, since too many others broke down".into()),
                    ..Case::default()
                },
                None => run(self.trial(place, wave))?,
            };
            if case.status == Status::Error && broken.len() < MOST_BROKEN_CASES {
                broken.insert(name, case.clone());
            }
            evidence.runs.push(Run { place, wave, case, mended: None });
        }
        self.blame_order(&mut evidence.runs, &mut run)?;
        if self.context.grading.credit.wrong > 0.0 || self.context.grading.attempt().is_some() {
            for it in evidence.runs.iter_mut().filter(|it| !it.is_open() && it.could_be_mended()) {
                it.mended = Some(self.mend(it, &mut run)?);
            }
        }

        let (name, options) = (
            self.name_on_vulkan(),
            Options { devices: self.extras.devices.clone(), ..Options::default() },
        );
        if self.extras.cross_check {
            let checked = match known.cross_checks.get(&name) {
                Some(checked) => checked.clone(),
                None => on_vulkan::cross_check(trials, self.key, &evidence.runs, &options)?,
            };
            if checked.device.is_some()
                && known.cross_checks.insert(name.clone(), checked.clone()).is_none()
            {
                fresh += 1;
            }
            evidence.cross_check = Some(checked);
        }
        if self.extras.measures
            && evidence.runs.iter().all(|run| run.is_correct() && run.is_clean())
        {
            let ratios = match known.ratios.get(&name) {
                Some(ratios) => Ok(ratios.clone()),
                None => on_vulkan::ratios(self.context, trials, self.key, &options)?,
            };
            if ratios
                .as_ref()
                .is_ok_and(|ratios| known.ratios.insert(name, ratios.clone()).is_none())
            {
                fresh += 1;
            }
            evidence.ratios = Some(ratios);
        }
        Ok(fresh)
    }

    fn mend(&self, faulty: &Run, mut run: impl FnMut(Trial) -> Result<Case>) -> Result<Case> {
        let trial = self.trial(faulty.place, faulty.wave);
        let once = run(Trial { leniency: Some(Leniency::ZeroOnce), ..trial })?;
        if is_correct(&once)
            || !deductions::errors(&faulty.case).any(Finding::is_of_undefined_value)
        {
            return Ok(once);
        }
        let each_turn = run(Trial { leniency: Some(Leniency::ZeroEachTurn), ..trial })?;
        Ok(if is_correct(&each_turn) { each_turn } else { once })
    }

    /// A case's two runs differ in their wave size and in their order. Where their verdicts differ,
    /// a third run with the second's size and the first's order tells which is the cause.
    fn blame_order(
        &self,
        runs: &mut [Run],
        mut run: impl FnMut(Trial) -> Result<Case>,
    ) -> Result<()> {
        let verdict = |case: &Case| (is_correct(case), is_clean(case));
        for pair in runs.chunk_by_mut(|a, b| a.place == b.place) {
            let [first, second] = pair else { continue };
            if first.is_open() || second.is_open() || verdict(&first.case) == verdict(&second.case)
            {
                continue;
            }
            let third = run(Trial { is_reversed: false, ..self.trial(second.place, second.wave) })?;
            if verdict(&third) == verdict(&first.case) {
                let is_reversed = verdict(&second.case) < verdict(&first.case);
                let failing = if is_reversed { &mut second.case } else { &mut first.case };
                failing.add_findings([order::finding(failing, is_reversed)]);
            }
        }
        Ok(())
    }

    /// Whether the file has all that is asked for.
    pub fn is_complete(&self, kept: &Path) -> bool {
        let Ok(known) = disk::read_json::<RunCache>(kept) else { return false };
        let name = self.name_on_vulkan();
        let is_never_timed = known.runs.values().any(|case| !is_correct(case) || !is_clean(case));
        let has_extras = (!self.extras.cross_check || known.cross_checks.contains_key(&name))
            && (!self.extras.measures || known.ratios.contains_key(&name) || is_never_timed);
        has_extras
            && self
                .wanted()
                .all(|(place, wave)| known.runs.contains_key(&self.name(self.trial(place, wave))))
    }
}
