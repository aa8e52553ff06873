//! `manual/KEY.html`: one student's work, for a TA to read beside the marks sheet.
//!
//! All that the student wrote is shown as text, or is only linked to.

use maud::{Markup, html};
use vklab_grading::disk::Files;
use vklab_grading::feedback::{self, Hidden};
use vklab_grading::student::ANSWERS;
use vklab_grading::verdict::rounded;
use vklab_lab::{Criterion, Lab, Test};
use vklab_report::{Named, page};
use vklab_results::FILE_NAME as RESULT;

use super::table::scored;
use super::{STYLE, link, lists};
use crate::class::folder::GradesFolder;
use crate::class::grade::Grade;
use crate::class::paths;

/// A page shows this much of a file, and links to the whole.
const SHOWN_CHARACTERS: usize = 200_000;
const SHOWN_LINES: usize = 5_000;
/// A browser runs the scripts in files with these endings.
const WEB_PAGES: [&str; 10] =
    ["html", "htm", "xhtml", "xht", "shtml", "svg", "svgz", "xml", "mht", "mhtml"];

pub(super) fn page(lab: &Lab, folder: &GradesFolder, grade: &Grade, files: &Files) -> String {
    let rubric = lab.grading.as_ref().map_or(&[][..], |grading| &grading.rubric);
    let has_questions = rubric.iter().any(is_manual);
    let mut code = Vec::from_iter(files.iter().filter(|it| ![ANSWERS, RESULT].contains(&&**it.0)));
    let wanted = lab.student_files();
    code.sort_by_key(|(name, _)| !wanted.contains(name));
    let body = html! {
        header {
            div {
                p.eyebrow { "vklab grades · " (lab.manifest.name) @if !grade.id.is_empty() { " · id " (grade.id) } }
                h1 { (grade.student) @if grade.late { " " span.chip { "late" } } }
                @if !grade.hand_in.is_none() {
                    p.quiet {
                        "Work " (grade.hand_in.version.work)
                        @if let Some(time) = &grade.hand_in.time { ", which the download dates " (time.replace('T', " ")) }
                    }
                }
            }
            nav {
                a href=(up_to(paths::CLASS_PAGE)) { "The class" }
                a href=(up_to(&paths::feedback(&grade.key))) { "Feedback" }
            }
            (tiles(rubric, grade))
            @for question in lists::questions_of(lab, grade) { p.notice { (question) } }
        }
        @if !grade.attachments.is_empty() {
            section #attachments { h2 { "Also handed in" } (attachments(&grade.attachments)) }
        }
        @if has_questions { section #answers { h2 { "Answers" } (answers(rubric, grade, files)) } }
        @if has_questions { section #plots { h2 { "Plots" } (plots(folder, grade, files)) } }
        section #code {
            h2 { "Code" }
            @for name in &grade.missing { p.notice { "No " (name) " could be taken from what was handed in." } }
            @if code.is_empty() && grade.missing.is_empty() { p.card.quiet { "There is none." } }
            @for (name, bytes) in code { (file(grade, name, bytes, true)) }
        }
        section #score { h2 { "Score" } (score(grade)) }
    };
    page::document(&grade.student, STYLE, body)
}

fn is_manual(criterion: &Criterion) -> bool {
    matches!(criterion.test, Test::Manual(_))
}

/// Links to a path that begins at the folder of grades, which is above this page's.
fn up_to(path: &str) -> String {
    format!("../{}", link::to(path))
}

fn tiles(rubric: &[Criterion], grade: &Grade) -> Markup {
    let of_kind = |manual: bool, name: &str| {
        let criteria = Vec::from_iter(rubric.iter().filter(|it| is_manual(it) == manual));
        let points = |criterion: &&Criterion| {
            let scored = scored(grade, criterion)?;
            scored.overridden.as_ref().filter(|_| !manual).map_or(scored.score, |it| it.was)
        };
        let most: f64 = criteria.iter().map(|criterion| criterion.points).sum();
        let sum = criteria.iter().map(points).sum::<Option<f64>>();
        (!criteria.is_empty()).then(|| (sum.map(rounded), format!("{name}, of {}", rounded(most))))
    };
    let whole =
        (grade.verdict.final_score(), format!("final score, of {}", grade.verdict.max_score));
    let tiles = [of_kind(false, "automatic score"), of_kind(true, "manual marks"), Some(whole)];
    html! {
        ul.tiles.few { @for (points, name) in tiles.iter().flatten() {
            li.card {
                @match points { Some(points) => b { (points) }, None => b.warning { "open" } }
                span.quiet { (name) }
            }
        } }
    }
}

fn attachments(paths: &[String]) -> Markup {
    let is_web_page = |path: &str| {
        path.rsplit_once('.')
            .is_some_and(|(_, ending)| WEB_PAGES.contains(&&*ending.to_lowercase()))
    };
    // A path has the folder of attachments and the student's own before the name that they gave.
    let name = |path: &str| path.splitn(3, '/').last().map(String::from);
    html! {
        ul.card.attachments { @for path in paths {
            li {
                a href=(up_to(path)) target="_blank" rel="noopener noreferrer" download[is_web_page(path)] {
                    @if let Some(name) = name(path) { (name) }
                }
                @if is_web_page(path) { " " span.quiet { "A browser that opens this file runs any script in it." } }
            }
        } }
    }
}

fn answers(rubric: &[Criterion], grade: &Grade, files: &Files) -> Markup {
    html! {
        @for criterion in rubric {
            @if let Test::Manual(question) = &criterion.test {
                p.question { b { (criterion.name) ", " (criterion.points) " points. " } (question) }
            }
        }
        @match files.get(ANSWERS) {
            Some(bytes) => (file(grade, ANSWERS, bytes, false)),
            None => p.card.quiet { (ANSWERS) " was not handed in." },
        }
    }
}

fn file(grade: &Grade, name: &str, bytes: &[u8], is_code: bool) -> Markup {
    let text = vklab_files::decode(bytes);
    let shown = &text[..text.char_indices().nth(SHOWN_CHARACTERS).map_or(text.len(), |it| it.0)];
    let lines = Vec::from_iter(shown.lines().take(SHOWN_LINES));
    let is_cut = shown.len() < text.len() || lines.len() < text.lines().count();
    let origin = grade.verdict.files.iter().find(|(wanted, _)| wanted == name);
    html! {
        div.card.file {
            h3 { (name) @if let Some((_, origin)) = origin { span.quiet { "from " (origin) } } }
            @if text.contains('\0') { p.quiet { "This is not a text file." } }
            @else if lines.is_empty() { p.quiet { "This file is empty." } }
            @else if is_code { ol.code { @for line in &lines { li { code { (line) } } } } }
            @else { p.prose { (lines.join("\n")) } }
            @if is_cut { p.notice { "This is only its beginning. The whole file is submissions/" (grade.submission) "/" (name) "." } }
        }
    }
}

fn plots(folder: &GradesFolder, grade: &Grade, files: &Files) -> Markup {
    if !files.contains_key(RESULT) {
        return html! { p.card.quiet { (RESULT) " was not handed in." } };
    }
    match vklab_results::read(&folder.submission(&grade.submission).join(RESULT)) {
        Ok(run) => html! {
            p.quiet { "These are from the " (RESULT) " that the student handed in. Nothing shows that it was not edited." }
            (vklab_report::report(&[Named { name: RESULT, run: &run }]).plots())
        },
        Err(error) => html! { p.card.quiet { (RESULT) " cannot be read: " (error.problem) } },
    }
}

fn score(grade: &Grade) -> Markup {
    html! { pre.card { (feedback::text(&grade.student, &grade.verdict, Hidden::Shown)) } }
}
