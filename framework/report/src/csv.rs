//! A run as CSV: one row for each case, and numbers in full.

use vklab_results::{Case, Metric, ParamValue, Run};

use crate::figure::{bound_name, devices_label, metric_names, or_unknown, param_names};

type Cell = fn(&Metric) -> Option<String>;

const PER_METRIC: [(&str, Cell); 3] = [
    ("", |metric| Some(metric.value.to_string())),
    ("_unit", |metric| Some(text(&metric.unit))),
    ("_source", |metric| Some(metric.source.name().into())),
];
const PER_TIME: [(&str, Cell); 2] = [
    ("_samples", |metric| Some(metric.sampling?.samples.to_string())),
    ("_spread", |metric| Some(metric.sampling?.spread?.to_string())),
];
const PER_ESTIMATE: (&str, Cell) = ("_bound", |metric| Some(bound_name(metric.bound?)));

pub fn csv(run: &Run) -> Result<Vec<u8>, csv::Error> {
    let params = param_names(run);
    let mut columns = Vec::new();
    for name in metric_names(run) {
        let metrics = || run.cases.iter().filter_map(|case| case.metrics.get(name));
        let is_sampled = metrics().any(|metric| metric.sampling.is_some());
        let has_bound = metrics().any(|metric| metric.bound.is_some());
        let parts = PER_METRIC.iter().chain(PER_TIME.iter().filter(|_| is_sampled));
        columns.extend(parts.chain(has_bound.then_some(&PER_ESTIMATE)).map(|part| (name, part)));
    }

    let mut writer = csv::Writer::from_writer(Vec::new());
    let names = ["devices", "device_names"]
        .into_iter()
        .chain(params.iter().map(|name| name.as_str()))
        .chain(["status", "reason"]);
    writer.write_record(
        names
            .map(text)
            .chain(columns.iter().map(|(name, (suffix, _))| text(&format!("{name}{suffix}")))),
    )?;
    for case in &run.cases {
        let names: Vec<_> =
            case.devices.iter().map(|&place| run.devices[place].info.name.as_str()).collect();
        let mut row = vec![devices_label(run, &case.devices), text(&names.join(" to "))];
        row.extend(params.iter().map(|name| match &case.params[*name] {
            ParamValue::Text(value) => text(value),
            number => number.to_string(),
        }));
        row.extend([case.status.name().into(), text(reason(case))]);
        row.extend(
            columns
                .iter()
                .map(|(name, (_, cell))| or_unknown(case.metrics.get(*name).and_then(cell))),
        );
        writer.write_record(row)?;
    }
    writer.into_inner().map_err(|error| error.into_error().into())
}

fn reason(case: &Case) -> &str {
    let finding =
        case.findings.iter().find(|finding| finding.is_error()).map(|finding| &finding.message);
    let check = case.checks.iter().find_map(|check| check.message.as_ref());
    case.reason
        .as_ref()
        .or(finding)
        .or(check)
        .and_then(|text| text.lines().next())
        .unwrap_or_default()
}

/// A spreadsheet would run a cell that starts like a formula.
pub fn text(text: &str) -> String {
    let guard = if text.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" };
    format!("{guard}{}", crate::printable(text))
}
