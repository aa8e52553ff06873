//! Curves as a chart: their points, how each looks, and the words around them.

use vklab_results::{Case, Metric, Plot, Scale};

use super::curves::{self, Curve, is_shown};
use super::subject::Subject;
use super::{distinct, roofs};
use crate::columns::predicted;
use crate::plot::{Axis, Chart, Form, Look, Point, Series};
use crate::text::plural;
use crate::{Provenance, figure};

/// As long as the range of the middle half of the samples. A rate has the spread of its time.
pub(super) fn whisker(case: &Case, name: &str) -> Option<(f64, f64)> {
    let metric = case.metrics.get(name)?;
    let phase = ["bandwidth", "gflops"].iter().find_map(|rate| name.strip_suffix(rate));
    let time = phase.and_then(|phase| case.metrics.get(&format!("{phase}time"))).unwrap_or(metric);
    let half = time.sampling?.spread? / 2.0;
    Some((metric.value * (1.0 - half).max(0.0), metric.value * (1.0 + half)))
}

/// Series over categories share each category's width. On a log scale a bar has no foot.
fn side_by_side(all: &mut [Series], scale: Scale) {
    let count = all.len() as f64;
    let width = (0.8 / count).min(0.5);
    for (place, series) in all.iter_mut().enumerate() {
        series.form = if scale == Scale::Linear { Form::Bars(0.85 * width) } else { Form::Points };
        for point in &mut series.points {
            point.x += (place as f64 - (count - 1.0) / 2.0) * width;
            point.tag.take_if(|_| count > 2.0);
        }
    }
}

fn joined(parts: &[&str], by: &str) -> String {
    Vec::from_iter(parts.iter().copied().filter(|part| !part.is_empty())).join(by)
}

pub(super) struct Drawing<'a> {
    pub plot: &'a Plot,
    pub subjects: &'a [Subject<'a>],
    /// The parameters that tell a subject's curves apart, and the labels that they give.
    pub series: Vec<&'a str>,
    pub labels: Vec<String>,
    /// The parameters that tell the charts apart.
    pub others: Vec<&'a str>,
    pub y: Axis,
}

