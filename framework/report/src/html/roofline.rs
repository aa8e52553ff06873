//! Each case under its device's data-sheet limits.

use vklab_results::{Case, KernelWork, MetricSource, Scale, Status};

use super::roofs::{self, BYTE_RATE, FLOP_RATE, peaks};
use super::subject::Subject;
use super::{distinct, grouped};
use crate::Provenance;
use crate::figure::{self, digits};
use crate::plot::{Axis, Chart, Form, Look, Point, Roof, Series};
use crate::text::plural;

#[derive(Clone, Copy)]
struct Placed<'a> {
    number: usize,
    case: &'a Case,
    work: KernelWork,
}

impl Placed<'_> {
    fn has_flops(&self) -> bool {
        self.work.flops > 0
    }

    /// A kernel with no FLOPs has no intensity, so its bandwidth stands above its number instead.
    fn spot(&self) -> (f64, f64) {
        let (KernelWork { flops, bytes, seconds }, number) = (self.work, self.number as f64);
        match flops {
            0 => (number, bytes as f64 / seconds / 1e9),
            _ => (flops as f64 / bytes as f64, flops as f64 / seconds / 1e9),
        }
    }
}

fn placed<'a>(subject: &Subject<'a>, has_flops: bool) -> Vec<Placed<'a>> {
    let passed = subject.cases.iter().filter(|(_, case)| case.status == Status::Pass);
    let all = passed.filter_map(|&(number, case)| Some(Placed { number, case, work: case.work? }));
    all.filter(|it| it.work.bytes > 0 && it.work.seconds > 0.0 && it.has_flops() == has_flops)
        .collect()
}

/// A chart for each subject, since each has its own roofs; those with roofs share their axes.
pub(super) fn charts(subjects: &[Subject]) -> Vec<(String, Chart)> {
    let mut charts = Vec::new();
    for has_flops in [true, false] {
        for (place, subject) in
            subjects.iter().enumerate().filter(|(_, it)| !placed(it, has_flops).is_empty())
        {
            let alike = subjects
                .iter()
                .filter(|other| other.peaks().is_some() == subject.peaks().is_some());
            let (x, y) = axes(&Vec::from_iter(alike), has_flops);
            charts.push((
                format!("roofline-{}", subject.name),
                chart(subject, place, has_flops, x, y),
            ));
        }
    }
    charts
}

fn axes(subjects: &[&Subject], has_flops: bool) -> (Axis, Axis) {
    let cases = subjects.iter().flat_map(|subject| placed(subject, has_flops));
    let (mut xs, mut ys): (Vec<_>, Vec<_>) = cases.map(|case| case.spot()).unzip();
    let unit = if has_flops { FLOP_RATE } else { BYTE_RATE };
    for subject in subjects {
        for (_, peak) in peaks(subject, unit) {
            // Room for the label above the roof.
            ys.extend([peak / 1.2, peak * 1.5]);
            // The corners of the roofs, with some slope before and some flat after; but not the
            // link's, which lies far to the right of any kernel.
            let slopes = peaks(subject, BYTE_RATE).into_iter().take(2).filter(|_| has_flops);
            xs.extend(slopes.flat_map(|(_, slope)| [peak / slope / 8.0, 3.0 * peak / slope]));
        }
    }
    let log = Some(Scale::Log);
    if has_flops {
        let xs = Vec::from_iter(xs.iter().flat_map(|x| [x / 1.3, x * 1.3]));
        (Axis::figure("intensity", "FLOP/byte", &xs, log), Axis::figure("rate", unit, &ys, log))
    } else {
        let x =
            Axis::parameter("case, by its number in the table", false, &xs, Some(Scale::Linear));
        (x, Axis::figure("bandwidth", unit, &ys, log))
    }
}

