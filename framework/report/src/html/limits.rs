//! Where the estimated time goes, as stacked bars.

use maud::{Markup, html};
use vklab_device::Bound;
use vklab_results::{Case, Run};

use crate::figure::{self, quantity};
use crate::limits::{self, Limit};
use crate::{Provenance, page, problems};

/// A smaller part would be thinner than its outline.
const LEAST_SHARE: f64 = 0.005;

pub(super) fn render(name: &str, run: &Run) -> Markup {
    let limits = limits::distinct(run);
    let is_estimated = run.devices.iter().all(|device| !device.info.capabilities.measures_time);
    html! {
        @if !limits.is_empty() {
            div.card.limits {
                h3 { "What the time waits for" }
                p.quiet {
                    @if is_estimated { (name) ", estimated" } @else { "In the model's prediction, not as measured on " (name) }
                }
                ul { @for limit in &limits { (entry(run, limit)) } }
            }
        }
    }
}

fn entry(run: &Run, &Limit { bound, case, count }: &Limit) -> Markup {
    let (title, total) = (bound.map_or("this", Bound::title), case.bounds.values().sum::<f64>());
    let shares =
        shares(case).map(|(bound, share)| format!("{} {:.0}%", bound.title(), 100.0 * share));
    html! {
        li {
            div.head {
                span {
                    @if run.cases.len() > 1 { b { (problems::cases(run, &[case])) } } @else { b { (title) } }
                    @if count > 1 { " " span.quiet { "the slowest of " (count) " that wait most for " (title) } }
                }
                @if total > 0.0 { (page::figure(&quantity(total, "s"), Provenance::Estimated)) }
            }
            (parts(case))
            p.quiet { (Vec::from_iter(shares).join(" · ")) }
            @if let Some(limit) = &case.limit { p.sentence { (limit) } }
        }
    }
}

fn shares(case: &Case) -> impl Iterator<Item = (Bound, f64)> {
    let total: f64 = case.bounds.values().sum();
    let shares =
        limits::parts(case).into_iter().map(move |(bound, seconds)| (bound, seconds / total));
    shares.filter(|(_, share)| (LEAST_SHARE..=1.0).contains(share))
}

/// A bound has the same colour in every bar, and its name where there is room.
pub(super) fn parts(case: &Case) -> Markup {
    html! {
        @if !case.bounds.is_empty() {
            span.parts {
                @for (bound, share) in shares(case) {
                    span class={ "c" (bound as usize) } style=(format!("flex:{:.1}", 100.0 * share))
                        title={ (bound.title()) " " (figure::percent(share)) } { b { (bound.title()) } }
                }
            }
        }
    }
}
