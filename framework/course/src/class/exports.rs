//! The files that a grading leaves for people and for other systems.

use std::path::PathBuf;

use vklab_grading::disk::Files;
use vklab_grading::feedback::{self, Hidden};
use vklab_grading::verdict::{Disagreement, rounded};
use vklab_grading::{CriterionStatus, Status, Verdict};
use vklab_lab::{Lab, Result};
use vklab_report::cell;
use vklab_roster::{FillOptions, FilledGradebook, StudentScore};

use super::grade::Grade;
use super::junit::junit;
use super::paths;
use super::record::Grades;
use super::request::Request;
use super::tables::{number, table};

/// Fills in the gradebook, if the request names one.
pub(super) fn gradebook(
    request: &Request,
    lab: &Lab,
    max_score: f64,
    marks: &[StudentScore],
) -> Result<Option<FilledGradebook>> {
    let options = FillOptions {
        column: request.column.as_deref(),
        assignment: &lab.manifest.name,
        max_score,
        out_of: request.out_of,
    };
    let fill = |path: &PathBuf| vklab_roster::fill_gradebook(path, &options, marks);
    Ok(request.gradebook.as_ref().map(fill).transpose()?)
}

/// Gives the files that depend on the grades alone.
pub(super) fn of_grades(all: &Grades) -> Result<Files> {
    let grades = &all.grades;
    let mut files = Files::new();
    for grade in grades {
        // A student's feedback is the same on every machine.
        let verdict = Verdict { vulkan: None, ..grade.verdict.clone() };
        let text = feedback::text(&grade.title(&all.lab), &verdict, Hidden::Shown);
        files.insert(paths::feedback(&grade.key), text.into());
    }
    let header = ["student", "id", "kind", "case", "detail"];
    files.insert(paths::REVIEW.into(), table(&header, grades.iter().flat_map(reviews)));
    files.insert(paths::SCORES.into(), scores(grades));
    files.insert(paths::FILES_TABLE.into(), hand_ins(grades));
    files.insert(paths::JUNIT.into(), junit(all)?.into());
    Ok(files)
}

/// Makes `grades.csv`. Its last column is there only if a score is adjusted.
fn scores(grades: &[Grade]) -> Vec<u8> {
    let criteria = grades.iter().take(1).flat_map(|grade| &grade.verdict.criteria);
    let is_adjusted = grades.iter().any(|grade| !grade.verdict.adjustments.is_empty());
    let mut header = Vec::from(["student", "id", "score", "max_score", "status"].map(String::from));
    header.extend(criteria.map(|criterion| cell(&criterion.name)));
    if is_adjusted {
        header.push("adjustments".into());
    }
    let row = |Grade { student, id, verdict, .. }: &Grade| {
        let mut row = vec![
            cell(student),
            cell(id),
            number(verdict.final_score()),
            number(Some(verdict.max_score)),
            verdict.status.name().into(),
        ];
        row.extend(verdict.criteria.iter().map(|criterion| number(criterion.score)));
        let adjusted = verdict.adjustments.iter().map(|adjustment| adjustment.points).sum();
        if is_adjusted {
            row.push(rounded(adjusted).to_string());
        }
        row
    };
    table(&header, grades.iter().map(row))
}

/// Gives the reasons why a person must look at a verdict.
fn open_questions(verdict: &Verdict) -> Vec<String> {
    let open = verdict.criteria.iter().filter(|it| {
        it.status == CriterionStatus::NeedsReview && verdict.status == Status::NeedsReview
    });
    let reasons = open.filter_map(|criterion| match criterion.losses.first() {
        Some(loss) if criterion.outside_promise => {
            Some(format!("{}: {}", criterion.name, loss.text))
        }
        _ => verdict.reason.clone(),
    });
    let reasons = verdict.open_questions.iter().cloned().chain(reasons);
    indexmap::IndexSet::<_>::from_iter(reasons).into_iter().collect()
}

/// Gives one student's rows of `review.csv`.
fn reviews(Grade { student, id, verdict, .. }: &Grade) -> Vec<Vec<String>> {
    let row =
        |kind: &str, case: &str, detail: &str| [student, id, kind, case, detail].map(cell).into();
    let open = open_questions(verdict).into_iter().map(|why| row("needs-review", "", &why));
    let checked = verdict.vulkan.iter().flat_map(|checked| {
        let device = checked.device.as_deref().unwrap_or_default();
        checked.disagreements.iter().map(move |Disagreement { case, how }| {
            row("disagreement", case, &format!("{how} ({device})"))
        })
    });
    open.chain(checked).collect()
}

/// Makes `files.csv`. Its last two columns are there only if a student has a time or an attachment.
fn hand_ins(grades: &[Grade]) -> Vec<u8> {
    let header = [
        "student",
        "id",
        "feedback",
        "late",
        "taken",
        "missing",
        "notes",
        "submission",
        "handed_in",
        "attachments",
    ];
    let has_more = |grade: &Grade| grade.hand_in.time.is_some() || !grade.attachments.is_empty();
    let width = header.len() - if grades.iter().any(has_more) { 0 } else { 2 };
    let row = |grade: &Grade| {
        let taken = grade.verdict.files.iter().map(|(name, origin)| format!("{name}: {origin}"));
        let cells = [
            &grade.student,
            &grade.id,
            &paths::feedback(&grade.key),
            &grade.late.to_string(),
            &Vec::from_iter(taken).join("; "),
            &grade.missing.join("; "),
            &grade.hand_in.notes.join("; "),
            &paths::submission(&grade.submission),
            grade.hand_in.time.as_deref().unwrap_or_default(),
            &grade.attachments.join("; "),
        ];
        cells[..width].iter().map(|text| cell(text)).collect()
    };
    table(&header[..width], grades.iter().map(row))
}
