//! Curves as a chart: their points, how each looks, and the words around them.

use indexmap::IndexSet;
use vklab_results::{Case, Plot, Scale, predicted, time_of_rate};

use super::curves::{self, Curve, is_shown};
use super::dataset::Dataset;
use super::roofs;
use crate::groups::distinct;
use crate::labels::case_label;
use crate::plot::{Axis, Chart, Form, KeyEntry, MarkStyle, Point, Series, Span};
use crate::text::{join_nonempty, plural};
use crate::{Provenance, figure};

/// Gives the ends of a metric's whisker, which is as long as the range of the middle half of the
/// samples. A rate has the spread of its time.
pub(super) fn whisker(case: &Case, name: &str) -> Option<Span> {
    let metric = case.metrics.get(name)?;
    let time = time_of_rate(name).and_then(|time| case.metrics.get(&time)).unwrap_or(metric);
    let half = time.sampling?.spread? / 2.0;
    Some(Span { low: metric.value * (1.0 - half).max(0.0), high: metric.value * (1.0 + half) })
}

/// Makes series over categories share each category's width. They become bars, except on a log
/// scale, which has no zero for a bar to start from.
fn side_by_side(all: &mut [Series], scale: Scale) {
    let count = all.len() as f64;
    let width = (0.8 / count).min(0.5);
    for (index, series) in all.iter_mut().enumerate() {
        series.form = if scale == Scale::Linear { Form::Bars(0.85 * width) } else { Form::Points };
        for point in &mut series.points {
            point.x += (index as f64 - (count - 1.0) / 2.0) * width;
            if count > 2.0 {
                point.tag = None;
            }
        }
    }
}

/// What the charts of one declared plot share. It makes a chart from some of the plot's curves.
pub(super) struct ChartBuilder<'a> {
    pub plot: &'a Plot,
    pub datasets: &'a [Dataset<'a>],
    /// These parameters tell a dataset's curves apart within one chart.
    pub series_params: Vec<&'a str>,
    /// These are the labels that `series_params` give to all of the plot's curves.
    pub series_labels: IndexSet<String>,
    /// These parameters tell the charts apart.
    pub chart_params: Vec<&'a str>,
    pub y: Axis,
}

