//! Text inside a chart's area, placed where it covers least.

use maud::{Markup, html};

use super::draw::{LONGEST_LABEL, NARROW, WIDE, at, line, place, shortened, width};
use super::{Chart, Form, Look, Point, Roof};
use crate::Provenance;

type Spot = (f64, f64);

/// Two spots that are closer than this, in pixels, cover each other.
const CLEARANCE: f64 = 9.0;
/// Beyond this many points, tags would only be clutter.
const MAX_TAGGED: usize = 100;

/// What is taken of the narrowest area. A wider one only moves things apart.
pub(super) struct Room<'a> {
    chart: &'a Chart,
    taken: Vec<Spot>,
}

fn pixels((x, y): Spot) -> Spot {
    (x * NARROW.0, y * NARROW.1)
}

/// Spots along the middle of a text that runs from a start in a direction.
fn spots(text: &str, (x, y): Spot, (dx, dy): Spot) -> Vec<Spot> {
    let steps = (width(text) / 6.0) as u32;
    (0..steps.max(1))
        .map(|step| 3.0 + 6.0 * f64::from(step))
        .map(|far| (x + far * dx, y + far * dy))
        .collect()
}

impl<'a> Room<'a> {
    pub fn new(chart: &'a Chart) -> Self {
        let mut taken = Vec::new();
        for series in &chart.series {
            let spots =
                Vec::from_iter(series.points.iter().map(|it| pixels(place(chart, (it.x, it.y)))));
            for pair in spots.windows(2).filter(|_| series.form == Form::Line) {
                let (dx, dy) = (pair[1].0 - pair[0].0, pair[1].1 - pair[0].1);
                let steps = (dx.hypot(dy) / (2.0 * CLEARANCE)) as u32;
                let shares = (1..steps).map(|step| f64::from(step) / f64::from(steps));
                taken.extend(shares.map(|share| (pair[0].0 + share * dx, pair[0].1 + share * dy)));
            }
            taken.extend(spots);
        }
        Self { chart, taken }
    }

    fn covered(&self, spots: &[Spot]) -> usize {
        let is_near = |a: &Spot, b: &Spot| (a.0 - b.0).hypot(a.1 - b.1) < CLEARANCE;
        self.taken.iter().filter(|taken| spots.iter().any(|spot| is_near(spot, taken))).count()
    }

    pub fn roofs(&mut self) -> Markup {
        html! { @for roof in &self.chart.roofs { (self.roof(roof)) } }
    }

    fn roof(&mut self, Roof { from, to, label, colour }: &Roof) -> Markup {
        let (from, to) = (place(self.chart, *from), place(self.chart, *to));
        let label = shortened(label, LONGEST_LABEL);
        let angle =
            |(width, height): Spot| ((to.1 - from.1) * height).atan2((to.0 - from.0) * width);
        let (sin, cos) = angle(NARROW).sin_cos();
        let (start, end) = (pixels(from), pixels(to));
        let slack = (end.0 - start.0).hypot(end.1 - start.1) - width(&label);

        // The same share of the line and of the text meet, so that a label stays on a line of any length.
        let stops = [(0.02, "start"), (0.5, "middle"), (0.99, "end")];
        let order = if from.1 == to.1 { [2, 0, 1] } else { [0, 1, 2] };
        let covers = |share: f64, lift: f64| {
            let (along, lift) = (share * slack, lift - 4.0);
            spots(
                &label,
                (start.0 + along * cos - lift * sin, start.1 + along * sin + lift * cos),
                (cos, sin),
            )
        };
        let choices =
            [-5.0, 13.0].into_iter().flat_map(|lift| order.map(|stop| (stops[stop], lift)));
        // Under a roof near the bottom lie the axis's own labels.
        let choices = choices.filter(|&((share, _), lift)| {
            covers(share, lift).iter().all(|spot| spot.1 < NARROW.1 - 4.0)
        });
        let best = choices.min_by_key(|&((share, _), lift)| self.covered(&covers(share, lift)));
        let ((share, anchor), lift) = best.unwrap_or((stops[2], -5.0));
        self.taken.extend(covers(share, lift));

        let text = html! {
            text.label y=(lift) text-anchor=(anchor) transform=(format!("rotate({:.1})", angle(WIDE).to_degrees()))
                style=(format!("--narrow:{:.1}deg", angle(NARROW).to_degrees())) { (label) }
        };
        let look = Look { colour: *colour, shape: None, provenance: Provenance::Spec, line: true };
        let spot = (from.0 + share * (to.0 - from.0), from.1 + share * (to.1 - from.1));
        html! { g class={ "roof " (look.class()) } { (line("trace", from, to)) (at(spot, text)) } }
    }

    pub fn tags(&mut self) -> Markup {
        let all = self.chart.series.iter();
        let points =
            Vec::from_iter(all.flat_map(|it| it.points.iter().map(|point| (it.form, point))));
        html! {
            @for &(form, point) in points.iter().filter(|_| points.len() <= MAX_TAGGED) {
                @if let Some(tag) = self.tag(point, form) { (tag) }
            }
        }
    }

    /// Above a bar, or to the right of a point or to its left; or nowhere.
    fn tag(&mut self, point: &Point, form: Form) -> Option<Markup> {
        let (tag, spot) = (point.tag.as_ref()?, place(self.chart, (point.x, point.y)));
        let ((x, y), length) = (pixels(spot), width(tag));
        // The anchor, its offset, and the share of the text that lies before it.
        let choices: &[_] = match form {
            Form::Bars(_) => &[("middle", (0.0, -14.0), 0.5)],
            Form::Points | Form::Line => &[("start", (8.0, 0.0), 0.0), ("end", (-8.0, 0.0), 1.0)],
        };
        let covers = |(dx, dy): Spot, before: f64| {
            spots(tag, (x + dx - before * length, y + dy), (1.0, 0.0))
        };
        let &(anchor, offset, before) = choices.iter().find(|&&(_, offset, before)| {
            let spots = covers(offset, before);
            self.covered(&spots) == 0
                && spots.iter().all(|spot| (0.0..NARROW.0 + 12.0).contains(&spot.0))
        })?;
        self.taken.extend(covers(offset, before));
        Some(at(
            spot,
            html! { text.tag x=(offset.0) y=(offset.1 + 4.0) text-anchor=(anchor) { (tag) } },
        ))
    }
}
