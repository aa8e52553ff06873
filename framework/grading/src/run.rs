//! One run of a submission on the model, and what can be said of it.

use vklab_device::FindingKind;
use vklab_results::{Case, Status};

use crate::deductions;

/// One of the key's cases at one wave size. The second size also takes the reversed order.
pub struct Run {
    pub place: usize,
    pub wave: u32,
    pub case: Case,
    /// Where a hazard may have bent the output or the counts, this is the same run with it mended.
    pub mended: Option<Case>,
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

    pub fn could_be_mended(&self) -> bool {
        let mut mendable = deductions::errors(&self.case).filter(|it| deductions::is_mendable(it));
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

pub(crate) fn is_clean(case: &Case) -> bool {
    !case.checks.is_empty() && !case.findings.iter().any(|finding| finding.is_error())
}

pub(crate) fn is_correct(case: &Case) -> bool {
    has_ended(case) && case.checks.iter().all(|check| check.passed)
}
