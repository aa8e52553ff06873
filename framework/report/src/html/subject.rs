//! What stands side by side in a plot: the cases of one result on one device, or on one pair.

use vklab_device::Peaks;
use vklab_results::{Case, DeviceRecord, Run};

use super::{distinct, grouped};
use crate::Named;
use crate::figure::devices_label;

pub(super) struct Subject<'a> {
    /// Tells it from the experiment's other subjects.
    pub name: String,
    pub run: &'a Run,
    /// Each with its number in the table of cases.
    pub cases: Vec<(usize, &'a Case)>,
    pub device: &'a DeviceRecord,
    /// Which pair it is, where the result has others.
    pub pair: Option<String>,
}

impl Subject<'_> {
    pub fn peaks(&self) -> Option<&Peaks> {
        self.device.peaks.as_ref()
    }
}

/// Without what drivers append, as in `llvmpipe (LLVM 15.0.6, 256 bits)`.
fn short_name(device: &DeviceRecord) -> &str {
    let name = &device.info.name;
    name.split_once(" (")
        .filter(|_| device.info.capabilities.has_driver)
        .map_or(name, |(short, _)| short)
}

fn device_names(run: &Run) -> String {
    distinct(run.devices.iter().map(short_name)).join(" and ")
}

/// A name for each result: its devices, and if that is not enough its host or else its file.
pub(super) fn names(results: &[Named]) -> Vec<String> {
    let name = |(place, result): (usize, &Named)| {
        let own = device_names(result.run);
        let alike = Vec::from_iter(results.iter().filter(|other| device_names(other.run) == own));
        let differ = |part: for<'a> fn(&'a Named) -> &'a str| {
            distinct(alike.iter().map(|other| part(other))).len() == alike.len()
        };
        match () {
            () if alike.len() == 1 => own,
            () if differ(|it| &it.run.machine.host) => {
                format!("{own} on {}", result.run.machine.host)
            }
            () if differ(|it| it.name) => {
                format!("{own} in {}", result.name.trim_end_matches("/result.json"))
            }
            () => format!("{own} #{}", place + 1),
        }
    };
    results.iter().enumerate().map(name).collect()
}

/// Of a lab on pairs only the first pair is plotted, since 8 cards make 56; the heat map has them all.
pub(super) fn all<'a>(results: &[Named<'a>], names: &[String]) -> Vec<Subject<'a>> {
    let mut subjects = Vec::new();
    for (Named { run, .. }, name) in results.iter().zip(names) {
        let mut groups = grouped((1..).zip(&run.cases), |(_, case)| &case.devices);
        let (is_one, on_pairs) = (groups.len() == 1, groups.iter().any(|(on, _)| on.len() > 1));
        if on_pairs {
            groups.truncate(1);
        }
        for (places, cases) in groups {
            let Some(device) = places.first().map(|&place| &run.devices[place]) else { continue };
            let (label, short) = (devices_label(run, places), short_name(device));
            let is_twin = run.devices.iter().filter(|other| short_name(other) == short).count() > 1;
            let own = if is_twin { format!("{short} ({label})") } else { short.into() };
            // What follows the devices in a result's name tells it from another result.
            let suffix = name.strip_prefix(&device_names(run)).unwrap_or_default();
            let name = if is_one || on_pairs { name.clone() } else { own + suffix };
            let pair = (on_pairs && !is_one).then_some(label);
            subjects.push(Subject { name, run, cases, device, pair });
        }
    }
    subjects
}
