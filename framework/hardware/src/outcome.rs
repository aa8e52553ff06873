//! The outcome of the whole test, which `checks.json` holds.

use std::path::PathBuf;

use serde::Serialize;
use vklab_results::Status;

use crate::check::{Check, Kind};

/// All checks, and what they add up to.
#[derive(Debug, Serialize)]
pub struct Outcome {
    pub format: u32,
    pub verdict: Verdict,
    pub vklab: &'static str,
    /// This is the name and the driver of the device that was tested.
    pub device: Option<String>,
    /// The limits come from this profile.
    pub profile: Option<String>,
    pub quick: bool,
    pub seconds: f64,
    pub checks: Vec<Check>,
    #[serde(skip)]
    pub folder: PathBuf,
}

/// What the checks say of the card. Only `Passed` is a pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Passed,
    Failed,
    /// Nothing has failed, but a check that applies is unfinished, or no case has run on the card.
    Incomplete,
    NoCard,
}

impl Verdict {
    pub(crate) fn of(checks: &[Check], has_card: bool) -> Self {
        let has_run =
            |check: &Check| check.kind == Kind::Cut && check.judgement.status == Status::Pass;
        if checks.iter().any(|check| check.judgement.status == Status::Fail) {
            Self::Failed
        } else if !has_card {
            Self::NoCard
        } else if checks.iter().any(|check| check.judgement.unfinished)
            || !checks.iter().any(has_run)
        {
            Self::Incomplete
        } else {
            Self::Passed
        }
    }
}

/// The checks that passed, failed and were skipped.
pub(crate) fn tally<'c>(checks: impl IntoIterator<Item = &'c Check> + Clone) -> [usize; 3] {
    [Status::Pass, Status::Fail, Status::Skip].map(|status| {
        checks.clone().into_iter().filter(|check| check.judgement.status == status).count()
    })
}

impl Outcome {
    /// Says in one line how the test came out.
    pub(crate) fn headline(&self) -> String {
        let word = match self.verdict {
            Verdict::Passed if self.quick => "PASSED, at quick sizes that show no effect",
            Verdict::Passed => "PASSED",
            Verdict::Failed => "FAILED",
            Verdict::Incomplete => "INCOMPLETE",
            Verdict::NoCard => "NO CARD WAS TESTED",
        };
        let [passed, failed, skipped] = tally(&self.checks);
        format!("{word}: {passed} passed, {failed} failed, {skipped} skipped")
    }

    /// Says what was tested, against what, and for how long.
    pub(crate) fn subject(&self) -> String {
        let device = self.device.as_deref().unwrap_or("no card");
        let limits = match (&self.device, &self.profile) {
            (_, Some(profile)) => format!("; limits of the profile {profile}"),
            (Some(_), None) => "; no profile".into(),
            (None, None) => String::new(),
        };
        format!("{device}{limits}; vklab {}; {:.0} s", self.vklab, self.seconds)
    }

    /// Gives the checks of the whole card, and then those of each lab.
    pub(crate) fn groups(&self) -> impl Iterator<Item = (&str, &[Check])> {
        let groups = self.checks.chunk_by(|a, b| a.lab == b.lab);
        groups.map(|checks| (checks[0].lab.as_deref().unwrap_or("the card"), checks))
    }

    /// Gives each reason for a skip once, with its checks.
    pub(crate) fn skips(&self) -> Vec<(&str, Vec<&Check>)> {
        let mut reasons: Vec<(&str, Vec<&Check>)> = Vec::new();
        for check in self.checks.iter().filter(|check| check.judgement.status == Status::Skip) {
            match reasons.iter_mut().find(|(reason, _)| *reason == check.judgement.detail) {
                Some((_, checks)) => checks.push(check),
                None => reasons.push((&check.judgement.detail, vec![check])),
            }
        }
        reasons
    }

    pub(crate) fn failures(&self) -> impl Iterator<Item = &Check> {
        self.checks.iter().filter(|check| check.judgement.status == Status::Fail)
    }
}
