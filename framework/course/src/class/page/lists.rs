//! What a person should look at, listed below the table of students.

use maud::{Markup, html};
use vklab_grading::verdict::Disagreement;
use vklab_grading::{CriterionScore, CriterionStatus, student};
use vklab_lab::Lab;
use vklab_report::page;

use super::link;
use super::similar::Similar;
use crate::class::grade::Grade;

/// Each row is a student and one cell for each of the other headers. With no row there is no table.
fn list(headers: &[&str], rows: Vec<(&Grade, Vec<String>)>) -> Option<Markup> {
    let table = html! {
        table.rows.list.sortable {
            thead { tr { th.words { "student" } @for header in headers { th.words { (header) } } } }
            tbody { @for (grade, cells) in &rows {
                tr { td.words.name { (link::student(grade)) } @for cell in cells { td.words { (cell) } } }
            } }
        }
    };
    (!rows.is_empty()).then(|| html! { div.card { (page::scrolling(&headers.join(", "), table)) } })
}

/// Gives the reasons why a person must look at this grade, apart from marking its `manual` criteria.
pub(super) fn questions_of(lab: &Lab, grade: &Grade) -> Vec<String> {
    let verdict = &grade.verdict;
    // A whole score settles every criterion.
    if verdict.overridden.is_some() {
        return verdict.open_questions.clone();
    }
    let manual = student::questions(lab);
    let is_open = |it: &&CriterionScore| {
        it.status == CriterionStatus::NeedsReview
            && manual.iter().all(|(name, _)| **name != it.name)
    };
    let why = |it: &CriterionScore| {
        let loss = it.losses.first().map(|loss| format!("{}: {}", it.name, loss.text));
        verdict.reason.clone().or(loss)
    };
    let of_criteria = verdict.criteria.iter().filter(is_open).filter_map(why);
    let all = verdict.open_questions.iter().cloned().chain(of_criteria);
    indexmap::IndexSet::<_>::from_iter(all).into_iter().collect()
}

pub(super) fn open_questions(lab: &Lab, grades: &[Grade]) -> Option<Markup> {
    let rows = grades.iter().flat_map(|grade| {
        questions_of(lab, grade).into_iter().map(move |question| (grade, vec![question]))
    });
    let questions = list(&["question"], rows.collect());
    let manual = student::questions(lab);
    let is_unmarked = |it: &CriterionScore| {
        it.score.is_none() && manual.iter().any(|(name, _)| **name == it.name)
    };
    let open = grades.iter().filter(|grade| grade.verdict.overridden.is_none());
    let unmarked = open.filter(|grade| grade.verdict.criteria.iter().any(is_unmarked)).count();
    (unmarked > 0 || questions.is_some()).then(|| html! {
        @if unmarked > 0 {
            p.notice { "The manual marks of " (unmarked) " of " (grades.len()) " students are still to be entered in marks.csv." }
        }
        @if let Some(questions) = &questions { (questions) }
    })
}

pub(super) fn adjustments(grades: &[Grade]) -> Option<Markup> {
    let rows = grades.iter().flat_map(|grade| {
        let all = grade.verdict.adjustments.iter();
        all.map(move |it| (grade, vec![format!("{:+}", it.points), it.reason.clone()]))
    });
    list(&["points", "reason"], rows.collect())
}

pub(super) fn disagreements_of(grade: &Grade) -> &[Disagreement] {
    grade.verdict.vulkan.as_ref().map_or(&[], |checked| &checked.disagreements)
}

pub(super) fn disagreements(grades: &[Grade]) -> Option<Markup> {
    let rows = grades.iter().flat_map(|grade| {
        let all = disagreements_of(grade).iter();
        all.map(move |it| (grade, vec![it.case.clone(), it.how.clone()]))
    });
    let table = list(&["case", "difference"], rows.collect())?;
    let devices =
        grades.iter().filter_map(|grade| grade.verdict.vulkan.as_ref()?.device.as_deref());
    let devices = Vec::from_iter(indexmap::IndexSet::<_>::from_iter(devices)).join("; ");
    Some(
        html! { p.quiet { "The scores rest on the model alone. Vulkan ran on " (devices) "." } (table) },
    )
}

pub(super) fn same_code(similar: &Similar) -> Markup {
    html! {
        @if similar.groups.is_empty() {
            p.quiet { "No two hand-ins are the same apart from names, comments and layout. Starters are left out." }
        } @else {
            p.quiet {
                "The hand-ins of a group are the same apart from names, comments and layout. That alone proves nothing: "
                "in a short task, people who work apart often write the same code, and a large group usually means just that. "
                "Starters are left out, a team's hand-in counts once, and no score depends on this."
            }
            div.cards { @for (place, group) in similar.groups.iter().enumerate() {
                div.card.group id={ "group-" (place + 1) } {
                    h3 { "Group " (place + 1) ": " (group.hand_ins.len()) " of " (similar.attempts) " hand-ins" }
                    p.quiet { "They have " (group.likeness()) "." @if group.is_the_solution { " The lab's solution has this code too." } }
                    ul { @for hand_in in &group.hand_ins {
                        li { @for (place, grade) in hand_in.students.iter().enumerate() {
                            @if place > 0 { " with " } (link::student(grade))
                        } }
                    } }
                }
            } }
        }
    }
}
