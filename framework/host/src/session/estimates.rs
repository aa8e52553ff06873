//! A model's estimate as a case's metrics, and as the line that says what limits it.

use vklab_device::{Estimate, Occupancy};
use vklab_results::{Metric, MetricSource, OCCUPANCY, RESIDENT_WAVES};

use super::{Outcome, Session, Work};

fn add(total: &mut Estimate, part: Estimate) {
    total.elapsed = total.elapsed + part.elapsed;
    total.flops = total.flops.saturating_add(part.flops);
    total.bytes = total.bytes.saturating_add(part.bytes);
    for (bound, reason) in part.reasons {
        let known = total.reasons.entry(bound).or_default();
        if reason.0 > known.0 {
            *known = reason;
        }
    }
    let both = total.occupancy.take().into_iter().chain(part.occupancy);
    total.occupancy = both.max_by_key(|occupancy| occupancy.footprint.registers);
}

fn time(estimate: &Estimate) -> Metric {
    let Estimate { elapsed, .. } = estimate;
    Metric {
        bound: elapsed.bound(),
        ..Metric::new(elapsed.seconds(), "s", MetricSource::Estimated)
    }
}

fn limit(estimate: &Estimate) -> Option<String> {
    let &(bound, seconds) = estimate.elapsed.parts().first()?;
    let share = 100.0 * seconds / estimate.elapsed.seconds();
    let reason = estimate.reasons.get(&bound).map(|(_, reason)| format!(": {reason}"));
    Some(format!(
        "{}, {share:.0}% of the estimated time{}",
        bound.title(),
        reason.unwrap_or_default()
    ))
}

impl Session<'_> {
    /// What has happened on all devices since the last call. They must be idle.
    pub(super) fn take_estimate(&mut self) -> Estimate {
        let mut all = Estimate::default();
        self.bench
            .devices
            .iter_mut()
            .filter_map(|device| Some(device.profiler()?.take_estimate()))
            .for_each(|part| add(&mut all, part));
        all
    }

    /// Gives the seconds of the work that has just ended.
    pub(super) fn report_estimate(&mut self, work: &Work) -> Outcome<f64> {
        let estimate = self.take_estimate();
        let own = time(&estimate);
        if estimate.occupancy.is_some() {
            self.add_kernel_work(estimate.flops, estimate.bytes, own.value);
        }
        add(&mut self.estimate, estimate);
        self.report_times(work, own.clone(), time(&self.estimate))?;
        self.case.bounds = self.estimate.elapsed.parts().into_iter().collect();
        self.case.limit = limit(&self.estimate);

        if let Some(&Occupancy { waves, max_waves, simds, .. }) = self.estimate.occupancy.as_ref() {
            let figures = [
                (RESIDENT_WAVES, waves, ""),
                ("waves_per_simd", waves / f64::from(simds), ""),
                (OCCUPANCY, 100.0 * waves / f64::from(max_waves), "%"),
            ];
            for (name, value, unit) in figures {
                self.case
                    .metrics
                    .insert(name.into(), Metric::new(value, unit, MetricSource::Estimated));
            }
        }
        Ok(own.value)
    }
}