impl ChartBuilder<'_> {
    /// At least one of the curves must have a point to draw.
    pub fn chart(&self, curves: &[&Curve]) -> Chart {
        let Plot { x, y, title, .. } = self.plot;
        let (x_axis, categories) = self.x_axis(curves);
        let drawn = Vec::from_iter(curves.iter().copied().filter(|curve| curve.is_drawn(y)));
        let differing = curves::differing(&drawn);
        let (mut series, key) = self.series_and_key(curves, &differing, &categories);
        if !categories.is_empty() {
            side_by_side(&mut series, self.y.scale);
        }

        let roofs = roofs::of_chart(self.datasets, &drawn, y, &x_axis, &self.y);
        let title = title.clone().unwrap_or_else(|| format!("{y} against {x}"));
        let facet = drawn[0].label(&self.chart_params);
        let shared = drawn[0].settings.iter().map(|setting| setting.name.as_str());
        let shared = Vec::from_iter(
            shared.filter(|name| !differing.contains(name) && !self.chart_params.contains(name)),
        );
        let only = if let [only] = self.datasets { only.name.as_str() } else { "" };
        Chart {
            title: if facet.is_empty() { title } else { format!("{title}, {facet}") },
            subtitle: join_nonempty([only, &drawn[0].label(&shared)], " · "),
            notes: self.notes(curves, &series),
            x: x_axis,
            y: self.y.clone(),
            series,
            roofs,
            key,
        }
    }

    /// If there are several datasets, the colour tells the dataset and the shape tells the series.
    fn series_and_key(
        &self,
        curves: &[&Curve],
        differing: &[&str],
        categories: &[String],
    ) -> (Vec<Series>, Vec<KeyEntry>) {
        let unshared = Vec::from_iter(
            differing.iter().copied().filter(|name| !self.series_params.contains(name)),
        );
        let is_alone = self.datasets.len() == 1;
        let has_series = self.series_labels.len() > 1;
        let line = categories.is_empty();
        // The key cannot list every pair of a dataset and a series, so it explains each by itself.
        let has_split_key = !is_alone && has_series;

        let mut series = Vec::new();
        let mut key = Vec::new();
        let mut shapes = Vec::new();
        for curve in curves {
            let label = curve.series_label(&self.series_params);
            let index =
                self.series_labels.get_index_of(&label).expect("every curve gave its label");
            let colour = if is_alone { index } else { curve.dataset };
            let shape = if has_series { index } else { curve.dataset };
            let name = if is_alone {
                label
            } else {
                // With several series, the key of shapes tells the path.
                let own =
                    if has_series { curve.label(&unshared) } else { curve.series_label(&unshared) };
                join_nonempty([&self.datasets[curve.dataset].name, &own], ", ")
            };
            for is_prediction in [false, true] {
                let metric = if is_prediction { &predicted(&self.plot.y) } else { &self.plot.y };
                let points = self.points(curve, metric, categories);
                for provenance in distinct(points.iter().map(|point| point.provenance)) {
                    let shape = if has_split_key { (!line).then_some(0) } else { Some(shape) };
                    let what = if is_prediction { "predicted" } else { provenance.title() };
                    key.push(KeyEntry {
                        style: MarkStyle { colour: Some(colour), shape, provenance, line },
                        label: join_nonempty([name.as_str(), what], ", "),
                    });
                }
                if !points.is_empty() {
                    shapes.push(shape);
                    series.push(Series { colour, shape, form: Form::Line, points });
                }
            }
        }
        if has_split_key {
            // A filled sample would promise a measurement where there may be none.
            let any_filled = key.iter().any(|entry| entry.style.provenance == Provenance::Measured);
            let provenance = if any_filled { Provenance::Measured } else { Provenance::Estimated };
            shapes.retain(|&shape| !self.series_labels[shape].is_empty());
            key.extend(shapes.into_iter().map(|shape| KeyEntry {
                style: MarkStyle { colour: None, shape: Some(shape), provenance, line: false },
                label: self.series_labels[shape].clone(),
            }));
        }
        (series, distinct(key))
    }

    /// Gives the axis and its categories. A parameter that is a number has no categories.
    fn x_axis(&self, curves: &[&Curve]) -> (Axis, Vec<String>) {
        let name = &self.plot.x;
        let label = self.plot.x_label.as_ref().unwrap_or(name);
        let values = || curves.iter().flat_map(|curve| &curve.cases).map(|case| &case.params[name]);
        let is_size = self.datasets.iter().any(|dataset| dataset.run.view.sizes.contains(name));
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
        let dataset = &self.datasets[curve.dataset];
        let point = |case: &&Case| {
            let value = &case.params[&self.plot.x];
            let metric = case.metrics.get(name)?;
            let category = categories.iter().position(|known| *known == value.to_string());
            let provenance = Provenance::of(dataset.run, case, metric.source);
            Some(Point {
                x: category.map(|index| index as f64).or(value.as_f64())?,
                y: metric.value,
                provenance,
                spread: whisker(case, name),
                tip: format!(
                    "{}\n{}\n{name}: {} ({})",
                    dataset.name,
                    join_nonempty([&case_label(dataset.run, &case.params), &curve.path], " "),
                    figure::metric(metric),
                    provenance.title()
                ),
                tag: (!categories.is_empty())
                    .then(|| provenance.sign(&figure::without_unit(metric))),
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
        let pairs = distinct(self.datasets.iter().filter_map(|dataset| dataset.pair.as_deref()));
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
        for (index, dataset) in self.datasets.iter().enumerate() {
            if curves.iter().all(|curve| curve.dataset != index) {
                notes.push(format!("{} has no such sweep.", dataset.name));
            }
        }
        if self.plot.y_scale == Some(Scale::Log) && self.y.scale == Scale::Linear {
            notes.push("The scale is linear, since a log scale has no place for 0.".into());
        }
        if notes.is_empty() { notes } else { vec![notes.join(" ")] }
    }
}
