//! A student's feedback in the layout of format 1, against which a person's edits show.
//!
//! This describes files that exist, so it must not follow changes to today's feedback.

use vklab_grading::verdict::{CriterionScore, CriterionStatus, Deduction, Overridden, Status};

use crate::class::grade::Grade;

pub(in crate::class) fn text(lab: &str, grade: &Grade) -> String {
    let verdict = &grade.verdict;
    let points = format!("{} of {} points", verdict.score, verdict.max_score);
    let headline = match verdict.status {
        Status::Graded => points,
        Status::NeedsReview => format!("needs review; {points} so far"),
    };
    let late = if grade.late { " (late)" } else { "" };
    let mut lines = vec![format!("{lab}, {}{late}: {headline}", grade.student.replace('\n', " "))];
    lines.extend(verdict.files.iter().map(|(name, origin)| {
        if name == origin { format!("took {name}") } else { format!("took {origin} as {name}") }
    }));
    lines.extend(verdict.notes.iter().map(|note| format!("note: {note}")));
    lines.extend(verdict.reason.clone());
    lines.extend(verdict.overridden.iter().map(by_a_ta));
    lines.push(String::new());

    let mut told = Vec::new();
    for criterion in &verdict.criteria {
        let score = match criterion.score {
            _ if criterion.status == CriterionStatus::NotJudged => "-".into(),
            Some(score) => score.to_string(),
            None => "?".into(),
        };
        let share = format!("{score}/{}", criterion.max_score);
        let varies = criterion.outside_promise.then_some(" (not from the model, so it can vary)");
        lines.push(format!("{share:>9}  {}{}", criterion.name, varies.unwrap_or("")));
        lines.extend(indented(&details(criterion, &mut told).join("\n"), 11));
    }
    vklab_report::printable(&(lines.join("\n") + "\n"))
}

fn details<'g>(criterion: &'g CriterionScore, told: &mut Vec<&'g Deduction>) -> Vec<String> {
    let mut parts = Vec::new();
    for loss in &criterion.losses {
        let is_repeated = told.contains(&loss) && (loss.case.is_some() || loss.text.contains(':'));
        told.push(loss);
        parts.extend((!is_repeated).then(|| match &loss.case {
            Some(case) => {
                format!("case {case}:\n{}", indented(&loss.text, 2).join("\n").trim_end())
            }
            None => loss.text.clone(),
        }));
    }
    if parts.is_empty() && !criterion.losses.is_empty() {
        parts.push("as above".into());
    } else {
        parts.extend(criterion.hint.iter().map(|hint| format!("hint: {hint}")));
    }
    parts.extend(criterion.overridden.iter().map(by_a_ta));
    parts
}

fn indented(text: &str, by: usize) -> Vec<String> {
    text.lines().map(|line| (" ".repeat(by) + line).trim_end().into()).collect()
}

fn by_a_ta(overridden: &Overridden) -> String {
    match overridden.was {
        Some(was) => format!("set by a TA, in place of {was}: {}", overridden.reason),
        None => format!("set by a TA: {}", overridden.reason),
    }
}
