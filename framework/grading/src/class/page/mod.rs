//! The class as a page for the staff, and what a TA needs to judge a `manual` criterion.

use indexmap::IndexMap;
use maud::{Markup, html};
use vklab_report::plot::{Axis, Chart, Form, Point, Series};
use vklab_report::{Named, page};
use vklab_runner::lab::{Lab, Test};

use super::exports::{number, open_questions};
use super::folder::Folder;
use super::record::{Grade, Grades};
use crate::Standing;
use crate::disk::Files;
use crate::student::ANSWERS;
use vklab_results::FILE_NAME as RESULT;

const STYLE: &str = include_str!("page.css");
const BINS: usize = 10;
const MAX_ANSWER_BYTES: u64 = 1 << 20;

fn has_manual_criterion(lab: &Lab) -> bool {
    !crate::student::questions(lab).is_empty()
}

/// A key is safe as a file's name, but need not be as a link.
fn link(folder: &str, key: &str, ending: &str) -> String {
    let byte = |byte: u8| {
        if byte.is_ascii_alphanumeric() || b"-_.".contains(&byte) {
            char::from(byte).to_string()
        } else {
            format!("%{byte:02X}")
        }
    };
    format!("{folder}/{}{ending}", String::from_iter(key.bytes().map(byte)))
}

/// The files that staff read in a browser, with what the summary should say of them.
pub(super) struct Pages {
    /// The keys are paths within the folder of grades.
    pub files: Files,
    pub notes: Vec<String>,
}

pub(super) fn all(lab: &Lab, folder: &Folder, all: &Grades) -> vklab_runner::Result<Pages> {
    let manual = for_manual_criteria(lab, folder, &all.grades);
    let mut files =
        Files::from_iter(manual.into_iter().map(|it| (format!("manual/{}", it.0), it.1)));
    files.insert("class.html".into(), of_class(lab, all).into());
    Ok(Pages { files, notes: Vec::new() })
}

fn of_class(lab: &Lab, all: &Grades) -> String {
    let grades = &all.grades;
    let mut scores = Vec::from_iter(grades.iter().filter_map(|grade| grade.verdict.final_score()));
    scores.sort_by(f64::total_cmp);
    let max_score = grades.first().map_or(0.0, |grade| grade.verdict.max_score);
    let of_scores = |figure: &dyn Fn() -> f64| {
        if scores.is_empty() { "n/m".into() } else { format!("{:.1}", figure()) }
    };
    let tiles = [
        (grades.len().to_string(), "students".into()),
        (
            of_scores(&|| scores.iter().sum::<f64>() / scores.len() as f64),
            format!("mean, of {max_score}"),
        ),
        (
            of_scores(&|| (scores[(scores.len() - 1) / 2] + scores[scores.len() / 2]) / 2.0),
            "median".into(),
        ),
        (
            scores.iter().filter(|&&score| score >= max_score).count().to_string(),
            "with full marks".into(),
        ),
        ((grades.len() - scores.len()).to_string(), "need review".to_owned()),
    ];
    let body = html! {
        header {
            div { p.eyebrow { "vklab grades · " (all.lab) } h1 { (lab.manifest.title) } }
            ul.tiles { @for (figure, name) in &tiles { li.card { b { (figure) } span.quiet { (name) } } } }
        }
        section.only {
            div.cards {
                (distribution(&scores, max_score).figure())
                div.stack { (criteria(grades)) (findings(grades)) }
            }
        }
        section { h2 { "Students" } div.card { (page::scrolling("Students", students(grades, has_manual_criterion(lab)))) } }
    };
    page::document(&format!("Grades of {}", all.lab), STYLE, body)
}

fn distribution(scores: &[f64], max_score: f64) -> Chart {
    let (width, mut counts) = (max_score / BINS as f64, [0u32; BINS]);
    scores.iter().for_each(|score| counts[((score / width) as usize).min(BINS - 1)] += 1);
    let point = |(&count, bin): (&u32, u32)| Point {
        x: (f64::from(bin) + 0.5) * width,
        y: count.into(),
        standing: vklab_report::Standing::Measured,
        spread: None,
        tip: format!(
            "{count} from {:.1} to {:.1}",
            f64::from(bin) * width,
            f64::from(bin + 1) * width
        ),
        tag: None,
    };
    let most = counts.iter().copied().max().unwrap_or_default().max(4);
    Chart {
        title: "Scores".into(),
        subtitle: "A bar starts at its left edge, and the last one has the full marks too".into(),
        x: Axis::figure("score", "", &[0.0, max_score], None),
        y: Axis::figure("students", "", &[0.0, most.into()], None),
        series: vec![Series {
            colour: 0,
            shape: 0,
            form: Form::Bars(0.9 * width),
            points: counts.iter().zip(0..).filter(|it| *it.0 > 0).map(point).collect(),
        }],
        roofs: Vec::new(),
        key: Vec::new(),
        notes: Vec::new(),
    }
}

