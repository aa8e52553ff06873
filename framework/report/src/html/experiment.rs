//! One experiment's section: what ran, then its pictures, then its tables.

use maud::{Markup, html};
use vklab_results::{Case, Run};

use super::{cases, distinct, grouped, heat, limits, pictures, plots, roofline, shader, subject};
use crate::plot::Chart;
use crate::provenance::is_software;
use crate::{Named, problems};

/// One mistake often shows in every case, and would push the plots off the screen.
const UNFOLDED_PROBLEMS: usize = 2;
const MAX_PROBLEMS: usize = 50;

pub(super) struct Experiment<'a> {
    /// At least one, each with a name that tells it from the others.
    runs: Vec<(String, &'a Run)>,
    /// Each with a name for its file.
    pub charts: Vec<(String, Chart)>,
    /// How many of them the manifest declares. Rooflines follow those.
    declared: usize,
    /// Why a plot that the manifest declares is not there.
    omissions: Vec<String>,
}

impl<'a> Experiment<'a> {
    pub fn new(results: Vec<Named<'a>>) -> Self {
        let names = subject::names(&results);
        let subjects = subject::all(&results, &names);
        let (mut charts, mut omissions) = (Vec::new(), Vec::new());
        let declared = results.iter().flat_map(|result| &result.run.view.plots);
        for (_, same) in grouped(declared, |plot| (&plot.x, &plot.y, &plot.series, &plot.title)) {
            match plots::charts(same[0], &subjects) {
                Ok(made) => charts.extend(made),
                Err(why) => omissions
                    .push(format!("No plot of {} against {}: {why}.", same[0].y, same[0].x)),
            }
        }
        let declared = charts.len();
        charts.extend(roofline::charts(&subjects));
        let runs = names.into_iter().zip(results.iter().map(|result| result.run)).collect();
        Self { runs, charts, declared, omissions }
    }

    pub fn name(&self) -> &str {
        &self.runs[0].1.experiment
    }

    pub fn title(&self) -> &str {
        &self.runs[0].1.title
    }

    pub fn render(&self) -> Markup {
        let in_software =
            self.runs.iter().flat_map(|(_, run)| &run.devices).filter(|it| is_software(it));
        let in_software = distinct(in_software.map(|device| device.info.name.as_str()));
        let notices =
            self.runs.iter().flat_map(|(name, run)| run.notices.iter().map(move |it| (name, it)));
        let notices = grouped(notices, |(_, notice)| *notice);
        let cases = self.runs.iter().flat_map(|(_, run)| &run.cases);
        let blind_spots = distinct(cases.flat_map(|case| &case.not_modelled).map(String::as_str));
        let is_only = self.runs.len() == 1;
        // The rooflines of several machines start a row, so that they stand side by side.
        let (above, below) = self.charts.split_at(if is_only { 0 } else { self.declared });
        html! {
            ul.runs { @for (name, run) in &self.runs { li { b { (name) } (summary(run)) } } }
            @if !in_software.is_empty() {
                p.notice {
                    b { (in_software.join(" and ")) " runs on the CPU." }
                    " Its times, marked † and with struck markers, do not show how a GPU behaves."
                }
            }
            @if !blind_spots.is_empty() {
                p.notice { b { "The model leaves out" } " " (blind_spots.join("; and ")) "." }
            }
            @for (name, run) in &self.runs { (self::problems(name, run)) }
            div.cards.pictures { @for (name, run) in &self.runs { (pictures::render(name, run)) } }
            @if !above.is_empty() { div.cards.declared { @for (_, chart) in above { (chart.figure()) } } }
            div.cards {
                @for (_, chart) in below { (chart.figure()) }
                @for (name, run) in &self.runs { (limits::render(name, run)) }

            }
            ul.notes {
                @for omission in &self.omissions { li.quiet { (omission) } }
                @for (notice, runs) in &notices {
                    li.quiet { b { (Vec::from_iter(runs.iter().map(|(name, _)| name.as_str())).join(", ")) ": " } (notice) }
                }
            }
            @for (name, run) in &self.runs { (heat::render(name, run)) }
            @for (name, run) in &self.runs { (cases::render(name, run, is_only)) }
            (shader::render(&self.runs))
        }
    }
}

fn summary(run: &Run) -> Markup {
    let sweep = run.sweep.as_ref().map(|sweep| format!("sweep {sweep}, ")).unwrap_or_default();
    html! {
        span.fail[run.has_failed()].warning[!run.has_failed() && !run.complete] { (crate::run::tally(run).trim_end()) }
        span.quiet { (sweep) "seed " (run.seed) }
    }
}

fn problems(name: &str, run: &Run) -> Markup {
    let mut all = problems::all(run);
    all.sort_by_key(|(label, ..)| ["warning", "skip"].iter().position(|mild| mild == label));
    let shown = &all[..all.len().min(MAX_PROBLEMS)];
    let (first, rest) = shown.split_at(shown.len().min(UNFOLDED_PROBLEMS));
    let list = |part: &[(String, String, Vec<&Case>)]| {
        html! {
            ul {
                @for (label, message, cases) in part {
                    li {
                        span class=(label.to_lowercase()) { (label) } " " (problems::cases(run, cases))
                        pre { (message) }
                    }
                }
            }
        }
    };
    let is_grave = all.iter().any(|(label, ..)| label != "skip");
    html! {
        @if !all.is_empty() {
            details.card.problems open[is_grave] {
                summary { (if is_grave { "Problems" } else { "Skipped cases" }) " " span.quiet { (name) } }
                (list(first))
                @if !rest.is_empty() { details { summary { (rest.len()) " more" } (list(rest)) } }
                @if all.len() > MAX_PROBLEMS {
                    p.quiet { "And " (all.len() - MAX_PROBLEMS) " more, which the result's JSON has." }
                }
            }
        }
    }
}
