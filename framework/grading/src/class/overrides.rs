//! `overrides.yaml`: a TA's points and reasons. vklab only reads it.

use std::path::Path;

use serde::Deserialize;
use vklab_files::yaml::{Document, Value, scalar_text};
use vklab_files::{FileError, unknown};
use vklab_roster::Student;
use vklab_runner::lab::Grading;

use crate::verdict::{Overridden, rounded};
use crate::{Status, Verdict};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    student: Value,
    /// With none, the points are the whole score.
    criterion: Option<String>,
    points: f64,
    reason: String,
}

/// Each with its student's key.
#[derive(Default)]
pub(super) struct Overrides(Vec<(String, Entry)>);

/// Each student has a key, an id and a name, which are tried in that order.
pub(super) fn find(wanted: &str, students: &[[&str; 3]]) -> Result<usize, String> {
    for field in 0..3 {
        let is_it = |place: &usize| {
            !wanted.is_empty()
                && students[*place][field].to_lowercase() == wanted.trim().to_lowercase()
        };
        match Vec::from_iter((0..students.len()).filter(is_it))[..] {
            [] => {}
            [only] => return Ok(only),
            ref several => {
                let keys =
                    Vec::from_iter(several.iter().map(|&place| students[place][0])).join(", ");
                return Err(format!("`{wanted}` could be any of {keys}; name one of those"));
            }
        }
    }
    let advice = unknown("student", wanted, students.iter().flat_map(|[key, _, name]| [key, name]));
    Err(if advice.contains("did you mean") {
        advice
    } else {
        format!(
            "unknown student `{wanted}`; give a name or an id as in grades.csv, which has only those in the download"
        )
    })
}

impl Overrides {
    pub fn read(path: &Path, students: &[Student], grading: &Grading) -> Result<Self, FileError> {
        let misnamed = ["overrides.yml", "overrides.yaml.txt", "Overrides.yaml"]
            .map(|name| path.with_file_name(name));
        match misnamed.iter().find(|other| other.exists()) {
            _ if path.exists() => {}
            Some(other) => return Err(FileError::new(other, "rename this to `overrides.yaml`")),
            None => return Ok(Self::default()),
        }
        let (document, mut all) = (Document::load(path)?, Self::default());
        let names = Vec::from_iter(
            students.iter().map(|student| [student.key.as_str(), &student.id, &student.name]),
        );
        for (index, entry) in
            document.parse::<Option<Vec<Entry>>>()?.into_iter().flatten().enumerate()
        {
            let error = |key: &str, why: String| document.error(&[&index.to_string(), key], &why);
            let student = scalar_text(&entry.student)
                .and_then(|text| find(&text, &names))
                .map_err(|why| error("student", why))?;
            // Either slip would silently replace the whole score.
            if document.tree()[index].get("criterion").is_some_and(Value::is_null) {
                return Err(error(
                    "criterion",
                    "name one, or leave the key out to set the whole score".into(),
                ));
            }
            let points =
                error("points", "these replace the points, and are not added; write no `+`".into());
            if points
                .line
                .is_some_and(|line| document.line(line).replace(' ', "").contains("points:+"))
            {
                return Err(points);
            }
            let criteria = || {
                grading.rubric.iter().filter(|criterion| {
                    entry.criterion.as_ref().is_none_or(|name| *name == criterion.name)
                })
            };
            if let (Some(name), None) = (&entry.criterion, criteria().next()) {
                return Err(error(
                    "criterion",
                    unknown(
                        "criterion",
                        name,
                        grading.rubric.iter().map(|criterion| &criterion.name),
                    ),
                ));
            }
            let (key, most) =
                (&students[student].key, criteria().map(|criterion| criterion.points).sum::<f64>());
            if !(0.0..=most).contains(&entry.points) {
                return Err(error("points", format!("expected 0 to {most}")));
            }
            if entry.reason.trim().is_empty() {
                return Err(error("reason", "say why; the student reads this".into()));
            }
            if all
                .0
                .iter()
                .any(|(known, earlier)| known == key && earlier.criterion == entry.criterion)
            {
                return Err(error("student", "an earlier entry sets these points too".into()));
            }
            all.0.push((key.clone(), entry));
        }
        Ok(all)
    }

    pub fn apply(&self, key: &str, verdict: &mut Verdict) {
        let entries = || self.0.iter().filter(|(known, _)| known == key).map(|(_, entry)| entry);
        for criterion in &mut verdict.criteria {
            if let Some(entry) =
                entries().find(|entry| entry.criterion.as_ref() == Some(&criterion.name))
            {
                criterion.overridden =
                    Some(Overridden { was: criterion.score, reason: entry.reason.clone() });
                criterion.set(entry.points);
            }
        }
        verdict.add_up();
        if let Some(entry) = entries().find(|entry| entry.criterion.is_none()) {
            verdict.overridden =
                Some(Overridden { was: verdict.final_score(), reason: entry.reason.clone() });
            (verdict.score, verdict.status) = (rounded(entry.points), Status::Graded);
        }
    }
}
