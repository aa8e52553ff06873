//! The files that a grading leaves for people and for other systems.

pub(super) use vklab_report::cell;
use vklab_roster::{Filled, Mark, Student};
use vklab_runner::Result;
use vklab_runner::lab::Lab;

use super::folder::Folder;
use super::junit::junit;
use super::record::{self, Grade, Grades};
use super::{Request, Summary, page};
use crate::feedback::{self, Hidden};
use crate::verdict::Disagreement;
use crate::{Standing, Status, Verdict, disk};

/// Beside `grades.json` and the folders.
pub(super) const FILES: [&str; 7] = [
    "grades.csv",
    "review.csv",
    "files.csv",
    "junit.xml",
    "class.html",
    "gradebook.csv",
    "regrade.csv",
];

pub(super) fn table(
    header: &[impl AsRef<[u8]>],
    rows: impl Iterator<Item = Vec<String>>,
) -> Vec<u8> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    // Memory takes every write, and all rows have the header's length.
    writer.write_record(header).ok();
    rows.for_each(|row| _ = writer.write_record(row));
    writer.into_inner().unwrap_or_default()
}

pub(super) fn number(value: Option<f64>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

pub(super) fn gradebook(
    request: &Request,
    lab: &Lab,
    max_score: f64,
    marks: &[Mark],
) -> Result<Option<Filled>> {
    let fill = |path: &std::path::PathBuf| {
        let column = request.column.as_deref();
        let assignment = &lab.manifest.name;
        let filling = vklab_roster::Filling { column, assignment, max_score, out_of: None };
        vklab_roster::fill_gradebook(path, &filling, marks)
    };
    Ok(request.gradebook.as_ref().map(fill).transpose()?)
}

/// `grades.json` comes last, so a grading that is cut short here is compared with the same one again.
pub(super) fn write(
    lab: &Lab,
    folder: &Folder,
    all: &Grades,
    students: &[Student],
    request: &Request,
    summary: &mut Summary,
) -> Result<()> {
    let (grades, path) = (&all.grades, |name: &str| folder.root.join(name));
    let marks = grades.iter().map(|it| Mark {
        name: it.student.clone(),
        id: it.id.clone(),
        score: it.verdict.final_score(),
    });
    match gradebook(request, lab, summary.max_score, &Vec::from_iter(marks))? {
        Some(Filled { bytes, column, notes }) => {
            disk::write(&path("gradebook.csv"), bytes)?;
            summary.notes.push(format!("gradebook.csv has the scores in its column `{column}`"));
            summary.notes.extend(notes);
        }
        None if path("gradebook.csv").exists() && !summary.changes.is_empty() => {
            summary.notes.push(
                "gradebook.csv has the earlier scores; give --gradebook to fill it in again".into(),
            );
        }
        None => {}
    }

    let mut texts = disk::Files::new();
    for grade in grades {
        // A student's feedback is the same on every machine.
        let verdict = Verdict { vulkan: None, ..grade.verdict.clone() };
        texts.insert(
            format!("{}.txt", grade.key),
            feedback::text(&grade.title(&all.lab), &verdict, Hidden::Shown).into(),
        );
    }
    replace_all(folder, "feedback", &texts)?;
    let pages = page::all(lab, folder, all)?;
    replace_all(folder, "manual", &disk::Files::new())?;
    disk::write_all(&folder.root, &pages.files)?;
    summary.notes.extend(pages.notes);
    disk::write(&path("grades.csv"), scores(lab, grades))?;
    disk::write(
        &path("review.csv"),
        table(&["student", "id", "kind", "case", "detail"], grades.iter().flat_map(reviews)),
    )?;
    let header = ["student", "id", "feedback", "late", "taken", "missing", "notes", "submission"];
    disk::write(&path("files.csv"), table(&header, grades.iter().zip(students).map(files)))?;
    disk::write(&path("junit.xml"), junit(all)?)?;
    disk::write(&path(record::FILE), disk::json(all))?;

    let scores = Vec::from_iter(grades.iter().filter_map(|grade| grade.verdict.final_score()));
    let checks = || grades.iter().filter_map(|grade| grade.verdict.vulkan.as_ref());
    (summary.students, summary.needs_review) = (grades.len(), grades.len() - scores.len());
    summary.mean = (!scores.is_empty()).then(|| scores.iter().sum::<f64>() / scores.len() as f64);
    summary.missing = grades.iter().filter(|grade| !grade.missing.is_empty()).count();
    summary.disagreements = checks().filter(|checked| !checked.disagreements.is_empty()).count();
    if request.cross_check {
        let ran = checks().filter(|checked| checked.device.is_some()).count();
        let skipped = indexmap::IndexSet::<_>::from_iter(
            checks().filter_map(|checked| checked.skipped.as_deref()),
        );
        let why = String::from_iter(skipped.iter().take(3).map(|why| format!("; {why}")));
        summary.notes.push(format!(
            "the cross-check ran {ran} of {} submissions on Vulkan{why}",
            checks().count()
        ));
    }
    Ok(())
}

/// A file of a student who is no longer in the class would pass for a current one. `history` has it.
fn replace_all(folder: &Folder, name: &str, files: &disk::Files) -> Result<()> {
    let within = folder.root.join(name);
    let is_ours = |old: &String| old.ends_with(if name == "manual" { ".html" } else { ".txt" });
    for old in
        disk::read_all(&within)?.keys().filter(|old| is_ours(old) && !files.contains_key(*old))
    {
        std::fs::remove_file(within.join(old)).ok();
    }
    files.iter().try_for_each(|(name, bytes)| disk::write(&within.join(name), bytes))
}

fn scores(lab: &Lab, grades: &[Grade]) -> Vec<u8> {
    let criteria = lab
        .grading
        .iter()
        .flat_map(|grading| &grading.rubric)
        .map(|criterion| cell(&criterion.name));
    let header = Vec::from_iter(
        ["student", "id", "score", "max_score", "status"]
            .map(String::from)
            .into_iter()
            .chain(criteria),
    );
    let row = |Grade { student, id, verdict, .. }: &Grade| {
        let first = [
            cell(student),
            cell(id),
            number(verdict.final_score()),
            number(Some(verdict.max_score)),
            verdict.status.name().into(),
        ];
        first
            .into_iter()
            .chain(verdict.criteria.iter().map(|criterion| number(criterion.score)))
            .collect()
    };
    table(&header, grades.iter().map(row))
}

/// Why a person must look, if one must.
pub(super) fn open_questions(verdict: &Verdict) -> Vec<String> {
    let open = verdict
        .criteria
        .iter()
        .filter(|it| it.status == Standing::NeedsReview && verdict.status == Status::NeedsReview);
    let reasons = open.filter_map(|criterion| match criterion.losses.first() {
        Some(loss) => Some(format!("{}: {}", criterion.name, loss.text)),
        None => verdict.reason.clone(),
    });
    indexmap::IndexSet::<_>::from_iter(reasons).into_iter().collect()
}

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

fn files((grade, student): (&Grade, &Student)) -> Vec<String> {
    let taken = Vec::from_iter(
        student.handed_in.taken.iter().map(|(name, origin)| format!("{name}: {origin}")),
    );
    let cells = [
        &grade.student,
        &grade.id,
        &format!("feedback/{}.txt", grade.key),
        &grade.late.to_string(),
        &taken.join("; "),
        &grade.missing.join("; "),
        &student.handed_in.notes.join("; "),
        &format!("submissions/{}", grade.submission),
    ];
    cells.map(|text| cell(text)).into()
}
