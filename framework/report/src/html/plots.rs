//! The plots that a manifest declares: which curves share a chart, and on what scale.

use vklab_results::Plot;

use super::curves::{self, Curve, is_shown};
use super::drawing::{Drawing, whisker};
use super::subject::Subject;
use super::{distinct, grouped, roofs};
use crate::columns::predicted;
use crate::plot::{Axis, Chart, span};
use crate::text::plural;

/// More curves of one subject than there are shapes cannot be told apart.
const MAX_SERIES: usize = 6;
const MAX_CHARTS: usize = 12;

/// One chart, or one for each setting of the other swept parameters; or why there is none.
pub(super) fn charts(plot: &Plot, subjects: &[Subject]) -> Result<Vec<(String, Chart)>, String> {
    let all = curves::along(&plot.x, subjects);
    if all.is_empty() {
        let why = || format!("no two cases differ in {} alone", plot.x);
        // With one x, what is left to compare is the series.
        let x = plot.series.clone().ok_or_else(why)?;
        let turned =
            Plot { x, series: None, title: None, x_label: None, x_scale: None, ..plot.clone() };
        return charts(&turned, subjects).map_err(|_| why());
    }
    let is_drawn = |curve: &Curve| curve.is_drawn(&plot.y);
    if !all.iter().any(is_drawn) {
        return Err(format!("{} is n/m in every case that passed", plot.y));
    }

    // Subjects that ran different sweeps still share a chart; only what one of them varies splits it.
    let by_subject = grouped(&all, |curve| curve.subject);
    let swept = distinct(by_subject.iter().flat_map(|(_, own)| curves::differing(own)));
    let (mut series, mut others): (Vec<&str>, Vec<&str>) =
        swept.iter().partition(|name| plot.series.as_deref() == Some(**name));
    if series.is_empty()
        && distinct(all.iter().map(|curve| curve.label(&others))).len() <= MAX_SERIES
    {
        series = std::mem::take(&mut others);
    }

    let mut groups = grouped(&all, |curve| curve.label(&others));
    groups.retain(|(_, curves)| curves.iter().any(|curve| is_drawn(curve)));
    let left_out = groups.len().saturating_sub(MAX_CHARTS);
    groups.truncate(MAX_CHARTS);
    let labels = distinct(all.iter().map(|curve| curve.label(&series)));
    let drawing =
        Drawing { plot, subjects, series, labels, others, y: y_axis(plot, subjects, &all) };
    let name = |label| format!("{}-{}-{label}", plot.y, plot.x);
    let mut charts =
        Vec::from_iter(groups.iter().map(|(label, curves)| (name(label), drawing.chart(curves))));
    if let Some((_, last)) = charts.last_mut().filter(|_| left_out > 0) {
        last.notes.push(format!("Left out: {} like this one.", plural(left_out, "more plot")));
    }
    Ok(charts)
}

/// The charts of one plot share their y axis, so that they can be read against each other.
fn y_axis(plot: &Plot, subjects: &[Subject], curves: &[Curve]) -> Axis {
    let (mut values, mut reach, mut unit) = (Vec::new(), Vec::new(), "");
    for case in curves.iter().flat_map(|curve| &curve.cases).filter(|case| is_shown(case, &plot.y))
    {
        let metric = &case.metrics[&plot.y];
        unit = &metric.unit;
        values.push(metric.value);
        values.extend(case.metrics.get(&predicted(&plot.y)).map(|metric| metric.value));
        reach.extend(whisker(case, &plot.y).map(|(_, high)| high));
    }
    // With room for a label above each.
    reach.extend(
        roofs::telling(subjects, &Vec::from_iter(curves), &plot.y)
            .iter()
            .map(|roof| 1.05 * roof.peak),
    );
    let scale = Axis::figure(&plot.y, unit, &values, plot.y_scale).scale;
    let top = if unit == "%" { span(&values).1.max(100.0) } else { f64::MAX };
    values.extend(reach.into_iter().map(|value| value.min(top)));
    Axis::figure(plot.y_label.as_ref().unwrap_or(&plot.y), unit, &values, Some(scale))
}
