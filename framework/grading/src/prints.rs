//! The prints that `check` shows. Grading never runs a shader with its prints, since a student could
//! print the inputs of a hidden case.

use std::path::Path;

use vklab_device::FindingKind;
use vklab_lab::Result;

use crate::evidence::Evidence;
use crate::grader::Grader;
use crate::key::CaseKind;
use crate::quiet::Quiet;
use crate::verdict::Verdict;

/// Feedback shows so many lines of each case.
const MAX_SHOWN: usize = 16;

/// Adds its prints to each public case of the submission in `folder`, at the wave size that is counted.
pub(crate) fn add(grader: &Grader, folder: &Path, evidence: &mut Evidence) -> Result<()> {
    let mut printing = Vec::from_iter(evidence.runs.iter_mut().filter(|run| {
        run.case.has_prints
            && run.wave == grader.context.counted_wave()
            && grader.key.cases[run.case_index].kind == CaseKind::Public
    }));
    if printing.is_empty() {
        return Ok(());
    }
    let mut trials = grader.context.submission(folder, &grader.expected, &Quiet)?;
    printing.iter_mut().try_for_each(|run| {
        trials.add_prints(grader.trial(run.case_index, run.wave), &mut run.case)
    })
}

/// Gives what is wrong with any format, and then the first lines of each case.
pub(crate) fn text(verdict: &Verdict) -> String {
    let printing = verdict
        .cases
        .iter()
        .filter(|run| !run.case.prints.is_empty() || !run.case.print_notes.is_empty());
    let findings = printing.clone().flat_map(|run| &run.case.findings);
    let warnings = findings.filter(|it| it.kind == FindingKind::Print).map(vklab_report::finding);
    let warnings = indexmap::IndexSet::<_>::from_iter(warnings).into_iter().map(|it| it + "\n");
    let lines = printing
        .map(|run| vklab_report::prints(&format!("case {}", run.name), &run.case, MAX_SHOWN));
    let text = String::from_iter(warnings.chain(lines));
    if text.is_empty() { text } else { text + "\n" }
}
