//! The terminal's table of cases, with its bars.

use vklab_results::{Case, Metric, MetricSource, Run};

use crate::figure::{self, UNKNOWN, devices_label, or_unknown, varying};
use crate::{Provenance, Table, columns};

/// A table that would be wider gives up what tells least.
const WIDTH: usize = 110;
/// Between two columns of a [`Table`].
const GAP: usize = 2;
/// More cases than these are not listed a second time for their counters alone.
const FEW_CASES: usize = 12;
const BAR: usize = 10;

struct Column {
    name: String,
    source: &'static str,
    cells: Vec<String>,
    is_number: bool,
}

impl Column {
    fn new(run: &Run, name: &str, cell: impl Fn(&Case) -> String) -> Self {
        let cells = run.cases.iter().map(cell).collect();
        Self { name: name.into(), source: "", cells, is_number: true }
    }

    fn words(self) -> Self {
        Self { is_number: false, ..self }
    }

    fn is_unknown(&self) -> bool {
        self.cells.iter().all(|cell| cell == UNKNOWN)
    }
}

pub(crate) fn render(run: &Run) -> String {
    if run.cases.is_empty() {
        return String::new();
    }
    let (keys, chief) = (keys(run), columns::chief(run));
    let status = [Column::new(run, "status", crate::run::status).words()];
    let counters = columns::counters(run, &chief);
    let counters = Vec::from_iter(counters.iter().map(|name| figures(run, name)));
    let mut metrics = metrics(run, &chief);

    if fits(&[&keys, &metrics, &counters, &status]) {
        return table(&[&keys, &metrics, &counters, &status]);
    }
    let mut below = String::new();
    if !fits(&[&keys, &metrics, &status]) {
        let unknown = metrics.extract_if(.., |column| column.is_unknown());
        let names = Vec::from_iter(unknown.map(|column| column.name));
        if !names.is_empty() {
            below += &format!("{UNKNOWN} in every case: {}\n", names.join(", "));
        }
    }
    if !fits(&[&keys, &metrics, &status]) {
        metrics.retain(|column| column.name != "samples" || !column.source.is_empty());
    }
    // The last columns move to a second table, but never a bar or what comes before it.
    let fixed = metrics.iter().position(|column| column.name.is_empty()).map_or(1, |bar| bar + 1);
    let mut rest = Vec::new();
    while metrics.len() > fixed && !fits(&[&keys, &metrics, &status]) {
        rest.splice(..0, metrics.pop());
    }
    // Counters take what room is left, in either table, if they tell the cases apart.
    let (mut left_out, may_repeat) = (Vec::new(), !rest.is_empty() || run.cases.len() <= FEW_CASES);
    for counter in counters {
        let (varies, one) = (counter.cells.iter().any(|cell| *cell != counter.cells[0]), [counter]);
        if varies && rest.is_empty() && fits(&[&keys, &metrics, &one, &status]) {
            metrics.extend(one);
        } else if varies && may_repeat && fits(&[&keys, &rest, &one]) {
            rest.extend(one);
        } else {
            left_out.extend(one.map(|column| column.name));
        }
    }
    if !rest.is_empty() {
        below += &format!("\n{}", table(&[&keys, &rest]));
    }
    if !left_out.is_empty() {
        below += &format!("also in --json and --out: {}\n", left_out.join(", "));
    }
    table(&[&keys, &metrics, &status]) + &below
}

/// What tells the cases apart.
fn keys(run: &Run) -> Vec<Column> {
    let has_devices = columns::has_devices(run);
    let device = |case: &Case| devices_label(run, &case.devices);
    let param =
        |name: &String| Column::new(run, name, |case| figure::param(run, name, &case.params[name]));
    let params = varying(run).into_iter().map(param);
    has_devices.then(|| Column::new(run, "device", device)).into_iter().chain(params).collect()
}

