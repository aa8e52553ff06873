//! What `grade` prints when it has ended.

use std::path::Path;

use vklab_course::class::{Edited, Request, Summary, Turnover};
use vklab_report::{Table, plural};

const CHANGES_SHOWN: usize = 40;
const NAMES_SHOWN: usize = 10;

pub(super) fn told(summary: &Summary, request: &Request) -> String {
    let &Summary { students, ran, max_score, .. } = summary;
    let mean = summary
        .mean
        .map(|mean| format!(", with a mean of {mean:.1} of {max_score}"))
        .unwrap_or_default();
    let mut text = format!(
        "{}: {} from {}{mean}; {ran} had to run\n",
        summary.lab,
        plural(students, "student"),
        summary.system
    );
    let review = match summary.has_marks {
        true => "need review; see review.csv, and settle them in marks.csv or overrides.yaml",
        false => "need review; see review.csv, and settle them in overrides.yaml",
    };
    text += &turnover(&summary.turnover, students);
    let counts = [
        (summary.needs_review, review),
        (summary.late, "are late; see files.csv"),
        (summary.disagreements, "differ between the model and Vulkan; see review.csv"),
        (summary.missing, "have no usable file; see files.csv"),
        (summary.with_notes, "have a note on which file was taken; see files.csv"),
        (summary.with_attachments, "handed in other files too; see attachments/"),
    ];
    text.extend(
        counts.iter().filter(|count| count.0 > 0).map(|(count, what)| counted(*count, what) + "\n"),
    );
    if !summary.changes.is_empty() {
        let mut table = Table::default();
        table.numbers([2, 3]);
        table.row(["student", "criterion", "old", "new"]);
        let score = |score: Option<f64>| score.map_or("-".into(), |score| score.to_string());
        for change in summary.changes.iter().take(CHANGES_SHOWN) {
            table.row([
                change.student.clone(),
                change.criterion.clone(),
                score(change.old),
                score(change.new),
            ]);
        }
        text += &format!(
            "\n{}regrade.csv has all {} changes\n\n",
            table.render(),
            summary.changes.len()
        );
    }
    text.extend(
        summary
            .earlier
            .iter()
            .map(|kept| format!("the earlier grading is kept in {}\n", kept.display())),
    );
    text += &edited(&summary.edited, &request.out);
    text.extend(summary.outdated.iter().map(|question| format!("review {question}\n")));
    text.extend(summary.notes.iter().map(|note| format!("note: {note}\n")));
    text + &format!(
        "wrote grades.csv, class.html, junit.xml and feedback/ in {}\n",
        request.out.display()
    )
}

/// `what` begins with a verb in the plural.
fn counted(count: usize, what: &str) -> String {
    let verb = what.split(' ').next().unwrap_or_default();
    let singular = match verb {
        "are" => "is".into(),
        "have" => "has".into(),
        "handed" => verb.into(),
        _ => format!("{verb}s"),
    };
    format!(
        "{count:>5} {}",
        if count == 1 { what.replacen(verb, &singular, 1) } else { what.into() }
    )
}

fn listed<S: AsRef<str>>(names: &[S]) -> String {
    let shown = Vec::from_iter(names.iter().take(NAMES_SHOWN).map(AsRef::as_ref)).join(", ");
    match names.len().saturating_sub(NAMES_SHOWN) {
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}

/// That everyone is new, or that everyone comes from the stored files, needs no line.
fn turnover(turnover: &Turnover, students: usize) -> String {
    let Turnover { added, updated, kept, older, removed } = turnover;
    let is_everyone = |keys: &[String]| keys.len() == students;
    let lists = [
        (if is_everyone(added) { &[][..] } else { added }, "are new"),
        (updated, "have new work"),
        (if is_everyone(kept) { &[][..] } else { kept }, "are graded from their stored files"),
        (older, "keep newer work than this download has, unless --take-older names them"),
        (removed, "are removed"),
    ];
    let lists = lists.into_iter().filter(|(keys, _)| !keys.is_empty());
    lists.map(|(keys, what)| format!("{}: {}\n", counted(keys.len(), what), listed(keys))).collect()
}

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
