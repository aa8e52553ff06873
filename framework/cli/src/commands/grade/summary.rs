//! What `grade` prints when it has ended.

use std::path::Path;

use vklab_course::class::{Edited, Request, RosterChanges, Summary};
use vklab_report::{Table, plural};

const CHANGES_SHOWN: usize = 40;
const NAMES_SHOWN: usize = 10;

pub(super) fn text(summary: &Summary, request: &Request) -> String {
    let Summary { lab, system, students, ran, max_score, .. } = summary;
    let mut text = format!("{lab}: {} from {system}", plural(*students, "student"));
    if let Some(mean) = summary.mean {
        text += &format!(", with a mean of {mean:.1} of {max_score}");
    }
    text += &format!("; {ran} had to run\n");
    text += &turnover(&summary.turnover, *students);
    text += &counts(summary);
    text += &changes(summary);
    if let Some(kept) = &summary.earlier {
        text += &format!("the earlier grading is kept in {}\n", kept.display());
    }
    text += &edited(&summary.edited, &request.out);
    text.extend(summary.outdated.iter().map(|question| format!("review {question}\n")));
    text.extend(summary.notes.iter().map(|note| format!("note: {note}\n")));
    text + &format!(
        "wrote grades.csv, class.html, junit.xml and feedback/ in {}\n",
        request.out.display()
    )
}

/// Starts a line with a number of students, and the form of the verb that agrees with it.
fn count_and_verb(count: usize, singular: &str, plural: &str) -> String {
    format!("{count:>5} {}", if count == 1 { singular } else { plural })
}

/// Counts the students whom a TA should look at, with a line for each reason.
fn counts(summary: &Summary) -> String {
    let line = |count, singular, plural, rest: &str| match count {
        0 => String::new(),
        _ => format!("{} {rest}\n", count_and_verb(count, singular, plural)),
    };
    let rulings = if summary.has_marks { "marks.csv or overrides.yaml" } else { "overrides.yaml" };
    let review = format!("review; see review.csv, and settle them in {rulings}");
    let disagreement = "between the model and Vulkan; see review.csv";
    [
        line(summary.needs_review, "needs", "need", &review),
        line(summary.late, "is", "are", "late; see files.csv"),
        line(summary.disagreements, "differs", "differ", disagreement),
        line(summary.missing, "has", "have", "no usable file; see files.csv"),
        line(summary.with_notes, "has", "have", "a note on which file was taken; see files.csv"),
        line(summary.with_attachments, "handed", "handed", "in other files too; see attachments/"),
    ]
    .concat()
}

fn changes(summary: &Summary) -> String {
    if summary.changes.is_empty() {
        return String::new();
    }
    let mut table = Table::default();
    table.numbers([2, 3]);
    table.row(["student", "criterion", "old", "new"]);
    let score = |score: Option<f64>| score.map_or("-".into(), |score| score.to_string());
    for change in summary.changes.iter().take(CHANGES_SHOWN) {
        table.row([&change.student, &change.criterion, &score(change.old), &score(change.new)]);
    }
    format!("\n{}regrade.csv has all {} changes\n\n", table.render(), summary.changes.len())
}

fn listed<S: AsRef<str>>(names: &[S]) -> String {
    let shown = Vec::from_iter(names.iter().take(NAMES_SHOWN).map(AsRef::as_ref)).join(", ");
    match names.len().saturating_sub(NAMES_SHOWN) {
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}

/// Says how the class has changed since the last grading.
fn turnover(turnover: &RosterChanges, students: usize) -> String {
    let RosterChanges { added, updated, kept, older, removed } = turnover;
    let line = |keys: &[String], singular, plural, rest| match keys.len() {
        0 => String::new(),
        count => format!("{} {rest}: {}\n", count_and_verb(count, singular, plural), listed(keys)),
    };
    let mut text = String::new();
    // It needs no line if everyone is new, or if everyone is graded from the stored files.
    if added.len() != students {
        text += &line(added, "is", "are", "new");
    }
    text += &line(updated, "has", "have", "new work");
    if kept.len() != students {
        text += &line(kept, "is", "are", "graded from their stored files");
    }
    let newer_work = "newer work than this download has, unless --take-older names them";
    text += &line(older, "keeps", "keep", newer_work);
    text + &line(removed, "is", "are", "removed")
}

/// Says where the files are kept that a TA has edited, or may have.
fn edited(edited: &[Edited], out: &Path) -> String {
    let (certain, mut unsure): (Vec<_>, Vec<_>) = edited.iter().partition(|it| it.is_certain);
    let line = |Edited { file, kept_in, .. }: &Edited| {
        format!(
            "{file} was edited; that version is kept as {}\n",
            out.join(kept_in).join(file).display()
        )
    };
    let mut text = String::from_iter(certain.into_iter().map(line));
    unsure.sort_by_key(|it| (&it.kept_in, it.file.contains('/')));
    for group in unsure.chunk_by(|one, other| one.kept_in == other.kept_in) {
        text += &format!(
            "nothing records whether these were edited, so they are kept in {}: {}\n",
            out.join(&group[0].kept_in).display(),
            listed(&Vec::from_iter(group.iter().map(|it| &it.file)))
        );
    }
    text
}
