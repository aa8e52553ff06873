//! Measured work on a device with no clock. It runs once, and is counted and estimated.

use std::cell::RefCell;

use vklab_device::{Estimate, Occupancy};
use vklab_results::{Case, Metric, MetricSource, OCCUPANCY, RESIDENT_WAVES, unit};

use super::metrics;
use super::work::Work;
use crate::devices::Devices;
use crate::error::Outcome;
use crate::session::Session;

/// Estimates the measurements of one case.
#[derive(Default)]
pub(super) struct Estimator {
    /// This is the sum over all of the case's measured work so far.
    total: Estimate,
}

impl Estimator {
    /// Gives the estimated seconds.
    pub fn estimate(&mut self, session: &RefCell<Session>, mut work: Work) -> Outcome<f64> {
        run_counted(session, &mut work)?;
        let session = &mut *session.borrow_mut();
        session.case.checks.extend(session.buffers.close_journal(&mut session.worker.devices)?);

        let estimate = take_estimate(&mut session.worker.devices);
        let own_time = time(&estimate);
        let seconds = own_time.value;
        if estimate.occupancy.is_some() {
            metrics::add_kernel_work(&mut session.case, estimate.flops, estimate.bytes, seconds);
        }
        self.total.add(estimate);
        metrics::add_times(session, &work, own_time, time(&self.total))?;
        session.case.bounds = self.total.elapsed.parts().into_iter().collect();
        session.case.limit = describe_limit(&self.total);
        if let Some(occupancy) = &self.total.occupancy {
            add_occupancy(&mut session.case, occupancy);
        }
        Ok(seconds)
    }
}

fn run_counted(session: &RefCell<Session>, work: &mut Work) -> Outcome<()> {
    {
        let session = &mut *session.borrow_mut();
        session.wait_idle()?;
        session.buffers.open_journal(&mut session.worker.devices, false)?;
    }
    work.run_reset(session)?;
    // The estimate of all that came before the measured work is thrown away.
    take_estimate(&mut session.borrow_mut().worker.devices);
    session.borrow_mut().worker.devices.set_counting(true);
    let is_sabotaged = session.borrow().settings.sabotage.is_some();
    let ran = if is_sabotaged { Ok(()) } else { work.run_body(session) };
    session.borrow_mut().worker.devices.set_counting(false);
    ran?;
    session.borrow_mut().wait_idle()
}

/// Takes what has happened on all devices since the last call. They must be idle.
fn take_estimate(devices: &mut Devices) -> Estimate {
    let mut all = Estimate::default();
    devices.profilers().for_each(|profiler| all.add(profiler.take_estimate()));
    all
}

fn time(Estimate { elapsed, .. }: &Estimate) -> Metric {
    Metric {
        bound: elapsed.bound(),
        ..Metric::new(elapsed.seconds(), unit::SECONDS, MetricSource::Estimated)
    }
}

/// Says in one line what most of the time waits for.
fn describe_limit(estimate: &Estimate) -> Option<String> {
    let bound = estimate.elapsed.bound()?;
    let share = 100.0 * estimate.elapsed[bound] / estimate.elapsed.seconds();
    let summary = format!("{}, {share:.0}% of the estimated time", bound.title());
    Some(match estimate.reasons.get(&bound) {
        Some((_, reason)) => format!("{summary}: {reason}"),
        None => summary,
    })
}

fn add_occupancy(case: &mut Case, &Occupancy { waves, max_waves, simds, .. }: &Occupancy) {
    let figures = [
        (RESIDENT_WAVES, waves, ""),
        ("waves_per_simd", waves / f64::from(simds), ""),
        (OCCUPANCY, 100.0 * waves / f64::from(max_waves), "%"),
    ];
    for (name, value, unit) in figures {
        case.metrics.insert(name.into(), Metric::new(value, unit, MetricSource::Estimated));
    }
}
