//! The plots that a manifest declares: which curves share a chart, and on what scale.

use vklab_results::{Plot, predicted, unit};

use super::chart_builder::{ChartBuilder, whisker};
use super::curves::{self, Curve, is_shown};
use super::dataset::Dataset;
use super::{NamedChart, roofs};
use crate::groups::{distinct, grouped};
use crate::plot::{Axis, Span};
use crate::text::plural;

/// More curves of one dataset than there are shapes cannot be told apart.
const MAX_SERIES: usize = 6;
const MAX_CHARTS: usize = 12;

/// Why a declared plot has no chart.
#[derive(Debug, thiserror::Error)]
pub(super) enum NothingToPlot {
    #[error("no two cases differ in {parameter} alone")]
    NotSwept { parameter: String },
    #[error("{metric} is n/m in every case that passed")]
    NotMeasured { metric: String },
}

/// Makes one chart, or one for each setting of the other swept parameters.
pub(super) fn charts(plot: &Plot, datasets: &[Dataset]) -> Result<Vec<NamedChart>, NothingToPlot> {
    let all = curves::along(&plot.x, datasets);
    if all.is_empty() {
        let why = || NothingToPlot::NotSwept { parameter: plot.x.clone() };
        // If x has a single value, the series can still be compared, so they become the x axis.
        let x = plot.series.clone().ok_or_else(why)?;
        let turned =
            Plot { x, series: None, title: None, x_label: None, x_scale: None, ..plot.clone() };
        return charts(&turned, datasets).map_err(|_| why());
    }
    let is_drawn = |curve: &Curve| curve.is_drawn(&plot.y);
    if !all.iter().any(is_drawn) {
        return Err(NothingToPlot::NotMeasured { metric: plot.y.clone() });
    }

    // Datasets that ran different sweeps still share a chart; only what one of them varies splits it.
    let by_dataset = grouped(&all, |curve| curve.dataset);
    let swept = distinct(by_dataset.values().flat_map(|own| curves::differing(own)));
    let (mut series_params, mut chart_params): (Vec<&str>, Vec<&str>) =
        swept.iter().partition(|name| plot.series.as_deref() == Some(**name));
    let labels = distinct(all.iter().map(|curve| curve.label(&chart_params)));
    if series_params.is_empty() && labels.len() <= MAX_SERIES {
        series_params = std::mem::take(&mut chart_params);
    }

    let mut groups = grouped(&all, |curve| curve.label(&chart_params));
    groups.retain(|_, curves| curves.iter().any(|curve| is_drawn(curve)));
    let left_out = groups.len().saturating_sub(MAX_CHARTS);
    groups.truncate(MAX_CHARTS);
    let series_labels = all.iter().map(|curve| curve.series_label(&series_params)).collect();
    let y = y_axis(plot, datasets, &all);
    let builder = ChartBuilder { plot, datasets, series_params, series_labels, chart_params, y };
    let mut charts = Vec::from_iter(groups.iter().map(|(label, curves)| NamedChart {
        name: format!("{}-{}-{label}", plot.y, plot.x),
        chart: builder.chart(curves),
    }));
    if left_out > 0 {
        let note = format!("Left out: {} like this one.", plural(left_out, "more plot"));
        charts[MAX_CHARTS - 1].chart.notes.push(note);
    }
    Ok(charts)
}

/// The charts of one plot share their y axis, so that they can be read against each other.
fn y_axis(plot: &Plot, datasets: &[Dataset], curves: &[Curve]) -> Axis {
    let mut values = Vec::new();
    // The axis must reach these heights too, but they have no say in its scale.
    let mut reach = Vec::new();
    let mut unit = unit::NONE;
    for case in curves.iter().flat_map(|curve| &curve.cases).filter(|case| is_shown(case, &plot.y))
    {
        let metric = &case.metrics[&plot.y];
        unit = &metric.unit;
        values.push(metric.value);
        values.extend(case.metrics.get(&predicted(&plot.y)).map(|metric| metric.value));
        reach.extend(whisker(case, &plot.y).map(|whisker| whisker.high));
    }
    // Each roof needs room for its label above it.
    reach.extend(
        roofs::nearby(datasets, &Vec::from_iter(curves), &plot.y)
            .iter()
            .map(|roof| 1.05 * roof.peak),
    );
    let scale = Axis::figure(&plot.y, unit, &values, plot.y_scale).scale;
    let top = if unit == unit::PERCENT { Span::of(&values).high.max(100.0) } else { f64::MAX };
    values.extend(reach.into_iter().map(|value| value.min(top)));
    Axis::figure(plot.y_label.as_ref().unwrap_or(&plot.y), unit, &values, Some(scale))
}