impl Drawing<'_> {
    pub fn chart(&self, curves: &[&Curve]) -> Chart {
        let Plot { x, y, title, .. } = self.plot;
        let (x_axis, categories) = self.x_axis(curves);
        let drawn = Vec::from_iter(curves.iter().copied().filter(|curve| curve.is_drawn(y)));
        let differing = curves::differing(&drawn);
        let (mut series, key) = self.series(curves, &differing, &categories);
        if !categories.is_empty() {
            side_by_side(&mut series, self.y.scale);
        }

        let roofs = roofs::near(self.subjects, &drawn, y, &x_axis, &self.y);
        let title = title.clone().unwrap_or_else(|| format!("{y} against {x}"));
        let facet = drawn[0].label(&self.others);
        let shared = drawn[0].settings.iter().map(|(name, _)| name.as_str());
        let shared = Vec::from_iter(
            shared.filter(|name| !differing.contains(name) && !self.others.contains(name)),
        );
        let only = if let [only] = self.subjects { only.name.as_str() } else { "" };
        Chart {
            title: if facet.is_empty() { title } else { format!("{title}, {facet}") },
            subtitle: joined(&[only, &drawn[0].label(&shared)], " · "),
            notes: self.notes(curves, &series),
            x: x_axis,
            y: self.y.clone(),
            series,
            roofs,
            key,
        }
    }

    /// Among several subjects colour is theirs, and shape is left to tell the series.
    fn series(
        &self,
        curves: &[&Curve],
        differing: &[&str],
        categories: &[String],
    ) -> (Vec<Series>, Vec<(Look, String)>) {
        let unshared =
            Vec::from_iter(differing.iter().copied().filter(|name| !self.series.contains(name)));
        let (is_alone, line) = (self.subjects.len() == 1, categories.is_empty());
        // Then the key explains colours and shapes apart, since it could not list every pair.
        let is_crossed = !is_alone && self.labels.len() > 1;

        let (mut series, mut key, mut shapes) = (Vec::new(), Vec::new(), Vec::new());
        for curve in curves {
            let label = curve.label(&self.series);
            let place = self.labels.iter().position(|known| *known == label).unwrap_or_default();
            let colour = if is_alone { place } else { curve.subject };
            let shape = if self.labels.len() > 1 { place } else { curve.subject };
            let name = match is_alone {
                true => label,
                false => {
                    joined(&[&self.subjects[curve.subject].name, &curve.label(&unshared)], ", ")
                }
            };
            for (metric, is_prediction) in
                [(self.plot.y.clone(), false), (predicted(&self.plot.y), true)]
            {
                let points = self.points(curve, &metric, categories);
                for provenance in distinct(points.iter().map(|point| point.provenance)) {
                    let shape = if is_crossed { (!line).then_some(0) } else { Some(shape) };
                    let what = if is_prediction { "predicted" } else { provenance.title() };
                    key.push((
                        Look { colour: Some(colour), shape, provenance, line },
                        joined(&[&name, what], ", "),
                    ));
                }
                if !points.is_empty() {
                    shapes.extend(is_crossed.then_some(shape));
                    series.push(Series { colour, shape, form: Form::Line, points });
                }
            }
        }
        // A filled sample would promise a measurement where there may be none.
        let any_filled = key.iter().any(|(look, _)| look.provenance == Provenance::Measured);
        let provenance = if any_filled { Provenance::Measured } else { Provenance::Estimated };
        let sample = |shape| Look { colour: None, shape: Some(shape), provenance, line: false };
        key.extend(shapes.into_iter().map(|shape| (sample(shape), self.labels[shape].clone())));
        (series, distinct(key))
    }

    /// The axis, and its names if the parameter is not a number.
    fn x_axis(&self, curves: &[&Curve]) -> (Axis, Vec<String>) {
        let name = &self.plot.x;
        let label = self.plot.x_label.as_ref().unwrap_or(name);
        let values = || curves.iter().flat_map(|curve| &curve.cases).map(|case| &case.params[name]);
        let is_size = self.subjects.iter().any(|subject| subject.run.view.sizes.contains(name));
        match values().map(|value| value.as_f64()).collect::<Option<Vec<_>>>() {
            Some(numbers) => {
                (Axis::parameter(label, is_size, &numbers, self.plot.x_scale), Vec::new())
            }
            None => {
                let names = distinct(values().map(ToString::to_string));
                (Axis::categories(label, names.clone()), names)
            }
        }
    }

    fn points(&self, curve: &Curve, name: &str, categories: &[String]) -> Vec<Point> {
        let subject = &self.subjects[curve.subject];
        let point = |case: &&Case| {
            let (value, metric): (_, &Metric) =
                (&case.params[&self.plot.x], case.metrics.get(name)?);
            let category = categories.iter().position(|known| *known == value.to_string());
            let provenance = Provenance::of(subject.run, case, metric.source);
            Some(Point {
                x: category.map(|place| place as f64).or(value.as_f64())?,
                y: metric.value,
                provenance,
                spread: whisker(case, name),
                tip: format!(
                    "{}\n{}\n{name}: {} ({})",
                    subject.name,
                    figure::case_label(subject.run, &case.params),
                    figure::metric(metric),
                    provenance.title()
                ),
                tag: (!categories.is_empty()).then(|| provenance.sign(&figure::bare(metric))),
            })
        };
        let shown = curve.cases.iter().filter(|case| is_shown(case, &self.plot.y));
        let mut points = Vec::from_iter(shown.filter_map(point));
        points.sort_by(|a, b| a.x.total_cmp(&b.x));
        points
    }

    fn notes(&self, curves: &[&Curve], series: &[Series]) -> Vec<String> {
        let mut notes = Vec::new();
        if series.iter().flat_map(|series| &series.points).any(|point| point.spread.is_some()) {
            notes.push(
                "A whisker is as long as the range of the middle half of the samples.".into(),
            );
        }
        let pairs = distinct(self.subjects.iter().filter_map(|subject| subject.pair.as_deref()));
        if !pairs.is_empty() {
            notes.push(format!(
                "From device {}; the heat map has every pair.",
                pairs.join(", and ")
            ));
        }
        let cases = curves.iter().flat_map(|curve| &curve.cases);
        match cases.filter(|case| !is_shown(case, &self.plot.y)).count() {
            0 => {}
            missing => notes.push(format!(
                "Not drawn: {} that did not pass, or with n/m here.",
                plural(missing, "case")
            )),
        }
        for (place, subject) in self.subjects.iter().enumerate() {
            if curves.iter().all(|curve| curve.subject != place) {
                notes.push(format!("{} has no such sweep.", subject.name));
            }
        }
        if self.plot.y_scale == Some(Scale::Log) && self.y.scale == Scale::Linear {
            notes.push("The scale is linear, since a log scale has no place for 0.".into());
        }
        if notes.is_empty() { notes } else { vec![notes.join(" ")] }
    }
}
