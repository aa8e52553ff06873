//! Each shader, line by line, with what the model counted and found there.

use std::collections::BTreeMap;

use maud::{Markup, html};
use vklab_device::{Counter, Finding};
use vklab_results::{Case, Line, Run};

use super::distinct;
use crate::figure::{self, quantity};
use crate::{page, problems};

/// Headings, and the counters that add up to each. A column that would be empty is left out.
const COLUMNS: [(&str, &[&str]); 7] = [
    ("instructions", &["instructions"]),
    (
        "global requests",
        &["global_load_requests", "global_store_requests", "global_atomic_requests"],
    ),
    ("sectors", &["global_load_sectors", "global_store_sectors"]),
    ("LDS requests", &["shared_load_requests", "shared_store_requests", "shared_atomic_requests"]),
    ("bank conflicts", &["shared_bank_conflicts"]),
    ("divergent branches", &["divergent_branches"]),
    ("barriers", &["barriers"]),
];

#[derive(Default)]
struct Row<'a> {
    source: Option<&'a str>,
    counts: Option<&'a Line>,
    /// Each with whether the row is only its other line.
    findings: Vec<(&'a Finding, bool)>,
}

fn sum(line: &Line, counters: &[&str]) -> f64 {
    counters.iter().filter_map(|name| line.counters.get(*name)).sum()
}

fn instructions(case: &Case, file: &str) -> f64 {
    let lines = case.lines.iter().filter(|line| line.file == file);
    lines.map(|line| sum(line, &["instructions"])).sum()
}

/// A file's listing starts unfolded the first time, and wherever it has a finding.
pub(super) fn render(runs: &[(String, &Run)]) -> Markup {
    let (mut listings, mut seen) = (Vec::new(), Vec::new());
    for (name, run) in runs {
        let files = run.cases.iter().flat_map(|case| {
            let found = case.findings.iter().filter(|finding| finding.source.is_some());
            case.lines.iter().map(|line| &line.file).chain(found.flat_map(|finding| &finding.file))
        });
        for file in distinct(files) {
            listings.push(listing(name, run, file, !seen.contains(&file)));
            seen.push(file);
        }
    }
    html! { @for listing in listings { (listing) } }
}

/// The counts are those of the case that ran the file most, and the findings are of all cases.
fn rows<'a>(run: &'a Run, case: Option<&'a Case>, file: &str) -> BTreeMap<usize, Row<'a>> {
    let mut rows = BTreeMap::<usize, Row>::new();
    for line in case.iter().flat_map(|case| &case.lines).filter(|line| line.file == file) {
        let row = rows.entry(line.line).or_default();
        (row.source, row.counts) = (line.source.as_deref(), Some(line));
    }
    let findings = run.cases.iter().flat_map(|case| &case.findings);
    for finding in findings.filter(|finding| finding.file.as_deref() == Some(file)) {
        let other = finding.other_line.filter(|_| finding.other_line != finding.line);
        for (number, source, is_other) in
            [(finding.line, &finding.source, false), (other, &finding.other_source, true)]
        {
            let Some(row) = number.map(|number| rows.entry(number).or_default()) else { continue };
            row.source = row.source.or(source.as_deref());
            // Other cases repeat a finding with other indices in its message.
            let key = |it: &Finding| (it.kind, it.severity, it.line, it.other_line);
            if row.findings.iter().all(|(known, _)| key(known) != key(finding)) {
                row.findings.push((finding, is_other));
            }
        }
    }
    rows
}

fn listing(name: &str, run: &Run, file: &str, is_first: bool) -> Markup {
    let ran = run.cases.iter().filter(|case| case.lines.iter().any(|line| line.file == file));
    let case = ran.max_by(|a, b| instructions(a, file).total_cmp(&instructions(b, file)));
    let rows = rows(run, case, file);
    let total = case.map_or(0.0, |case| instructions(case, file)).max(1.0);
    let counted = || rows.values().filter_map(|row| row.counts);
    let columns = Vec::from_iter(
        COLUMNS.iter().filter(|(_, names)| counted().any(|line| sum(line, names) > 0.0)),
    );
    let lanes = |line: &Line| line.counters.get(Counter::LaneUtilization.name()).copied();
    let has_idle_lanes = counted().filter_map(lanes).any(|share| share < 1.0);
    let span = columns.len() + usize::from(has_idle_lanes) + 2;
    let is_gap =
        |number: usize| rows.range(..number).next_back().is_some_and(|(last, _)| last + 1 < number);

    let table = html! {
        table.rows.listing {
            thead { tr {
                th { "line" } th { "share" } th.words { "source" }
                @for (heading, _) in &columns { th { (heading) } }
                @if has_idle_lanes { th { "lanes active" } }
            } }
            tbody { @for (&number, row) in &rows {
                @if is_gap(number) { tr.gap { td { "⋮" } } }
                tr {
                    td.line { (number) }
                    @match row.counts.map(|line| figure::percent(sum(line, &["instructions"]) / total)) {
                        Some(_) if row.counts.is_some_and(|line| line.counters.is_empty()) => td {},
                        Some(share) => td.share style={ "--share:" (share) } { (share) },
                        None => td { (page::unknown()) },
                    }
                    td.words.source { code { (row.source.unwrap_or_default().trim_end()) } }
                    @for (_, names) in &columns {
                        td { @if let Some(count) = row.counts.map(|line| sum(line, names)).filter(|count| *count > 0.0) { (quantity(count, "")) } }
                    }
                    @if has_idle_lanes { td { @if let Some(share) = row.counts.and_then(lanes) { (figure::percent(share)) } } }
                }
                (remarks(row, span))
            } }
        }
    };
    let label = case.map(|case| problems::cases(run, &[case])).filter(|label| !label.is_empty());
    html! {
        details.card open[is_first || rows.values().any(|row| !row.findings.is_empty())] {
            summary {
                (file) " "
                span.quiet { (name) @if case.is_some() { ", counted" } @if let Some(label) = label { " at " (label) } }
            }
            (page::scrolling(file, table))
        }
    }
}

fn remarks(row: &Row, span: usize) -> Markup {
    // Where two lines race both ways, each has its own finding and needs no pointer to the other's.
    let is_mirrored = |&(finding, is_other): &(&Finding, bool)| {
        is_other && row.findings.iter().any(|(own, _)| own.other_line == finding.line)
    };
    let below =
        |content: Markup| html! { tr.remark { td {} td.words colspan=(span) { (content) } } };
    html! {
        @for &(finding, is_other) in row.findings.iter().filter(|it| !is_mirrored(it)) {
            (below(html! {
                p.finding.wrong[finding.is_error()] {
                    b { (if finding.is_error() { "error" } else { "warning" }) ", " (finding.kind.name()) ": " }
                    @match finding.line.filter(|_| is_other) {
                        Some(line) => { "see line " (line) }
                        None => (finding.message),
                    }
                }
            }))
        }
        @for remark in row.counts.iter().flat_map(|line| &line.remarks) { (below(html! { p { (remark) } })) }
    }
}
