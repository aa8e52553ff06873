//! For a lab on pairs of devices: the figure from each device to each other, as heat maps.

use maud::{Markup, html};
use vklab_results::{Case, Run, Scale, Status};

use super::curves::is_shown;
use super::grouped;
use crate::figure::{self, device_label, varying};
use crate::plot::{Axis, span};
use crate::text::plural;
use crate::{Provenance, page};

const MAX_MAPS: usize = 64;
/// Shades, in percent of the full colour. None lies where neither dark nor light text is legible.
const SHADES: [u32; 6] = [10, 22, 35, 48, 84, 100];

/// The figure is the first plot's, or else the time. All maps of a result share their shades.
pub(super) fn render(name: &str, run: &Run) -> Markup {
    let metric = run.view.plots.first().map_or("time", |plot| &plot.y);
    let pairs = || run.cases.iter().filter(|case| case.devices.len() == 2);
    let shown = || pairs().filter(|case| is_shown(case, metric));
    let Some(sample) = shown().next() else { return html! {} };
    let unit = sample.metrics[metric].unit.as_str();
    let provenance = Provenance::of(run, sample, sample.metrics[metric].source);
    let values = Vec::from_iter(shown().map(|case| case.metrics[metric].value));
    let mut scale = Axis::figure(metric, unit, &values, None);
    // From zero, so that a percent of noise between equal links does not look like a difference.
    let (low, high) = span(&values);
    scale.range = (if scale.scale == Scale::Log { low } else { low.min(0.0) }, high);

    let params = varying(run);
    let label = |case: &&Case| {
        let value =
            |name: &&String| figure::param(run, name, &case.params[*name]).replace(' ', "\u{a0}");
        Vec::from_iter(params.iter().map(value)).join(", ")
    };
    let maps = grouped(pairs(), label);
    let width = 28 + 56 * run.devices.len();
    html! {
        div.card {
            h3 { (scale.title) " between devices" }
            p.quiet {
                (name) ", " (provenance.title()) " · from the row's device to the column's"
                @if !params.is_empty() { " · a map for each " (Vec::from_iter(params.iter().map(|name| name.as_str())).join(", ")) }
            }
            div.ramp {
                (page::figure(&figure::quantity(scale.range.0, unit), provenance))
                @for shade in SHADES { span.shade style={ "--heat:" (shade) "%" } {} }
                (page::figure(&figure::quantity(high, unit), provenance))
                @if scale.scale == Scale::Log { span.quiet { "log scale" } }
            }
            div.matrices style={ "--width:" (width) "px" } {
                @for (label, cases) in maps.iter().take(MAX_MAPS) {
                    figure { figcaption { (label) } (page::scrolling("Heat map", map(run, cases, metric, &scale))) }
                }
            }
            @if maps.len() > MAX_MAPS { p.quiet { "Left out: " (plural(maps.len() - MAX_MAPS, "more map")) "." } }
        }
    }
}

fn map(run: &Run, cases: &[&Case], metric: &str, scale: &Axis) -> Markup {
    let places = || 0..run.devices.len();
    // Models of one profile differ only in the letter after it.
    let labels = Vec::from_iter(places().map(|place| device_label(run, place)));
    let profiles = super::distinct(
        labels.iter().map(|label| label.split_once('/').map(|(profile, _)| profile)),
    );
    let short = |place: usize| match profiles[..] {
        [Some(profile)] => &labels[place][profile.len() + 1..],
        _ => &labels[place][..],
    };
    html! {
        table.heat {
            tr { th {} @for to in places() { th scope="col" { (short(to)) } } }
            @for from in places() { tr {
                th scope="row" { (short(from)) }
                @for to in places() {
                    @match cases.iter().find(|case| case.devices == [from, to]) {
                        Some(case) => (cell(run, case, metric, scale)),
                        None if from == to => td.diagonal { "·" },
                        None => td { (page::unknown()) },
                    }
                }
            } }
        }
    }
}

fn cell(run: &Run, case: &Case, name: &str, scale: &Axis) -> Markup {
    if case.status != Status::Pass {
        return html! { td class=(case.status.name()) title=[&case.reason] { (crate::run::status(case)) } };
    }
    let Some(metric) = case.metrics.get(name) else { return html! { td { (page::unknown()) } } };
    let step = (scale.share(metric.value) * SHADES.len() as f64) as usize;
    let shade = SHADES[step.min(SHADES.len() - 1)];
    html! {
        td.shade.deep[shade > 60] style={ "--heat:" (shade) "%" } {
            (page::figure(&figure::bare(metric), Provenance::of(run, case, metric.source)))
        }
    }
}
