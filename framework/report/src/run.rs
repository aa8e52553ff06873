//! A run, for the terminal.

use vklab_results::{Cache, Case, Clock, Run, Status};

use crate::figure::{self, device_label, varying};
use crate::text::plural;
use crate::{cases, counters, grids, limits, matrix, printable, problems};

pub fn run(run: &Run) -> String {
    let sections = [
        heading(run),
        cases::render(run),
        limits::render(run),
        matrix::render(run),
        grids::render(run),
        counters::all(run),
        counters::listings(run),
        problems::render(run),
        notices(run) + pictures(run) + &remarks(run),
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

pub(crate) fn status(case: &Case) -> String {
    match case.status {
        Status::Fail | Status::Error => case.status.name().to_uppercase(),
        other => other.name().into(),
    }
}

fn pictures(run: &Run) -> &'static str {
    match run.cases.iter().any(|case| !case.pictures.is_empty()) {
        true => "note: this lab draws pictures, which the report.html of --out shows\n",
        false => "",
    }
}

fn notices(run: &Run) -> String {
    run.notices.iter().map(|notice| format!("note: {notice}\n")).collect()
}

/// On the cases and their sampling, as lines that start with `note:` or `warning:`.
pub(crate) fn remarks(run: &Run) -> String {
    let mut lines = Vec::new();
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

pub(crate) fn tally(run: &Run) -> String {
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
