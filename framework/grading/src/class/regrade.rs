//! What a second grading changes, and keeping the first.

use serde::Serialize;
use vklab_runner::Result;

use super::Summary;
use super::exports::{self, cell, table};
use super::folder::Folder;
use super::record::{Grade, Grades};
use crate::disk;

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

/// If anything differs, the earlier grading is copied into `history` first.
pub(super) fn compare(
    folder: &Folder,
    earlier: &Grades,
    now: &Grades,
    summary: &mut Summary,
) -> Result<()> {
    let recorded = disk::json(earlier);
    if recorded == disk::json(now) {
        return Ok(());
    }
    let numbered = (1..).map(|number: u32| folder.root.join(format!("history/{number}")));
    let is_free = |kept: &std::path::PathBuf| {
        disk::read(&kept.join(super::record::FILE)).map_or(true, |old| old == recorded)
    };
    let kept = numbered.into_iter().find(is_free).unwrap_or_default();
    for within in ["feedback", "manual"] {
        let files = disk::read_all(&folder.root.join(within))?;
        files
            .iter()
            .try_for_each(|(name, bytes)| disk::write(&kept.join(within).join(name), bytes))?;
    }
    let is_there = |name: &&str| folder.root.join(name).is_file();
    for name in exports::FILES.into_iter().chain([super::record::FILE]).filter(is_there) {
        disk::write(&kept.join(name), disk::read(&folder.root.join(name))?)?;
    }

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
    disk::write(
        &folder.root.join("regrade.csv"),
        table(&["student", "id", "criterion", "old", "new"], rows),
    )?;
    let changed = earlier.hashes.changed(&now.hashes);
    summary.notes.extend(
        (!changed.is_empty())
            .then(|| format!("changed since the last grading: {}", changed.join(", "))),
    );
    summary.earlier = Some(kept);
    Ok(())
}
