//! Running a submission on a key's cases, or finding that it has been run.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use vklab_results::{Case, Status};
use vklab_runner::lab::Secrecy;
use vklab_runner::run::Options;
use vklab_runner::trial::{Stand, Trials};
use vklab_runner::{Error, Result};

use crate::key::{Key, Kind};
use crate::on_vulkan::{self, Ratios};
use crate::verdict::CrossCheck;
use crate::{Quiet, disk};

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

/// One of the key's cases at one wave size.
pub(crate) struct Run {
    pub place: usize,
    pub wave: u32,
    pub case: Case,
}

#[derive(Default)]
pub(crate) struct Evidence {
    /// Why the submission cannot run at all, which is its own fault.
    pub refusal: Option<String>,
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
}

/// A kernel that did not get as far as its checks is not.
fn is_clean(case: &Case) -> bool {
    !case.checks.is_empty() && !case.findings.iter().any(|finding| finding.is_error())
}

pub(crate) fn is_correct(case: &Case) -> bool {
    case.reason.is_none() && !case.checks.is_empty() && case.checks.iter().all(|check| check.passed)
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

    fn name(&self, place: usize, wave: u32) -> String {
        let (Hashes { lab, plugin, profile, model, .. }, case) =
            (&self.hashes, &self.key.cases[place]);
        disk::hash_of(&(
            lab,
            plugin,
            profile,
            model,
            &case.settings,
            case.seed,
            wave,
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
        let ran = match self.stand.submission(folder, &self.expected, &Quiet) {
            Ok(mut trials) => {
                // Runs are kept for a class, whose submissions already have a core each.
                if kept.is_none() {
                    trials.run_ahead(
                        self.wanted().map(|(place, wave)| self.key.cases[place].trial(wave)),
                    );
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
        for (place, wave) in self.wanted() {
            let name = self.name(place, wave);
            let case = match old.remove(&name).or(known.runs.get(&name).cloned()).filter(|_| reuses)
            {
                Some(case) => case,
                None => {
                    fresh += 1;
                    let case = trials.on_model(self.key.cases[place].trial(wave))?;
                    Case {
                        lines: if wave == self.stand.waves()[0] { case.lines } else { Vec::new() },
                        ..case
                    }
                }
            };
            // A crash or a time-out may be the machine's doing, so it is tried again the next time.
            let has_broken = case.status == Status::Error;
            known.runs.extend((!has_broken).then(|| (name, case.clone())));
            evidence.runs.push(Run { place, wave, case });
            if has_broken {
                break;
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

    /// Whether the file has all that is asked for.
    pub fn is_complete(&self, kept: &Path) -> bool {
        let Ok(known) = disk::read_json::<Kept>(kept) else { return false };
        let name = self.name_on_vulkan();
        let is_never_timed = known.runs.values().any(|case| !is_correct(case) || !is_clean(case));
        let has_extras = (!self.extras.cross_check || known.cross_checks.contains_key(&name))
            && (!self.extras.measures || known.ratios.contains_key(&name) || is_never_timed);
        has_extras
            && self.wanted().all(|(place, wave)| known.runs.contains_key(&self.name(place, wave)))
    }
}
