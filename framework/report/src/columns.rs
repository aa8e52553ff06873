//! Which metrics a table of cases shows, on a terminal or on a page.

use vklab_results::{PREDICTED, Run};

use crate::{counters, figure};

pub(crate) fn has_devices(run: &Run) -> bool {
    run.cases.iter().any(|case| case.devices != run.cases[0].devices)
}

pub(crate) fn predicted(name: &str) -> String {
    format!("{PREDICTED}{name}")
}

/// The manifest's columns, or else every metric but counters and predictions; and the predicted
/// time beside the time.
pub(crate) fn chief(run: &Run) -> Vec<&str> {
    let known = Vec::from_iter(figure::metric_names(run).into_iter().map(String::as_str));
    let only_models = run.devices.iter().all(|device| !device.info.capabilities.has_driver);
    let is_prediction =
        |name: &str| name.strip_prefix(PREDICTED).is_some_and(|name| known.contains(&name));
    let mut columns: Vec<&str> = match &run.view.columns[..] {
        [] => {
            let names = known.iter().copied();
            names.filter(|name| !counters::is_counter(name) && !is_prediction(name)).collect()
        }
        // What the model lacks in every case it cannot have, so a column of n/m would tell nothing.
        wanted => {
            let names = wanted.iter().map(String::as_str);
            names.filter(|name| !only_models || known.contains(name)).collect()
        }
    };
    let prediction = "predicted_time";
    if let Some(place) = columns.iter().position(|name| *name == "time")
        && known.contains(&prediction)
        && !columns.contains(&prediction)
    {
        columns.insert(place + 1, prediction);
    }
    columns
}

/// The chief counters that the other columns lack.
pub(crate) fn counters(run: &Run, chief: &[&str]) -> Vec<&'static str> {
    counters::headline(run).filter(|name| !chief.contains(name)).collect()
}

/// The column that gets bars, and the value of a full bar: the first that a plot shows, or the time.
pub(crate) fn barred<'a>(run: &Run, columns: &[&'a str]) -> Option<(&'a str, f64)> {
    let mut wanted = run.view.plots.iter().map(|plot| plot.y.as_str()).chain(["time"]);
    wanted.find_map(|name| {
        let metrics = run.cases.iter().filter_map(|case| case.metrics.get(name));
        let largest = metrics.clone().map(|metric| metric.value).fold(0.0, f64::max);
        let column = columns.iter().find(|column| **column == name)?;
        (largest > 0.0 && metrics.count() > 1).then_some((*column, largest))
    })
}