/// Each row is a name, a share from 0 to 1, and its figure.
fn bars(title: &str, rows: &[(String, f64, String)]) -> Markup {
    html! {
        div.card {
            h3 { (title) }
            @if rows.is_empty() { p.quiet { "None." } }
            ul.shares {
                @for (name, share, figure) in rows {
                    li { span { (name) } span.track { span style=(format!("width:{:.1}%", 100.0 * share)) {} } span.quiet { (figure) } }
                }
            }
        }
    }
}

fn criteria(grades: &[Grade]) -> Markup {
    let row = |(place, first): (usize, &crate::Scored)| {
        let scores =
            Vec::from_iter(grades.iter().filter_map(|grade| grade.verdict.criteria[place].score));
        let mean = scores.iter().sum::<f64>() / scores.len().max(1) as f64;
        let figure = if scores.is_empty() {
            "n/m".into()
        } else {
            format!("{mean:.1} of {}", first.max_score)
        };
        (first.name.clone(), mean / first.max_score, figure)
    };
    bars(
        "Mean of each criterion",
        &Vec::from_iter(
            grades
                .iter()
                .take(1)
                .flat_map(|grade| grade.verdict.criteria.iter().enumerate())
                .map(row),
        ),
    )
}

fn findings(grades: &[Grade]) -> Markup {
    let mut counts = IndexMap::<&str, usize>::new();
    for grade in grades {
        let missing = (!grade.missing.is_empty()).then_some("a missing file");
        grade
            .findings
            .iter()
            .map(String::as_str)
            .chain(missing)
            .for_each(|kind| *counts.entry(kind).or_default() += 1);
    }
    counts.sort_by(|a, a_count, b, b_count| b_count.cmp(a_count).then(a.cmp(b)));
    let row = |(kind, count): (&str, usize)| {
        (kind.into(), count as f64 / grades.len() as f64, format!("{count} of {}", grades.len()))
    };
    bars("Commonest findings, by students", &Vec::from_iter(counts.into_iter().map(row)))
}

fn students(grades: &[Grade], has_manual: bool) -> Markup {
    let criteria = grades.iter().take(1).flat_map(|grade| &grade.verdict.criteria);
    html! {
        table.rows {
            thead { tr { th.words { "student" } th { "score" } @for criterion in criteria { th.long { (criterion.name) } } th.words { "remarks" } } }
            tbody {
                @for Grade { student, key, late, missing, findings, verdict, .. } in grades {
                    @let is_overridden = verdict.overridden.is_some() || verdict.criteria.iter().any(|it| it.overridden.is_some());
                    @let marks = [(*late, "late"), (!missing.is_empty(), "a missing file"), (is_overridden, "set by a TA")];
                    @let remarks = Vec::from_iter(marks.iter().filter(|mark| mark.0).map(|mark| mark.1).chain(findings.iter().map(String::as_str)));
                    tr {
                        td.words { a href=(link("feedback", key, ".txt")) { (student) } }
                        td { @match verdict.final_score() {
                            Some(score) => b { (score) },
                            None => span.warning title=(open_questions(verdict).join("\n")) { "review" },
                        } }
                        @for criterion in &verdict.criteria { td.fail[criterion.status == Standing::Lost] { (number(criterion.score)) } }
                        td.words { @if has_manual { a href=(link("manual", key, ".html")) { "answers" } " " } span.quiet { (remarks.join(", ")) } }
                    }
                }
            }
        }
    }
}

/// A page for each student, by its file's name. The answers stay plain text.
fn for_manual_criteria(lab: &Lab, folder: &Folder, grades: &[Grade]) -> Files {
    let page = |grade: &Grade| {
        let files = folder.submission(&grade.submission);
        let answers = vklab_files::read_text(&files.join(ANSWERS), MAX_ANSWER_BYTES);
        let result = vklab_results::read(&files.join(RESULT));
        let body = html! {
            header {
                div { p.eyebrow { "vklab answers · " (lab.manifest.name) } h1 { (grade.student) } }
                @for criterion in lab.grading.iter().flat_map(|grading| &grading.rubric) {
                    @if let Test::Manual(question) = &criterion.test { p.notice { b { (criterion.name) ", " (criterion.points) " points. " } (question) } }
                }
            }
            section { h2 { (ANSWERS) } div.card { @match &answers { Ok(text) => pre { (text) }, Err(error) => p.quiet { (error.message) } } } }
            section {
                h2 { (RESULT) }
                p.quiet { "As the student handed it in. Nothing shows that it was not edited." }
                @match &result {
                    Ok(run) => (vklab_report::report(&[Named { name: RESULT, run }]).plots()),
                    Err(error) => p.card.quiet { (error.message) },
                }
            }
        };
        (format!("{}.html", grade.key), page::document(&grade.student, STYLE, body).into())
    };
    grades.iter().filter(|_| has_manual_criterion(lab)).map(page).collect()
}
