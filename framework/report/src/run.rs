//! A run, for the terminal.

use vklab_results::{Cache, Case, Clock, Metric, Run, Status};

use crate::figure::{self, UNKNOWN, device_label, devices_label, or_unknown, varying};
use crate::text::plural;
use crate::{Table, counters, matrix, printable, problems};

pub fn run(run: &Run) -> String {
    let sections = [
        heading(run),
        table(run),
        matrix::render(run),
        counters::all(run),
        counters::listings(run),
        problems::render(run),
        remarks(run),
        tally(run),
    ];
    printable(
        &Vec::from_iter(sections.into_iter().filter(|section| !section.is_empty())).join("\n"),
    )
}

fn heading(run: &Run) -> String {
    let mut text = format!("{}: {}\n", run.experiment, run.title);
    for (place, device) in run.devices.iter().enumerate() {
        text += &format!(
            "device {}: {}, {}\n",
            device_label(run, place),
            device.info.name,
            device.info.driver
        );
    }
    let (varying, mut fixed) =
        (varying(run), run.cases.first().map(|case| case.params.clone()).unwrap_or_default());
    fixed.retain(|name, _| !varying.contains(&name));
    let settings = [
        run.sweep.as_ref().map(|sweep| format!("sweep {sweep}")),
        Some(format!("seed {}", run.seed)),
        Some(figure::case_label(run, &fixed)),
    ];
    text + &Vec::from_iter(settings.into_iter().flatten().filter(|part| !part.is_empty()))
        .join(", ")
        + "\n"
}

/// The manifest's columns, or else every metric; and of the model's counters only the chief ones.
fn columns(run: &Run) -> Vec<&str> {
    let (known, models) = (
        figure::metric_names(run),
        run.devices.iter().filter(|device| device.info.is_model).count(),
    );
    let mut columns: Vec<&str> = match &run.view.columns[..] {
        [] => known
            .iter()
            .map(|name| name.as_str())
            .filter(|name| !counters::is_counter(name))
            .collect(),
        // The model has no times at all, and a column of n/m would tell nothing.
        wanted => wanted
            .iter()
            .filter(|name| models < run.devices.len() || known.contains(name))
            .map(String::as_str)
            .collect(),
    };
    let counters: Vec<_> = counters::headline(run).filter(|name| !columns.contains(name)).collect();
    columns.extend(counters);
    columns
}

fn table(run: &Run) -> String {
    if run.cases.is_empty() {
        return String::new();
    }
    let params = varying(run);
    let metrics = columns(run);
    let has_devices = run.cases.iter().any(|case| case.devices != run.cases[0].devices);
    let spread_after = |name: &str| name == "time";

    let (mut names, mut sources) = (Vec::new(), Vec::new());
    names.extend(has_devices.then_some("device"));
    names.extend(params.iter().map(|name| name.as_str()));
    sources.resize(names.len(), "");
    for name in &metrics {
        let source = run
            .cases
            .iter()
            .find_map(|case| case.metrics.get(*name))
            .map(|metric| metric.source.name());
        names.push(*name);
        sources.push(source.unwrap_or_default());
        if spread_after(name) {
            names.extend(["spread", "samples"]);
            sources.extend(["", ""]);
        }
    }
    let mut table = Table::default();
    table.numbers(0..names.len());
    table.row(names.into_iter().chain(["status"]));
    if sources.iter().any(|source| !source.is_empty()) {
        table.row(sources.into_iter().chain([""]));
    }

    for case in &run.cases {
        let mut cells = Vec::from_iter(has_devices.then(|| devices_label(run, &case.devices)));
        cells.extend(params.iter().map(|name| figure::param(run, name, &case.params[*name])));
        for name in &metrics {
            let metric = case.metrics.get(*name);
            cells.push(metric.map_or(UNKNOWN.into(), marked));
            if spread_after(name) {
                let sampling = metric.and_then(|metric| metric.sampling);
                cells.push(or_unknown(
                    sampling
                        .and_then(|sampling| sampling.spread)
                        .map(|spread| format!("{:.1}%", 100.0 * spread)),
                ));
                cells.push(or_unknown(sampling.map(|sampling| sampling.samples)));
            }
        }
        table.row(cells.into_iter().chain([status(case)]));
    }
    table.render()
}

fn marked(metric: &Metric) -> String {
    let noisy = metric.sampling.is_some_and(|sampling| sampling.noisy);
    format!("{}{}", if noisy { "~" } else { "" }, figure::metric(metric))
}

pub(crate) fn status(case: &Case) -> String {
    match case.status {
        Status::Fail | Status::Error => case.status.name().to_uppercase(),
        other => other.name().into(),
    }
}

fn remarks(run: &Run) -> String {
    let mut lines: Vec<_> = run.notices.iter().map(|notice| format!("note: {notice}\n")).collect();
    for (note, cases) in problems::gather(run, |case| case.notes.clone()) {
        let only = if cases.len() == run.cases.len() {
            String::new()
        } else {
            format!(" ({})", problems::cases(run, &cases))
        };
        lines.push(format!("note: {note}{only}\n"));
    }

    let sampled = || {
        run.cases
            .iter()
            .flat_map(|case| &case.metrics)
            .filter_map(|(name, metric)| Some((name, metric.sampling?)))
    };
    let mut on_host: Vec<_> = sampled()
        .filter(|(_, sampling)| sampling.clock == Clock::Host)
        .map(|(name, _)| format!("`{name}`"))
        .collect();
    on_host.sort();
    on_host.dedup();
    if !on_host.is_empty() {
        lines.push(format!(
            "note: the host's clock gave {}, so submitting and waiting count too\n",
            on_host.join(", ")
        ));
    }
    if sampled().any(|(_, sampling)| sampling.cache == Cache::Cold) {
        lines.push("note: caches were overwritten before each sample\n".into());
    }
    let is_noisy = |case: &&Case| {
        case.metrics.values().any(|metric| metric.sampling.is_some_and(|sampling| sampling.noisy))
    };
    match run.cases.iter().filter(is_noisy).count() {
        0 => {}
        noisy => lines.push(format!(
            "warning: {} stayed noisy (~); stop other work, or sample for longer with --budget\n",
            plural(noisy, "case")
        )),
    }
    lines.concat()
}

fn tally(run: &Run) -> String {
    let counts = [
        (Status::Pass, "passed"),
        (Status::Fail, "failed"),
        (Status::Error, "in error"),
        (Status::Skip, "skipped"),
    ];
    let counts = counts
        .iter()
        .filter(|(status, _)| run.count(*status) > 0)
        .map(|(status, verb)| format!("{} {verb}", run.count(*status)));
    let parts = counts.chain((!run.complete).then(|| "stopped before the rest".into()));
    format!("{}: {}\n", plural(run.cases.len(), "case"), Vec::from_iter(parts).join(", "))
}