fn sloped_roofs(subject: &Subject, x: &Axis, y: &Axis) -> Vec<Roof> {
    let Some(&(name, peak)) = peaks(subject, FLOP_RATE).first() else { return Vec::new() };
    let (mut roofs, mut corner) = (Vec::new(), x.range.1);
    for (name, slope) in peaks(subject, BYTE_RATE) {
        let (start, end) = (x.range.0.max(y.range.0 / slope), x.range.1.min(peak / slope));
        corner = corner.min(end).max(x.range.0);
        if start < end {
            let (from, to) = ((start, start * slope), (end, end * slope));
            roofs.push(Roof {
                from,
                to,
                label: roofs::label(name, slope, BYTE_RATE),
                colour: None,
            });
        }
    }
    let label = roofs::label(name, peak, FLOP_RATE);
    roofs.push(Roof { from: (corner, peak), to: (x.range.1, peak), label, colour: None });
    roofs
}

fn chart(subject: &Subject, own_place: usize, has_flops: bool, x: Axis, y: Axis) -> Chart {
    let (run, cases) = (subject.run, placed(subject, has_flops));
    let provenance = |case: &Case| {
        Provenance::of(
            run,
            case,
            case.metrics.get("time").map_or(MetricSource::Estimated, |time| time.source),
        )
    };
    let point = |placed: &Placed| {
        let ((x, y), provenance) = (placed.spot(), provenance(placed.case));
        let rate = match has_flops {
            true => format!("{} {FLOP_RATE} at {} FLOP/byte", digits(y), digits(x)),
            false => format!("{} {BYTE_RATE}", digits(y)),
        };
        let case = figure::case_label(run, &placed.case.params);
        let tip = format!("case {} {case}\n{rate} ({})", placed.number, provenance.title());
        Point {
            x,
            y,
            provenance,
            spread: None,
            tip,
            tag: has_flops.then(|| placed.number.to_string()),
        }
    };

    // The first plot's series keep their shapes here; with none, the subject keeps its own.
    let by = run.view.plots.iter().find_map(|plot| plot.series.as_ref());
    let by = by.filter(|name| figure::varying(run).contains(name));
    let label = |case: &Case| {
        by.and_then(|name| {
            Some(format!("{name}={}, ", figure::param(run, name, case.params.get(name)?)))
        })
    };
    let labels = distinct(subject.cases.iter().map(|(_, case)| label(case)));
    let (mut series, mut key) = (Vec::new(), Vec::new());
    for (label, own) in grouped(&cases, |placed| label(placed.case)) {
        let place = labels
            .iter()
            .position(|known| *known == label)
            .filter(|_| by.is_some())
            .unwrap_or(own_place);
        let points = Vec::from_iter(own.into_iter().map(point));
        key.extend(distinct(points.iter().map(|point| point.provenance)).into_iter().map(
            |provenance| {
                let look =
                    Look { colour: Some(place), shape: Some(place), provenance, line: false };
                (look, format!("{}{}", label.as_deref().unwrap_or_default(), provenance.title()))
            },
        ));
        series.push(Series { colour: place, shape: place, form: Form::Points, points });
    }

    let roofs = match has_flops {
        true => sloped_roofs(subject, &x, &y),
        false => Vec::from_iter(peaks(subject, BYTE_RATE).into_iter().map(|(name, peak)| {
            let label = roofs::label(name, peak, BYTE_RATE);
            Roof { from: (x.range.0, peak), to: (x.range.1, peak), label, colour: None }
        })),
    };
    let mut note = String::from(match has_flops {
        true => "Numbers refer to the table of cases. ",
        false => "These kernels do no floating-point work, so they have no intensity. ",
    });
    note += match subject.peaks() {
        Some(_) => {
            "Bytes are those that a kernel asks for, so caches can lift a case above the DRAM roof."
        }
        None => "No data sheet is known for this device, so there are no roofs.",
    };
    match subject.cases.len() - cases.len() - placed(subject, !has_flops).len() {
        0 => {}
        missing => {
            note += &format!(
                " Not drawn: {} that did not pass or moved no bytes.",
                plural(missing, "case")
            )
        }
    }
    let title = if has_flops { "Roofline" } else { "Roofline, bandwidth only" };
    Chart {
        title: title.into(),
        subtitle: subject.name.clone(),
        x,
        y,
        series,
        roofs,
        key,
        notes: vec![note],
    }
}
