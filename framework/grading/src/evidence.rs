//! Running a submission on a key's cases, or finding that it has been run.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use vklab_device::{Finding, FindingKind};
use vklab_results::{Case, Status};
use vklab_runner::lab::Secrecy;
use vklab_runner::run::{Options, order};
use vklab_runner::trial::{Leniency, Stand, Trial, Trials};
use vklab_runner::{Error, Result};

use crate::key::{Key, Kind};
use crate::on_vulkan::{self, Ratios};
use crate::verdict::CrossCheck;
use crate::{Quiet, disk, losses};

/// A crash or a time-out can cost a minute, so after this many cases with one the rest are not run.
const MOST_BROKEN_CASES: usize = 3;

/// All but the submission that a score depends on.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hashes {
    /// Its files, and its manifest without the `grading`.
    pub lab: String,
    pub grading: String,
    pub plugin: Option<String>,
    pub profile: String,
    /// Of vklab itself, which has the model and the shader compiler.
    pub model: String,
}

/// One of the key's cases at one wave size. The second size also takes the reversed order.
pub(crate) struct Run {
    pub place: usize,
    pub wave: u32,
    pub case: Case,
    /// Where a hazard may have bent the output or the counts, this is the same run with it mended.
    pub mended: Option<Case>,
}

#[derive(Default)]
pub(crate) struct Evidence {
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
struct Kept {
    runs: BTreeMap<String, Case>,
    cross_checks: BTreeMap<String, CrossCheck>,
    ratios: BTreeMap<String, Ratios>,
}

/// What Vulkan is asked for, besides the model.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Extras {
    pub cross_check: bool,
    pub measures: bool,
    pub devices: Vec<String>,
}

pub(crate) struct Examiner<'a> {
    pub stand: &'a Stand<'a>,
    pub key: &'a Key,
    /// The outputs of a plan's reference.
    pub expected: PathBuf,
    pub extras: Extras,
    /// Only for runs that are kept.
    pub hashes: Hashes,
}

impl Hashes {
    pub(crate) fn of(stand: &Stand) -> Result<Self> {
        let mut manifest = stand.lab.document.tree().clone();
        let mut take = |key| manifest.as_mapping_mut().and_then(|keys| keys.shift_remove(key));
        let grading = take("grading");
        ["title", "week", "manual", "sweeps", "columns", "plots", "not_modelled"]
            .into_iter()
            .for_each(|key| drop(take(key)));
        let of_file = |path: &Path| Ok(disk::hash(&disk::read(path)?));
        // A solution bears on a submission's runs only as a plan's reference.
        let has_reference =
            stand.lab.manifest.plan.as_ref().is_some_and(|plan| plan.reference.is_some());
        let files = stand
            .lab
            .files()
            .into_iter()
            .filter(|file| has_reference || file.secrecy == Secrecy::Public);
        let files = files.map(|file| of_file(&file.path)).collect::<Result<Vec<_>>>()?;
        let text = |value| serde_yaml::to_string(&value).unwrap_or_default();
        Ok(Self {
            lab: disk::hash_of(&(text(Some(manifest)), files)),
            grading: disk::hash(text(grading).as_bytes()),
            plugin: stand.library.as_deref().map(of_file).transpose()?,
            profile: disk::hash(stand.profile_text().as_bytes()),
            model: of_file(&vklab_runner::worker::program())?,
        })
    }

    /// The names of those that differ.
    pub fn changed(&self, other: &Self) -> Vec<&'static str> {
        let parts = [
            ("lab", self.lab != other.lab),
            ("rubric or cases", self.grading != other.grading),
            ("plug-in", self.plugin != other.plugin),
            ("profile", self.profile != other.profile),
            ("model", self.model != other.model),
        ];
        parts.into_iter().filter(|part| part.1).map(|part| part.0).collect()
    }
}

impl Run {
    /// The model could not run it to a verdict.
    pub fn is_open(&self) -> bool {
        matches!(self.case.status, Status::Skip | Status::Error)
    }

    pub fn is_correct(&self) -> bool {
        is_correct(&self.case)
    }

    pub fn is_clean(&self) -> bool {
        is_clean(&self.case)
    }

    /// Gives the run whose counts are judged. A missing wait would make a plan's look too good.
    pub fn judged(&self) -> &Case {
        let mended = self.mended.as_ref().filter(|mended| is_correct(mended) || !self.is_correct());
        mended.filter(|mended| has_ended(mended)).unwrap_or(&self.case)
    }

    /// Says whether it is right, or wrong only through its hazard.
    pub fn is_right_if_mended(&self) -> bool {
        is_correct(self.judged())
    }

    fn could_be_mended(&self) -> bool {
        let mut mendable = losses::errors(&self.case).filter(|it| losses::is_mendable(it));
        mendable.any(|finding| !self.is_correct() || finding.kind == FindingKind::MissingBarrier)
    }
}

/// Says whether the work got as far as the checks of its outputs.
pub(crate) fn has_ended(case: &Case) -> bool {
    case.reason.is_none() && !case.checks.is_empty()
}

/// A check with no reference is of an input that was changed, which this leaves aside.
pub(crate) fn has_right_outputs(case: &Case) -> bool {
    has_ended(case) && case.checks.iter().all(|check| check.passed || check.reference.is_none())
}

fn is_clean(case: &Case) -> bool {
    !case.checks.is_empty() && !case.findings.iter().any(|finding| finding.is_error())
}

pub(crate) fn is_correct(case: &Case) -> bool {
    has_ended(case) && case.checks.iter().all(|check| check.passed)
}

impl Examiner<'_> {
    /// Each is a place in the key, and a wave size. Other data need no second wave size.
    fn wanted(&self) -> impl Iterator<Item = (usize, u32)> {
        self.key.cases.iter().enumerate().flat_map(|(place, case)| {
            let waves = self.stand.waves().into_iter().take(if case.kind == Kind::Reseeded {
                1
            } else {
                2
            });
            waves.map(move |wave| (place, wave))
        })
    }

    fn trial(&self, place: usize, wave: u32) -> Trial<'_> {
        Trial { is_reversed: wave != self.stand.waves()[0], ..self.key.cases[place].trial(wave) }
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
            self.stand.grading.step_limit,
        ))
    }

    fn name_on_vulkan(&self) -> String {
        disk::hash_of(&(&self.hashes, self.key, &self.extras.devices))
    }

    /// With `kept`, runs are taken from that file and added to it. The number is of those that were not there.
    pub fn examine(&self, folder: &Path, kept: Option<&Path>) -> Result<(Evidence, usize)> {
        let mut known: Kept = kept.and_then(|path| disk::read_json(path).ok()).unwrap_or_default();
        let mut evidence = Evidence::default();
        let trials = self.stand.submission(folder, &self.expected, &Quiet).and_then(|trials| {
            for case in &self.stand.grading.cases {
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
        trials: &mut Trials,
        known: &mut Kept,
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
                    let is_counted = trial.wave == self.stand.waves()[0];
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
        if self.stand.grading.credit.wrong > 0.0 || self.stand.grading.attempt().is_some() {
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
                None => on_vulkan::ratios(self.stand, trials, self.key, &options)?,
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
        if is_correct(&once) || !losses::errors(&faulty.case).any(Finding::is_of_undefined_value) {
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
        let Ok(known) = disk::read_json::<Kept>(kept) else { return false };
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
