//! The datasets that stand side by side in a plot, and their names.

use vklab_device::Peaks;
use vklab_results::{Case, DeviceRecord, FILE_NAME, Run};

use super::LabelledRun;
use crate::Named;
use crate::groups::{distinct, grouped};
use crate::labels::devices_label;

/// The cases of one result that ran on one device, or on one pair of devices.
pub(super) struct Dataset<'a> {
    /// The name tells it from the experiment's other datasets.
    pub name: String,
    pub run: &'a Run,
    pub cases: Vec<NumberedCase<'a>>,
    /// The cases ran on this device. Of a pair, this is the source.
    pub device: &'a DeviceRecord,
    /// This names the pair of devices, if the result has other pairs too.
    pub pair: Option<String>,
}

/// A case with its number in the table of cases, which counts from 1.
pub(super) struct NumberedCase<'a> {
    pub number: usize,
    pub case: &'a Case,
}

impl Dataset<'_> {
    pub fn peaks(&self) -> Option<&Peaks> {
        self.device.peaks.as_ref()
    }
}

/// Gives a device's name without what drivers append, as in `llvmpipe (LLVM 15.0.6, 256 bits)`.
fn short_name(device: &DeviceRecord) -> &str {
    let name = &device.info.name;
    name.split_once(" (")
        .filter(|_| device.info.capabilities.has_driver)
        .map_or(name, |(short, _)| short)
}

/// Labels each result with its devices. If that does not tell the results apart, the label also has
/// the host, or else the file, or else a number.
pub(super) fn label_runs<'a>(results: &[Named<'a>]) -> Vec<LabelledRun<'a>> {
    let device_names = |run: &Run| distinct(run.devices.iter().map(short_name)).join(" and ");
    let mut runs = Vec::new();
    for (number, &Named { name, run }) in (1..).zip(results) {
        let devices = device_names(run);
        let alike = Vec::from_iter(results.iter().filter(|it| device_names(it.run) == devices));
        let all_differ = |part: for<'n> fn(&'n Named) -> &'n str| {
            distinct(alike.iter().map(|other| part(other))).len() == alike.len()
        };
        let suffix = if alike.len() == 1 {
            String::new()
        } else if all_differ(|it| &it.run.machine.host) {
            format!(" on {}", run.machine.host)
        } else if all_differ(|it| it.name) {
            format!(" in {}", name.trim_end_matches(&format!("/{FILE_NAME}")))
        } else {
            format!(" #{number}")
        };
        runs.push(LabelledRun { label: devices + &suffix, suffix, run });
    }
    runs
}

/// Splits each run by its devices. A lab on pairs of devices gives only its first pair, since 8 cards
/// make 56 pairs; the heat map has them all.
pub(super) fn all<'a>(runs: &[LabelledRun<'a>]) -> Vec<Dataset<'a>> {
    let mut datasets = Vec::new();
    for &LabelledRun { ref label, ref suffix, run } in runs {
        let cases = (1..).zip(&run.cases).map(|(number, case)| NumberedCase { number, case });
        let mut groups = grouped(cases, |it| &it.case.devices);
        let is_one = groups.len() == 1;
        let is_on_pairs = groups.keys().any(|devices| devices.len() > 1);
        if is_on_pairs {
            groups.truncate(1);
        }
        for (devices, cases) in groups {
            let device = &run.devices[devices[0]];
            let devices = devices_label(run, devices);
            let short = short_name(device);
            let namesakes = run.devices.iter().filter(|other| short_name(other) == short).count();
            let name = if is_one || is_on_pairs {
                label.clone()
            } else if namesakes > 1 {
                format!("{short} ({devices}){suffix}")
            } else {
                format!("{short}{suffix}")
            };
            let pair = (is_on_pairs && !is_one).then_some(devices);
            datasets.push(Dataset { name, run, cases, device, pair });
        }
    }
    datasets
}
