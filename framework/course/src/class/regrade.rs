//! What a second grading changes.

use indexmap::{IndexMap, IndexSet};
use serde::Serialize;
use vklab_report::cell;

use super::record::Grades;
use super::tables::{number, table};

/// One score of one student that differs from the last grading's.
#[derive(Clone, Serialize)]
pub struct Change {
    pub student: String,
    pub id: String,
    /// This is `score` for the total.
    pub criterion: String,
    /// A score is `None` if it needs review, or if that grading lacks the student or the criterion.
    pub old: Option<f64>,
    pub new: Option<f64>,
}

/// Gives a student's score for each criterion, and then the total. It is empty for a student who is
/// not in this grading.
fn scores<'g>(all: &'g Grades, key: &str) -> IndexMap<&'g str, Option<f64>> {
    let mut scores = IndexMap::new();
    let Some(grade) = all.grades.iter().find(|grade| grade.key == key) else { return scores };
    let criteria = grade.verdict.criteria.iter().map(|it| (it.name.as_str(), it.score));
    for (name, score) in criteria.chain([("score", grade.verdict.final_score())]) {
        scores.entry(name).or_insert(score);
    }
    scores
}

pub(super) fn changes(earlier: &Grades, now: &Grades) -> Vec<Change> {
    let both = earlier.grades.iter().chain(&now.grades);
    let students = IndexMap::<_, _>::from_iter(both.map(|grade| (&grade.key, grade)));
    let mut changes = Vec::new();
    for (key, grade) in students {
        let old_scores = scores(earlier, key);
        let new_scores = scores(now, key);
        for &name in IndexSet::<_>::from_iter(new_scores.keys().chain(old_scores.keys())) {
            let old = old_scores.get(name).copied().flatten();
            let new = new_scores.get(name).copied().flatten();
            if old != new {
                changes.push(Change {
                    student: grade.student.clone(),
                    id: grade.id.clone(),
                    criterion: name.into(),
                    old,
                    new,
                });
            }
        }
    }
    changes
}

pub(super) fn csv(changes: &[Change]) -> Vec<u8> {
    let row = |Change { student, id, criterion, old, new }: &Change| {
        vec![cell(student), cell(id), cell(criterion), number(*old), number(*new)]
    };
    table(&["student", "id", "criterion", "old", "new"], changes.iter().map(row))
}
