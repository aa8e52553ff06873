//! Why cases failed or did not run. What several cases share is said once.

use vklab_results::{Case, Run, Status};

use crate::findings::finding;
use crate::groups::cases_by;
use crate::labels::cases_label;
use crate::patterns::wrong_output;
use crate::text::{indent, more_in_json};

const MAX_SHOWN: usize = 20;

/// A finding, a failed check, or a reason for not running, with the cases that have it.
pub(crate) struct Problem<'a> {
    pub kind: ProblemKind,
    pub message: String,
    pub cases: Vec<&'a Case>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum ProblemKind {
    Failure,
    Error,
    Warning,
    Skip,
}

impl ProblemKind {
    /// In lower case, the label is also the class in the style sheet.
    pub fn label(self) -> &'static str {
        match self {
            Self::Failure => "FAIL",
            Self::Error => "ERROR",
            Self::Warning => "warning",
            Self::Skip => "skip",
        }
    }
}

/// Gives each distinct problem of a run, in the order of first appearance.
pub(crate) fn all(run: &Run) -> Vec<Problem<'_>> {
    let problems = cases_by(run, |case| {
        let findings = case.findings.iter().map(|found| {
            let kind = if found.is_error() { ProblemKind::Failure } else { ProblemKind::Warning };
            (kind, finding(found))
        });
        let checks = case.checks.iter().filter_map(wrong_output);
        let checks = checks.map(|message| (ProblemKind::Failure, message));
        let kind = if case.status == Status::Skip { ProblemKind::Skip } else { ProblemKind::Error };
        findings.chain(checks).chain(case.reason.clone().map(|reason| (kind, reason)))
    });
    problems.into_iter().map(|((kind, message), cases)| Problem { kind, message, cases }).collect()
}

pub(crate) fn render(run: &Run) -> String {
    let problems = all(run);
    let mut text = String::new();
    for Problem { kind, message, cases } in problems.iter().take(MAX_SHOWN) {
        text += format!("{} {}", kind.label(), cases_label(run, cases)).trim_end();
        text += &format!("\n{}", indent(message, "  "));
    }
    text + &more_in_json(problems.len(), MAX_SHOWN)
}
