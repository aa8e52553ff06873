//! A device's data-sheet limits, and which of them help to read a plot.

use vklab_device::Bound;

use super::curves::{Curve, is_shown};
use super::subject::Subject;
use super::{distinct, grouped};
use crate::figure::digits;
use crate::limits;
use crate::plot::{Axis, Roof, span};

pub(super) const FLOP_RATE: &str = "GFLOP/s";
pub(super) const BYTE_RATE: &str = "GB/s";
const LINK: &str = "link";
/// A roof that is more times above its curves would only flatten them.
const REACH: f64 = 2.5;

/// The limits on a figure in this unit, by name, from the highest down.
pub(super) fn peaks(subject: &Subject, unit: &str) -> Vec<(&'static str, f64)> {
    let Some(peaks) = subject.peaks() else { return Vec::new() };
    let roofs = match unit {
        FLOP_RATE => vec![("FP32", Some(peaks.gflops))],
        BYTE_RATE => vec![
            ("L1 cache", Some(peaks.cache_bandwidth)),
            ("DRAM", Some(peaks.bandwidth)),
            (LINK, peaks.link),
        ],
        _ => Vec::new(),
    };
    let known = roofs.into_iter().filter_map(|(name, peak)| Some((name, peak?)));
    known.filter(|(_, peak)| *peak > 0.0).collect()
}

/// Of a rate whose unit starts with G.
pub(super) fn label(name: &str, peak: f64, unit: &str) -> String {
    match peak {
        ..1e3 => format!("{name} {} {unit}", digits(peak)),
        _ => format!("{name} {} {}", digits(peak / 1e3), unit.replacen('G', "T", 1)),
    }
}

pub(super) struct Telling {
    subject: usize,
    label: String,
    pub peak: f64,
}

/// For each subject, the roof just above its curves. A subject that is alone also gets those that
/// its curves cross, but the link's only if the link limits a case.
pub(super) fn telling(subjects: &[Subject], curves: &[&Curve], metric: &str) -> Vec<Telling> {
    let mut roofs = Vec::new();
    for (place, own) in grouped(curves, |curve| curve.subject) {
        let cases = || own.iter().flat_map(|curve| &curve.cases).filter(|it| is_shown(it, metric));
        let Some(unit) = cases().next().map(|case| &case.metrics[metric].unit) else { continue };
        let (low, high) = span(&Vec::from_iter(cases().map(|case| case.metrics[metric].value)));
        let uses_link = cases().any(|case| limits::bound(case) == Some(Bound::Link));
        let (subject, is_alone) = (&subjects[place], subjects.len() == 1);

        let all = peaks(subject, unit).into_iter().filter(|(name, _)| *name != LINK || uses_link);
        let (above, below): (Vec<_>, Vec<_>) = all.partition(|(_, peak)| *peak >= high);
        let ceiling = above.last().filter(|(_, peak)| *peak <= REACH * high);
        let crossed = below.iter().filter(|(_, peak)| is_alone && *peak >= low / 2.0);
        for &(name, peak) in ceiling.into_iter().chain(crossed) {
            let label = match subject.peaks().filter(|_| !is_alone) {
                Some(peaks) => format!("{} {name}", peaks.profile),
                None => label(name, peak, unit),
            };
            let label = if name == LINK { label + " each way" } else { label };
            roofs.push(Telling { subject: place, label, peak });
        }
    }
    roofs
}

/// The telling roofs of one chart. A model and the card that it describes share theirs.
pub(super) fn near(
    subjects: &[Subject],
    curves: &[&Curve],
    metric: &str,
    x: &Axis,
    y: &Axis,
) -> Vec<Roof> {
    let mut all = telling(subjects, curves, metric);
    all.retain(|roof| (y.range.0..=y.range.1).contains(&roof.peak));
    let roof = |(label, same): (String, Vec<Telling>)| {
        let Telling { subject, peak, .. } = same[0];
        let is_own = subjects.len() > 1 && distinct(same.iter().map(|it| it.subject)).len() == 1;
        Roof {
            from: (x.range.0, peak),
            to: (x.range.1, peak),
            label,
            colour: is_own.then_some(subject),
        }
    };
    grouped(all, |roof| roof.label.clone()).into_iter().map(roof).collect()
}
