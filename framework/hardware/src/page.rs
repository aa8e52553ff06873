//! The outcome as an HTML page, with the report of its results below the checks.

use maud::{Markup, html};
use vklab_report::{Named, page};
use vklab_results::Run;

use crate::check::Check;
use crate::outcome::{Outcome, Verdict, tally};
use crate::summary::{skipped_names, title};

const STYLE: &str = include_str!("page.css");

pub(crate) fn page(outcome: &Outcome, runs: &[&Run]) -> String {
    let named = Vec::from_iter(runs.iter().map(|run| Named { name: &run.experiment, run }));
    let colour = match outcome.verdict {
        Verdict::Passed => "pass",
        Verdict::Failed => "fail",
        Verdict::Incomplete | Verdict::NoCard => "warning",
    };
    let failures = Vec::from_iter(outcome.failures());
    let skips = outcome.skips();
    let checks = html! {
        header {
            div { p.eyebrow { "vklab hardware" } h1 class=(colour) { (outcome.headline()) } }
            p { (outcome.subject()) }
        }
        @if !failures.is_empty() {
            section #failed { h2 { "Failed" } ul.card.reasons {
                @for check in failures { li { b { (title(check)) } p { (check.judgement.detail) } } }
            } }
        }
        @if !skips.is_empty() {
            section #skipped { h2 { "Not checked" } ul.card.reasons {
                @for (reason, checks) in &skips {
                    li { (reason) p.quiet { (skipped_names(checks).join("\n")) } }
                }
            } }
        }
        section #checks { h2 { "All checks" } div.card.groups {
            @for (name, checks) in outcome.groups() { (group(name, checks)) }
        } }
    };
    vklab_report::report(&named).html_below("vklab hardware", STYLE, checks)
}

fn group(name: &str, checks: &[Check]) -> Markup {
    let [passed, failed, skipped] = tally(checks);
    let rows = html! {
        table.rows { tbody {
            @for Check { kind, name, judgement, .. } in checks {
                tr {
                    td class={ "words " (judgement.status.name()) } { (judgement.status.name()) }
                    td.words { (kind.name()) }
                    td.words.long { (name) }
                    td.words.long { (judgement.detail) }
                }
            }
        } }
    };
    html! {
        details {
            summary {
                span.fail[failed > 0] { (name) }
                span.quiet { (passed) " passed, " (failed) " failed, " (skipped) " skipped" }
            }
            (page::scrolling(name, rows))
        }
    }
}