fn metrics(run: &Run, names: &[&str]) -> Vec<Column> {
    let barred = columns::barred(run, names);
    let mut columns = Vec::new();
    for &name in names {
        columns.push(figures(run, name));
        if let Some((_, full)) = barred.filter(|(barred, _)| *barred == name) {
            let cell = |case: &Case| {
                let metric = case.metrics.get(name)?;
                Some(bar(metric.value / full, Provenance::of(run, case, metric.source)))
            };
            columns.push(Column::new(run, "", |case| cell(case).unwrap_or_default()).words());
        }
        // A prediction stands next to the time, and what describes either follows both.
        let last_time = if names.contains(&"predicted_time") { "predicted_time" } else { "time" };
        if name == last_time {
            columns.extend(about_time(run).filter(|column| !column.is_unknown()));
        }
    }
    columns
}

fn about_time(run: &Run) -> impl Iterator<Item = Column> {
    let sampling = |case: &Case| case.metrics.get("time")?.sampling;
    let spread =
        |case: &Case| or_unknown(sampling(case).and_then(|it| it.spread).map(figure::percent));
    let bound = |case: &Case| or_unknown(crate::limits::bound(case).map(figure::bound_name));
    [
        Column::new(run, "bound", bound).words(),
        Column::new(run, "spread", spread),
        Column::new(run, "samples", |case| or_unknown(sampling(case).map(|it| it.samples))),
    ]
    .into_iter()
}

/// Where a column's sources differ, its heading cannot name one, and each estimate has a sign.
fn figures(run: &Run, name: &str) -> Column {
    let mut sources = run.cases.iter().filter_map(|case| Some(case.metrics.get(name)?.source));
    let first = sources.next();
    let is_mixed = sources.any(|source| Some(source) != first);
    let marked = |metric: &Metric| match metric.sampling {
        Some(sampling) if sampling.noisy => format!("~{}", figure::metric(metric)),
        _ if is_mixed && metric.source == MetricSource::Estimated => {
            Provenance::Estimated.sign(&figure::metric(metric))
        }
        _ => figure::metric(metric),
    };
    let source = if is_mixed { "≈ estimated" } else { first.map_or("", MetricSource::name) };
    Column {
        source,
        ..Column::new(run, name, |case| or_unknown(case.metrics.get(name).map(marked)))
    }
}

/// Only a figure that can be trusted for a GPU gets a solid bar.
fn bar(share: f64, provenance: Provenance) -> String {
    let cells = share.clamp(0.0, 1.0) * BAR as f64;
    let rough = |glyph: &str| match cells.round() as usize {
        0 if cells > 0.0 => "·".into(),
        count => glyph.repeat(count),
    };
    match provenance {
        Provenance::Estimated | Provenance::Spec => rough("░"),
        Provenance::Software => rough("-"),
        Provenance::Measured | Provenance::Counted | Provenance::Compiled => {
            let eighths = ((cells * 8.0).round() as usize).max(usize::from(cells > 0.0));
            "█".repeat(eighths / 8) + ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8]
        }
    }
}

fn fits(groups: &[&[Column]]) -> bool {
    let width = |column: &Column| {
        let texts = column.cells.iter().chain([&column.name]).map(String::as_str);
        texts.chain([column.source]).map(|text| text.chars().count()).max().unwrap_or_default()
    };
    groups.iter().copied().flatten().map(|column| width(column) + GAP).sum::<usize>() <= WIDTH + GAP
}

fn table(groups: &[&[Column]]) -> String {
    let columns = Vec::from_iter(groups.iter().copied().flatten());
    let mut table = Table::default();
    table.numbers((0..columns.len()).filter(|&place| columns[place].is_number));
    table.row(columns.iter().map(|column| &column.name));
    if columns.iter().any(|column| !column.source.is_empty()) {
        table.row(columns.iter().map(|column| column.source));
    }
    for row in 0..columns.first().map_or(0, |column| column.cells.len()) {
        table.row(columns.iter().map(|column| &column.cells[row]));
    }
    table.render()
}
