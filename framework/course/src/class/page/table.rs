//! The table of students, which `sort.js` sorts.

use std::collections::HashMap;

use maud::{Markup, html};
use vklab_grading::verdict::rounded;
use vklab_grading::{CriterionScore, CriterionStatus};
use vklab_lab::Criterion;
use vklab_report::page;

use super::similar::Similar;
use super::{link, lists};
use crate::class::grade::Grade;
use crate::class::paths;

pub(super) fn scored<'g>(grade: &'g Grade, criterion: &Criterion) -> Option<&'g CriterionScore> {
    grade.verdict.criteria.iter().find(|scored| scored.name == criterion.name)
}

pub(super) fn students(rubric: &[Criterion], grades: &[Grade], similar: &Similar) -> Markup {
    let groups = HashMap::<&str, usize>::from_iter(similar.groups.iter().zip(1..).flat_map(
        |(group, number)| group.students().map(move |grade| (grade.key.as_str(), number)),
    ));
    let has_adjustments = grades.iter().any(|grade| !grade.verdict.adjustments.is_empty());
    let table = html! {
        table.rows.sortable {
            thead { tr {
                th.words { "student" }
                th { "score" }
                @for criterion in rubric { th.long { (criterion.name) small { "of " (criterion.points) } } }
                @if has_adjustments { th { "adjusted" } }
                th.long { "wrong outputs" }
                th.words { "remarks" }
            } }
            tbody { @for grade in grades {
                @let verdict = &grade.verdict;
                tr {
                    td.words.name { (link::student(grade)) }
                    td {
                        a.score href=(link::to(&paths::feedback(&grade.key))) title="the student's feedback" {
                            @match verdict.final_score() { Some(score) => (score), None => span.warning { "review" } }
                        }
                    }
                    @for scored in rubric.iter().map(|criterion| scored(grade, criterion)) {
                        td.fail[scored.is_some_and(|it| it.status == CriterionStatus::Lost)] {
                            @if let Some(score) = scored.and_then(|it| it.score) { (score) }
                        }
                    }
                    @if has_adjustments { td { (adjusted(grade)) } }
                    td title=(verdict.wrong_cases.join(", ")) {
                        @if !verdict.wrong_cases.is_empty() { (verdict.wrong_cases.len()) }
                    }
                    td.words.remarks { (remarks(grade, similar, groups.get(grade.key.as_str()))) }
                }
            } }
        }
    };
    html! {
        p.quiet { "A header sorts by its column. A name leads to the student's code and files, and a score to the feedback." }
        div.card { (page::scrolling("Students", table)) }
    }
}

fn adjusted(grade: &Grade) -> Markup {
    let all = &grade.verdict.adjustments;
    let sum = rounded(all.iter().map(|adjustment| adjustment.points).sum());
    html! { @if !all.is_empty() { a href="#adjustments" { (format!("{sum:+}")) } } }
}

fn remarks(grade: &Grade, similar: &Similar, group: Option<&usize>) -> Markup {
    let verdict = &grade.verdict;
    let is_overridden =
        verdict.overridden.is_some() || verdict.criteria.iter().any(|it| it.overridden.is_some());
    let marks = [
        (similar.has_the_starter(grade), "unchanged starter"),
        (grade.hand_in.is_none(), "no submission"),
        (!grade.missing.is_empty(), "a missing file"),
        (grade.late, "late"),
        (is_overridden, "set by a TA"),
    ];
    html! {
        @for (_, mark) in marks.iter().filter(|mark| mark.0) { span.chip { (mark) } " " }
        @if !verdict.open_questions.is_empty() { a.chip.wary href="#review" { "open question" } " " }
        @if !lists::disagreements_of(grade).is_empty() { a.chip.wary href="#vulkan" { "differs on Vulkan" } " " }
        @for kind in &grade.findings { span.chip.bad { (kind) } " " }
        @if let Some(number) = group { a.chip href={ "#group-" (number) } { "same code, group " (number) } " " }
        @if let count @ 1.. = grade.attachments.len() {
            a.chip href={ (link::to(&paths::student_page(&grade.key))) "#attachments" } {
                (count) @if count == 1 { " attachment" } @else { " attachments" }
            }
        }
    }
}
