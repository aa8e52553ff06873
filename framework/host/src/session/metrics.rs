//! A case's metrics: times and their rates, compilers' figures, and the plug-in's own.

use vklab_device::{Counter, KernelStats};
use vklab_results::{Clock, Metric, MetricSource, OCCUPANCY, PREDICTED, RESIDENT_WAVES, Sampling};

use super::{Outcome, Session, Stop, Subject, Work};

type Figure = fn(&KernelStats) -> Option<u64>;

const COMPILED: [(&str, &str, Figure); 6] = [
    ("registers", "", |stats| stats.registers),
    ("scalar_registers", "", |stats| stats.scalar_registers),
    ("spills", "", |stats| stats.spills),
    ("scratch_bytes", "B", |stats| stats.scratch_bytes),
    ("shared_bytes", "B", |stats| stats.shared_bytes),
    ("waves_per_simd", "", |stats| stats.waves_per_simd),
];

/// A plug-in's metric may not have such a name.
fn is_hosts_metric(name: &str) -> bool {
    ["time", RESIDENT_WAVES, OCCUPANCY].contains(&name)
        || name.starts_with(PREDICTED)
        || Counter::named(name).is_some()
        || COMPILED.iter().any(|(reserved, ..)| *reserved == name)
}

impl Session<'_> {
    /// Adds a metric of the plug-in's own.
    pub fn metric(&mut self, name: &str, mut metric: Metric) -> Outcome<()> {
        if is_hosts_metric(name) {
            return Err(Stop::misuse(format!("reports `{name}`, which is the host's metric")));
        }
        // What is derived from the model's times is an estimate too.
        if metric.source == MetricSource::Measured && self.is_model() {
            metric.source = MetricSource::Estimated;
        }
        if !metric.value.is_finite() {
            return Err(Stop::misuse(format!("reports `{name}` as {}", metric.value)));
        }
        match self.case.metrics.insert(name.into(), metric) {
            Some(_) => Err(Stop::misuse(format!(
                "reports `{name}` twice; give each measurement its own phase"
            ))),
            None => Ok(()),
        }
    }

    pub(super) fn report_time(
        &mut self,
        work: &Work,
        seconds: f64,
        sampling: Sampling,
    ) -> Outcome<()> {
        let time = |value, sampling| Metric {
            sampling: Some(sampling),
            ..Metric::new(value, "s", MetricSource::Measured)
        };
        let total = match self.case.metrics.get("time") {
            Some(&Metric { value, sampling: Some(earlier), .. }) => {
                time(value + seconds, sum((value, earlier), (seconds, sampling)))
            }
            _ => time(seconds, sampling),
        };
        let runs_kernels = match work.subject {
            Subject::List(list) => self.lists[list].has_dispatch(),
            Subject::Closure(_) => work.flops > 0,
        };
        if runs_kernels && work.flops.max(work.bytes) > 0 {
            self.add_kernel_work(work.flops, work.bytes, seconds);
        }
        self.report_times(work, time(seconds, sampling), total)
    }

    pub(super) fn add_kernel_work(&mut self, flops: u64, bytes: u64, seconds: f64) {
        let work = self.case.work.get_or_insert_default();
        (work.flops, work.bytes) =
            (work.flops.saturating_add(flops), work.bytes.saturating_add(bytes));
        work.seconds += seconds;
    }

    /// `own` is the work's time, and `total` that of all measured work so far.
    pub(super) fn report_times(&mut self, work: &Work, own: Metric, total: Metric) -> Outcome<()> {
        self.case.metrics.shift_insert(0, "time".into(), total);
        let seconds = own.value;
        let prefix = work.phase.as_ref().map(|phase| format!("{phase}_")).unwrap_or_default();
        if work.phase.is_some() {
            self.metric(&format!("{prefix}time"), own)?;
        }
        for (name, unit, amount) in
            [("bandwidth", "GB/s", work.bytes), ("gflops", "GFLOP/s", work.flops)]
        {
            if amount > 0 && seconds > 0.0 {
                self.metric(
                    &format!("{prefix}{name}"),
                    Metric::new(amount as f64 / seconds / 1e9, unit, MetricSource::Measured),
                )?;
            }
        }
        self.report_kernels();
        Ok(())
    }

    /// Of several measured kernels, the one with the most registers speaks for the case.
    fn report_kernels(&mut self) {
        let measured = self.kernels.iter().filter(|made| made.measured);
        let Some(made) = measured.max_by_key(|made| made.kernel.stats.registers) else { return };
        for (name, unit, figure) in COMPILED {
            if let Some(value) = figure(&made.kernel.stats) {
                self.case.metrics.insert(name.into(), Metric::new(value as f64, unit, made.source));
            }
        }
        // With no compiler's word, LDS is exactly what the shaders declare. Rubrics rely on that.
        if made.source == MetricSource::Estimated {
            let measured = self.kernels.iter().filter(|made| made.measured);
            let most = measured.map(|made| made.interface.shared_bytes).max().unwrap_or_default();
            self.case.metrics.insert(
                "shared_bytes".into(),
                Metric::new(most as f64, "B", MetricSource::Counted),
            );
        }
    }
}

/// The sampling of the sum of two medians.
fn sum((a_median, a): (f64, Sampling), (b_median, b): (f64, Sampling)) -> Sampling {
    Sampling {
        samples: a.samples.min(b.samples),
        spread: a
            .spread
            .zip(b.spread)
            .map(|(a, b)| (a * a_median + b * b_median) / (a_median + b_median)),
        min: a.min + b.min,
        max: a.max + b.max,
        noisy: a.noisy || b.noisy,
        clock: if a.clock == b.clock { a.clock } else { Clock::Mixed },
        cache: a.cache,
    }
}
