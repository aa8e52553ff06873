//! Values with their units, for people.

use vklab_device::{Bound, Bytes};
use vklab_results::{DeviceRecord, Metric, ParamValue, Params, Run};

pub(crate) const UNKNOWN: &str = "n/m";

pub(crate) fn or_unknown(value: Option<impl ToString>) -> String {
    value.map_or(UNKNOWN.into(), |value| value.to_string())
}

/// Three significant digits, or all of a larger number.
pub(crate) fn digits(value: f64) -> String {
    match value.abs() {
        0.0 => "0".into(),
        ..1e-3 | 1e9.. => format!("{value:.2e}"),
        size => format!("{value:.0$}", (2.0 - (size * 1.0005).log10().floor()).max(0.0) as usize),
    }
}

pub(crate) fn metric(metric: &Metric) -> String {
    quantity(metric.value, &metric.unit)
}

/// For a place whose heading has the unit; but seconds and bytes change theirs with the size.
pub(crate) fn bare(metric: &Metric) -> String {
    let keeps_unit = matches!(metric.unit.as_str(), "s" | "B");
    quantity(metric.value, if keeps_unit { &metric.unit } else { "" })
}

/// The unit that suits a time, with its seconds.
pub(crate) fn time_unit(seconds: f64) -> (f64, &'static str) {
    let units = [(1.0, "s"), (1e-3, "ms"), (1e-6, "µs")];
    units.into_iter().find(|(scale, _)| seconds.abs() * 1.0005 >= *scale).unwrap_or((1e-9, "ns"))
}

pub(crate) fn quantity(value: f64, unit: &str) -> String {
    match unit {
        "s" => {
            let (scale, unit) = time_unit(value);
            format!("{} {unit}", digits(value / scale))
        }
        "B" if value >= 0.0 && value.fract() == 0.0 => Bytes(value as u64).to_string(),
        unit if value.fract() == 0.0 && value.abs() < 1e15 => {
            format!("{value} {unit}").trim_end().into()
        }
        unit => format!("{} {unit}", digits(value)).trim_end().into(),
    }
}

/// As results spell it.
pub(crate) fn bound_name(bound: Bound) -> String {
    format!("{bound:?}").to_lowercase()
}

pub(crate) fn percent(share: f64) -> String {
    // The sum of no floats is -0, which would show its sign.
    format!("{:.1}%", 100.0 * share + 0.0)
}

pub(crate) fn param(run: &Run, name: &str, value: &ParamValue) -> String {
    match value {
        &ParamValue::Int(bytes @ 0..) if run.view.sizes.iter().any(|size| size == name) => {
            Bytes(bytes as u64).exact()
        }
        _ => value.to_string(),
    }
}

/// Parameters as `--set` takes them: `n=128 size=64MiB`.
pub fn case_label(run: &Run, params: &Params) -> String {
    let pair = |(name, value): (&String, _)| {
        format!("{name}={}", param(run, name, value).replace(' ', ""))
    };
    Vec::from_iter(params.iter().map(pair)).join(" ")
}

/// The names of the parameters that differ between cases.
pub(crate) fn varying(run: &Run) -> Vec<&String> {
    let first = run.cases.iter().take(1).flat_map(|case| &case.params);
    first
        .filter(|(name, value)| run.cases.iter().any(|case| case.params.get(*name) != Some(value)))
        .map(|(name, _)| name)
        .collect()
}

/// Every metric that some case has, in their order.
pub(crate) fn metric_names(run: &Run) -> Vec<&String> {
    let mut names = Vec::new();
    for name in run.cases.iter().flat_map(|case| case.metrics.keys()) {
        if !names.contains(&name) {
            names.push(name);
        }
    }
    names
}

/// A device's index, or a model's name; with a letter where the run has it more than once.
pub(crate) fn device_label(run: &Run, place: usize) -> String {
    let label = |DeviceRecord { info, .. }: &DeviceRecord| match info.capabilities.has_driver {
        true => info.index.to_string(),
        false => format!("{}/", info.name.strip_prefix("model:").unwrap_or(&info.name)),
    };
    let index = label(&run.devices[place]);
    let same = |end| run.devices[..end].iter().filter(|device| label(device) == index).count();
    let letter = ('a'..='z').nth(same(place)).filter(|_| same(run.devices.len()) > 1);
    format!("{index}{}", String::from_iter(letter)).trim_end_matches('/').into()
}

pub(crate) fn devices_label(run: &Run, places: &[usize]) -> String {
    Vec::from_iter(places.iter().map(|&place| device_label(run, place))).join(" to ")
}

pub(crate) fn param_names(run: &Run) -> Vec<&String> {
    run.cases.iter().take(1).flat_map(|case| case.params.keys()).collect()
}

#[cfg(test)]
mod tests {
    use vklab_results::MetricSource;

    use super::*;

    #[test]
    fn figures_keep_three_digits_in_a_fitting_unit() {
        let shown = [
            (0.000_312_4, "s", "312 µs"),
            (0.000_999_9, "s", "1.00 ms"),
            (12.34, "s", "12.3 s"),
            (4e-8, "s", "40.0 ns"),
            (0.012_34, "GB/s", "0.0123 GB/s"),
            (12_345.6, "GFLOP/s", "12346 GFLOP/s"),
            (40.0, "", "40"),
            (1536.0, "B", "1.50 KiB"),
        ];
        for (value, unit, text) in shown {
            assert_eq!(metric(&Metric::new(value, unit, MetricSource::Measured)), text);
        }
    }
}
