//! A case's metrics: times and their rates, compilers' figures, and the plug-in's own.

use vklab_device::{Counter, KernelStats};
use vklab_results::{
    BANDWIDTH, Case, Clock, GFLOPS, Metric, MetricSource, OCCUPANCY, PREDICTED, RESIDENT_WAVES,
    Sampling, TIME, unit,
};

use super::work::{Body, Work};
use crate::error::{CaseError, Outcome};
use crate::session::{Kernels, Session};

/// A metric that comes from a kernel's [`KernelStats`].
struct KernelMetric {
    name: &'static str,
    unit: &'static str,
    value: fn(&KernelStats) -> Option<u64>,
}

const KERNEL_METRICS: [KernelMetric; 6] = [
    KernelMetric { name: "registers", unit: "", value: |stats| stats.registers },
    KernelMetric { name: "scalar_registers", unit: "", value: |stats| stats.scalar_registers },
    KernelMetric { name: "spills", unit: "", value: |stats| stats.spills },
    KernelMetric { name: "scratch_bytes", unit: unit::BYTES, value: |stats| stats.scratch_bytes },
    KernelMetric { name: "shared_bytes", unit: unit::BYTES, value: |stats| stats.shared_bytes },
    KernelMetric { name: "waves_per_simd", unit: "", value: |stats| stats.waves_per_simd },
];

/// Says whether the host reports a metric of this name, so that a plug-in may not.
fn is_reserved(name: &str) -> bool {
    [TIME, RESIDENT_WAVES, OCCUPANCY].contains(&name)
        || name.starts_with(PREDICTED)
        || Counter::named(name).is_some()
        || KERNEL_METRICS.iter().any(|metric| metric.name == name)
}

/// Adds a metric whose name a plug-in or a plan has chosen.
pub(crate) fn add_metric(session: &mut Session, name: &str, mut metric: Metric) -> Outcome<()> {
    if is_reserved(name) {
        return Err(CaseError::misuse(format!("reports `{name}`, which is the host's metric")));
    }
    // What is derived from an estimated time is an estimate too.
    if metric.source == MetricSource::Measured && !session.devices().capabilities().measures_time {
        metric.source = MetricSource::Estimated;
    }
    if !metric.value.is_finite() {
        return Err(CaseError::misuse(format!("reports `{name}` as {}", metric.value)));
    }
    match session.case.metrics.insert(name.into(), metric) {
        Some(_) => Err(CaseError::misuse(format!(
            "reports `{name}` twice; give each measurement its own phase"
        ))),
        None => Ok(()),
    }
}

pub(super) fn add_measured_time(
    session: &mut Session,
    work: &Work,
    seconds: f64,
    sampling: Sampling,
) -> Outcome<()> {
    let own = Median { seconds, sampling };
    let total = match session.case.time() {
        Some(&Metric { value, sampling: Some(sampling), .. }) => {
            Median { seconds: value, sampling }.plus(own)
        }
        _ => own,
    };
    let runs_kernels = match work.body {
        Body::List(list) => session.lists.get(list)?.has_dispatch(),
        Body::Callback(_) => work.flops > 0,
    };
    if runs_kernels && work.flops.max(work.bytes) > 0 {
        add_kernel_work(&mut session.case, work.flops, work.bytes, seconds);
    }
    add_times(session, work, own.metric(), total.metric())
}

pub(super) fn add_kernel_work(case: &mut Case, flops: u64, bytes: u64, seconds: f64) {
    let work = case.work.get_or_insert_default();
    work.flops = work.flops.saturating_add(flops);
    work.bytes = work.bytes.saturating_add(bytes);
    work.seconds += seconds;
}

/// `own` is the work's time, and `total` that of all measured work so far.
pub(super) fn add_times(
    session: &mut Session,
    work: &Work,
    own: Metric,
    total: Metric,
) -> Outcome<()> {
    session.case.metrics.shift_insert(0, TIME.into(), total);
    let seconds = own.value;
    let in_phase = |name: &str| match &work.phase {
        Some(phase) => format!("{phase}_{name}"),
        None => name.into(),
    };
    if work.phase.is_some() {
        add_metric(session, &in_phase(TIME), own)?;
    }
    let rates = [(BANDWIDTH, unit::GB_PER_S, work.bytes), (GFLOPS, unit::GFLOP_PER_S, work.flops)];
    for (name, unit, amount) in rates {
        if amount > 0 && seconds > 0.0 {
            let rate = Metric::new(amount as f64 / seconds / 1e9, unit, MetricSource::Measured);
            add_metric(session, &in_phase(name), rate)?;
        }
    }
    add_kernel_metrics(&mut session.case, &session.kernels);
    Ok(())
}

/// Where several kernels are measured, the case gets the figures of the one with the most registers.
fn add_kernel_metrics(case: &mut Case, kernels: &Kernels) {
    let Some(kernel) = kernels.measured().max_by_key(|kernel| kernel.stats.registers) else {
        return;
    };
    for KernelMetric { name, unit, value } in KERNEL_METRICS {
        if let Some(value) = value(&kernel.stats) {
            case.metrics.insert(name.into(), Metric::new(value as f64, unit, kernel.stats_source));
        }
    }
    // Without a compiler, LDS is exactly what the shaders declare. Rubrics rely on that.
    if kernel.stats_source == MetricSource::Estimated {
        let most = kernels.measured().map(|kernel| kernel.interface.shared_bytes).fold(0, u64::max);
        case.metrics.insert(
            "shared_bytes".into(),
            Metric::new(most as f64, unit::BYTES, MetricSource::Counted),
        );
    }
}

/// A measured time, with what is known of its samples.
#[derive(Clone, Copy)]
struct Median {
    seconds: f64,
    sampling: Sampling,
}

impl Median {
    fn metric(self) -> Metric {
        Metric {
            sampling: Some(self.sampling),
            ..Metric::new(self.seconds, unit::SECONDS, MetricSource::Measured)
        }
    }

    /// Gives the time of two phases together. Their spreads are weighted by their times.
    fn plus(self, later: Self) -> Self {
        let first = self.sampling;
        let second = later.sampling;
        let seconds = self.seconds + later.seconds;
        let spreads = first.spread.zip(second.spread);
        let sampling = Sampling {
            samples: first.samples.min(second.samples),
            spread: spreads.map(|(a, b)| (a * self.seconds + b * later.seconds) / seconds),
            min: first.min + second.min,
            max: first.max + second.max,
            host_min: first.host_min.zip(second.host_min).map(|(a, b)| a + b),
            noisy: first.noisy || second.noisy,
            clock: if first.clock == second.clock { first.clock } else { Clock::Mixed },
            cache: first.cache,
        };
        Self { seconds, sampling }
    }
}
