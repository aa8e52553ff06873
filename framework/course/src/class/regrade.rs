//! What a second grading changes.

use serde::Serialize;

use super::Summary;
use super::exports::{self, cell, table};
use super::record::{Grade, Grades};

/// One score of one student. `None` is a score that needs review, or that there was not.
#[derive(Clone, Serialize)]
pub struct Change {
    pub student: String,
    pub id: String,
    /// `score` for the total.
    pub criterion: String,
    pub old: Option<f64>,
    pub new: Option<f64>,
}

fn scores(grade: Option<&Grade>) -> Vec<(&str, Option<f64>)> {
    let all = grade.into_iter().flat_map(|Grade { verdict, .. }| {
        verdict
            .criteria
            .iter()
            .map(|criterion| (criterion.name.as_str(), criterion.score))
            .chain([("score", verdict.final_score())])
    });
    all.collect()
}

fn changes(earlier: &Grades, now: &Grades) -> Vec<Change> {
    let students = indexmap::IndexMap::<_, _>::from_iter(
        earlier.grades.iter().chain(&now.grades).map(|grade| (&grade.key, grade)),
    );
    let mut changes = Vec::new();
    for (key, Grade { student, id, .. }) in students {
        let [old, new] = [earlier, now]
            .map(|grades| scores(grades.grades.iter().find(|grade| grade.key == *key)));
        for name in indexmap::IndexSet::<_>::from_iter(new.iter().chain(&old).map(|score| score.0))
        {
            let [old, new] = [&old, &new].map(|scores| {
                scores.iter().find(|score| score.0 == name).and_then(|score| score.1)
            });
            changes.extend((old != new).then(|| Change {
                student: student.clone(),
                id: id.clone(),
                criterion: name.into(),
                old,
                new,
            }));
        }
    }
    changes
}

/// Gives the changes as a table, and puts them in the summary.
pub(super) fn compare(earlier: &Grades, now: &Grades, summary: &mut Summary) -> Vec<u8> {
    let changed = earlier.hashes.changed(&now.hashes);
    summary.notes.extend(
        (!changed.is_empty())
            .then(|| format!("changed since the last grading: {}", changed.join(", "))),
    );
    summary.changes = changes(earlier, now);
    let rows = summary.changes.iter().map(|it| {
        vec![
            cell(&it.student),
            cell(&it.id),
            cell(&it.criterion),
            exports::number(it.old),
            exports::number(it.new),
        ]
    });
    table(&["student", "id", "criterion", "old", "new"], rows)
}
