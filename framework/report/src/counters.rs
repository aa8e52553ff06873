//! What the model counted: a case's counters, and its shader with the costly lines marked.

use vklab_device::{Counter, Unit};
use vklab_results::{Case, Line, Run, Status};

use crate::{Table, figure, problems};

/// The counters that a table of several cases shows, where they are not all zero.
const HEADLINE: [Counter; 7] = [
    Counter::Instructions,
    Counter::GlobalBytes,
    Counter::GlobalLoadSectors,
    Counter::SharedBankConflicts,
    Counter::DivergentBranches,
    Counter::LaneUtilization,
    Counter::LinkBytes,
];
/// Beyond this many lines, only those that access memory or have a remark are listed.
const SHORT_LISTING: usize = 40;

pub(crate) fn is_counter(name: &str) -> bool {
    Counter::named(name).is_some()
}

pub(crate) fn headline(run: &Run) -> impl Iterator<Item = &'static str> {
    let is_telling = |name: &&str| {
        run.cases
            .iter()
            .any(|case| case.metrics.get(*name).is_some_and(|metric| metric.value > 0.0))
    };
    HEADLINE
        .into_iter()
        .map(Counter::name)
        .filter(move |name| run.cases.len() > 1 && is_telling(name))
}

/// All counters of a run's only case, in two columns.
pub(crate) fn all(run: &Run) -> String {
    let [case] = &run.cases[..] else { return String::new() };
    let counters = case
        .metrics
        .iter()
        .filter(|(name, _)| is_counter(name) && run.devices[0].info.capabilities.counts);
    let cells: Vec<_> =
        counters.map(|(name, metric)| [name.clone(), figure::metric(metric)]).collect();
    if cells.is_empty() {
        return String::new();
    }
    let (left, right) = cells.split_at(cells.len().div_ceil(2));
    let mut table = Table::default();
    table.numbers([1, 4]);
    for (place, cell) in left.iter().enumerate() {
        table.row(
            [
                cell.as_slice(),
                &[String::new()],
                right.get(place).map_or(&[], |cell| cell.as_slice()),
            ]
            .concat(),
        );
    }
    format!("counters (counted)\n{}", table.render())
}

/// Each shader as its largest case ran it.
pub(crate) fn listings(run: &Run) -> String {
    let instructions = |line: &Line| line.count(Counter::Instructions);
    let total = |case: &Case| case.lines.iter().map(instructions).sum::<f64>();
    let files = problems::gather(run, |case| {
        let mut files: Vec<_> = case
            .lines
            .iter()
            .filter(|_| case.status == Status::Pass || run.cases.len() == 1)
            .map(|line| line.file.clone())
            .collect();
        files.dedup();
        files
    });

    let mut sections = Vec::new();
    for (file, cases) in files {
        let Some(case) = cases.into_iter().max_by(|a, b| total(a).total_cmp(&total(b))) else {
            continue;
        };
        let lines: Vec<_> = case.lines.iter().filter(|line| line.file == file).collect();
        let is_costly = |line: &&&Line| {
            let mut requests =
                Counter::gradable().filter(|counter| counter.info().unit == Unit::Requests);
            !line.remarks.is_empty() || requests.any(|counter| line.count(counter) > 0.0)
        };
        let is_shown = |line: &&&Line| {
            is_costly(line) || (lines.len() <= SHORT_LISTING && !line.counters.is_empty())
        };
        let (label, all) = (problems::cases(run, &[case]), total(case).max(1.0));
        let mut text = format!(
            "{file}{}{label}: each line's share of the instructions\n",
            if label.is_empty() { "" } else { ", " }
        );
        for line in lines.iter().filter(is_shown) {
            let (number, source) = (line.line, line.source.as_deref().unwrap_or_default());
            text += &format!(
                "{:5.1}% {number:>4} | {}\n",
                100.0 * instructions(line) / all,
                source.trim_end()
            );
            line.remarks
                .iter()
                .for_each(|remark| text += &format!("{:>11} ^ line {number}: {remark}\n", ""));
        }
        sections.push(text);
    }
    sections.join("\n")
}
