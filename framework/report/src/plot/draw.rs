//! A chart's axes, roofs and points, around an area whose size the caller sets.

use maud::{Markup, html};

use super::labels::Room;
use super::{Axis, Chart, Form, Look, Point, Series};
use crate::Provenance;

/// The smallest area on a phone and on a laptop, in pixels. `plot.css` has the same proportions.
pub(super) const NARROW: (f64, f64) = (252.0, 210.0);
pub(super) const WIDE: (f64, f64) = (400.0, 250.0);
/// A generous width for a character of a label.
pub(super) const CHARACTER: f64 = 6.8;
const LONGEST_TICK: usize = 14;
pub(super) const LONGEST_LABEL: usize = 40;

pub(super) fn left_margin(chart: &Chart) -> f64 {
    let widest = chart.y.ticks.iter().map(|(_, label)| width(label)).fold(0.0, f64::max);
    (widest + 12.0).round()
}

pub(super) fn width(text: &str) -> f64 {
    text.chars().count() as f64 * CHARACTER
}

pub(super) fn shortened(text: &str, length: usize) -> String {
    if text.chars().count() <= length {
        return text.into();
    }
    text.chars().take(length - 1).chain(['…']).collect()
}

fn percent(share: f64) -> String {
    format!("{:.2}%", 100.0 * share)
}

/// Shares of the area, from its top left corner.
pub(super) fn place(chart: &Chart, (x, y): (f64, f64)) -> (f64, f64) {
    (chart.x.share(x), 1.0 - chart.y.share(y))
}

pub(super) fn line(class: &str, from: (f64, f64), to: (f64, f64)) -> Markup {
    html! {
        line class=(class) x1=(percent(from.0)) y1=(percent(from.1)) x2=(percent(to.0)) y2=(percent(to.1)) {}
    }
}

/// Gives the content an origin at a place, and pixels for units.
pub(super) fn at((x, y): (f64, f64), content: Markup) -> Markup {
    html! { svg x=(percent(x)) y=(percent(y)) overflow="visible" { (content) } }
}

pub(super) fn area(chart: &Chart) -> Markup {
    let mut room = Room::new(chart);
    let (roofs, tags) = (room.roofs(), room.tags());
    html! {
        (axes(chart))
        (roofs)
        @for series in &chart.series { (trace(chart, series)) }
        @for series in &chart.series {
            g.series { @for point in &series.points { (mark(chart, series, point)) } }
        }
        (tags)
    }
}

fn axes(chart: &Chart) -> Markup {
    let (narrow, wide) = (fitting(&chart.x, NARROW.0), fitting(&chart.x, WIDE.0));
    html! {
        g.y-axis {
            @for (value, label) in &chart.y.ticks {
                @let y = 1.0 - chart.y.share(*value);
                (line("grid", (0.0, y), (1.0, y)))
                text.tick x="-8" y=(percent(y)) dy="4" text-anchor="end" { (label) }
            }
            text.caption x=(2.0 - left_margin(chart)) y="-16" { (shortened(&chart.y.caption(), LONGEST_LABEL)) }
        }
        g.x-axis {
            @for (index, (value, label)) in chart.x.ticks.iter().enumerate() {
                @let x = chart.x.share(*value);
                @let only = match (narrow.contains(&index), wide.contains(&index)) {
                    (true, true) => Some(""),
                    (true, false) => Some("narrow"),
                    (false, true) => Some("wide"),
                    (false, false) => None,
                };
                @if let Some(only) = only {
                    g class=(only) {
                        (line("grid", (x, 0.0), (x, 1.0)))
                        text.tick x=(percent(x)) y="100%" dy="18" text-anchor="middle" { (shortened(label, LONGEST_TICK)) }
                    }
                }
            }
            (line("edge", (0.0, 1.0), (1.0, 1.0)))
            text.caption x="50%" y="100%" dy="37" text-anchor="middle" { (shortened(&chart.x.caption(), LONGEST_LABEL)) }
        }
    }
}

/// The ticks whose labels do not touch in an area of this width.
fn fitting(axis: &Axis, pixels: f64) -> Vec<usize> {
    let extent = |index: usize| {
        let (value, label) = &axis.ticks[index];
        let (middle, half) =
            (axis.share(*value) * pixels, width(&shortened(label, LONGEST_TICK)) / 2.0);
        (middle - half - 3.0, middle + half + 3.0)
    };
    let mut kept: Vec<usize> = Vec::new();
    for index in 0..axis.ticks.len() {
        if kept.last().is_none_or(|&last| extent(last).1 <= extent(index).0) {
            kept.push(index);
        }
    }
    kept
}

fn look(series: &Series, provenance: Provenance) -> Look {
    Look {
        colour: Some(series.colour),
        shape: Some(series.shape),
        provenance,
        line: series.form == Form::Line,
    }
}

fn trace(chart: &Chart, series: &Series) -> Markup {
    let spot = |point: &Point| place(chart, (point.x, point.y));
    html! {
        @for pair in series.points.windows(2).filter(|_| series.form == Form::Line) {
            // A stretch is no more certain than either of its ends.
            @let class = look(series, pair[0].provenance.max(pair[1].provenance)).class();
            (line(&format!("trace {class}"), spot(&pair[0]), spot(&pair[1])))
        }
    }
}

fn mark(chart: &Chart, series: &Series, point: &Point) -> Markup {
    let look = look(series, point.provenance);
    html! {
        g class={ "point " (look.class()) } {
            title { (point.tip) }
            @if let Form::Bars(width) = series.form {
                @let (left, top) = place(chart, (point.x - width / 2.0, point.y.max(0.0)));
                @let (right, bottom) = place(chart, (point.x + width / 2.0, point.y.min(0.0)));
                rect.column x=(percent(left)) y=(percent(top)) width=(percent(right - left)) height=(percent(bottom - top)) {}
            }
            @if let Some((low, high)) = point.spread {
                @let ends = [low, high].map(|y| place(chart, (point.x, y)));
                (line("whisker", ends[0], ends[1]))
                // Caps that the marker would half hide only blur it.
                @for end in ends.into_iter().filter(|_| (ends[0].1 - ends[1].1) * NARROW.1 > 10.0) {
                    (at(end, html! { path.whisker d="M-3 0h6" {} }))
                }
            }
            (at(place(chart, (point.x, point.y)), look.marker()))
        }
    }
}
