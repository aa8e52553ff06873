//! `class.html`: the whole class on one page.

use maud::{Markup, html};
use vklab_grading::disk;
use vklab_lab::Lab;
use vklab_report::page::{self, Script};

use super::similar::Similar;
use super::{STYLE, figures, lists, table};
use crate::class::grade::Grade;

const SORTING: &str = include_str!("sort.js");

pub(super) fn page(lab: &Lab, grades: &[Grade], similar: &Similar) -> String {
    let rubric = lab.grading.as_ref().map_or(&[][..], |grading| &grading.rubric);
    let max_score = rubric.iter().map(|criterion| criterion.points).sum();
    let mut scores = Vec::from_iter(grades.iter().filter_map(|grade| grade.verdict.final_score()));
    scores.sort_by(f64::total_cmp);
    let sections = [
        ("students", "Students", Some(table::students(rubric, grades, similar))),
        ("review", "To review", lists::open_questions(lab, grades)),
        ("adjustments", "Adjustments", lists::adjustments(grades)),
        ("vulkan", "Vulkan differs from the model", lists::disagreements(grades)),
        ("similar", "Hand-ins with the same code", Some(lists::same_code(similar))),
    ];
    let sections = sections.map(|(id, title, content)| Some((id, title, content?)));
    let body = html! {
        header {
            div { p.eyebrow { "vklab grades · " (lab.manifest.name) } h1 { (lab.manifest.title) } }
            nav { @for (id, title, _) in sections.iter().flatten() { a href={ "#" (id) } { (title) } } }
            (tiles(grades, similar, &scores, max_score))
        }
        section.only {
            div.cards.stretched {
                (figures::distribution(&scores, max_score).figure())
                div.stack { (figures::criteria(rubric, grades)) (figures::findings(grades)) (figures::wrong_outputs(grades)) }
            }
        }
        @for (id, title, content) in sections.iter().flatten() {
            section id=(id) { h2 { (title) } (content) }
        }
    };
    // No text on the page can hold the page's own hash, so none can bring a script that runs.
    let nonce = disk::hash(body.0.as_bytes());
    let title = format!("Grades of {}", lab.manifest.name);
    page::with_script(&title, STYLE, body, Script { code: SORTING, nonce: &nonce })
}

/// `scores` are the final ones, in order.
fn tiles(grades: &[Grade], similar: &Similar, scores: &[f64], max_score: f64) -> Markup {
    let of_scores = |figure: &dyn Fn() -> f64| {
        if scores.is_empty() { "n/m".into() } else { format!("{:.1}", figure()) }
    };
    let mean = of_scores(&|| scores.iter().sum::<f64>() / scores.len() as f64);
    let median = of_scores(&|| (scores[(scores.len() - 1) / 2] + scores[scores.len() / 2]) / 2.0);
    let count =
        |has: &dyn Fn(&Grade) -> bool| grades.iter().filter(|it| has(it)).count().to_string();
    let was_checked = grades.iter().flat_map(|it| &it.verdict.vulkan).any(|it| it.device.is_some());
    let differing = if was_checked {
        count(&|grade| !lists::disagreements_of(grade).is_empty())
    } else {
        "n/m".into()
    };
    let tiles = [
        (grades.len().to_string(), "students"),
        (mean, &format!("mean, of {max_score}")),
        (median, "median"),
        (count(&|grade| grade.verdict.has_full_marks()), "with full marks"),
        ((grades.len() - scores.len()).to_string(), "need review"),
        (count(&|grade| grade.late), "late"),
        (count(&|grade| similar.has_the_starter(grade)), "unchanged starters"),
        (count(&|grade| !grade.verdict.wrong_cases.is_empty()), "with a wrong output"),
        (differing, "differ on Vulkan"),
    ];
    html! { ul.tiles { @for (figure, name) in tiles { li.card { b { (figure) } span.quiet { (name) } } } } }
}
