//! One check, and how it came out.

use serde::Serialize;
use vklab_results::Status;

/// One thing that was to be checked.
#[derive(Clone, Debug, Serialize)]
pub struct Check {
    /// A check of the whole card has no lab.
    pub lab: Option<String>,
    pub kind: Kind,
    pub name: String,
    #[serde(flatten)]
    pub judgement: Judgement,
}

/// The step that a check belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Setup,
    Cut,
    Limit,
    Effect,
    Verify,
}

impl Kind {
    pub(crate) fn name(self) -> &'static str {
        ["setup", "cut", "limit", "effect", "verify"][self as usize]
    }
}

/// How a check came out, and why.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Judgement {
    /// This is `pass`, `fail` or `skip`.
    pub status: Status,
    /// The check applies to this card, and was skipped for lack of time or memory.
    pub unfinished: bool,
    pub detail: String,
}

impl Judgement {
    pub(crate) fn of(holds: bool, detail: impl Into<String>) -> Self {
        let status = if holds { Status::Pass } else { Status::Fail };
        Self { status, unfinished: false, detail: detail.into() }
    }

    pub(crate) fn failed(why: impl Into<String>) -> Self {
        Self::of(false, why)
    }

    pub(crate) fn skipped(why: impl Into<String>) -> Self {
        Self { status: Status::Skip, unfinished: false, detail: why.into() }
    }

    pub(crate) fn unfinished(why: impl Into<String>) -> Self {
        Self { unfinished: true, ..Self::skipped(why) }
    }

    pub(crate) fn named(self, lab: Option<&str>, kind: Kind, name: impl Into<String>) -> Check {
        Check { lab: lab.map(String::from), kind, name: name.into(), judgement: self }
    }
}
