//! Measured work on the model: it runs once, and is counted and estimated instead of timed.

use std::cell::RefCell;

use vklab_device::{Counts, Finding, Observations};
use vklab_results::{Line, Metric, MetricSource, SourceLine};

use super::fresh::Journal;
use super::{Outcome, Session, Subject, Work};

/// Gives the estimated seconds.
pub(super) fn count(session: &RefCell<Session>, mut work: Work) -> Outcome<f64> {
    session.borrow_mut().wait_idle()?;
    session.borrow_mut().journal = Some(Journal::default());
    if let Some(reset) = &mut work.reset {
        session.borrow_mut().announce_plugin();
        reset()?;
        session.borrow_mut().wait_idle()?;
    }
    session.borrow_mut().take_estimate();
    session.borrow_mut().set_counting(true);
    let is_sabotaged = session.borrow().conditions.sabotage.is_some();
    let ran = match &mut work.subject {
        _ if is_sabotaged => Ok(()),
        &mut Subject::List(list) => session.borrow_mut().submit(list, &[]).map(drop),
        Subject::Closure(closure) => {
            session.borrow_mut().announce_plugin();
            closure()
        }
    };
    let session = &mut *session.borrow_mut();
    session.set_counting(false);
    ran?;
    session.wait_idle()?;
    session.check_inputs()?;
    session.report_estimate(&work)
}

/// Every figure of the counts, with its unit.
fn figures(counts: &Counts) -> impl Iterator<Item = (&'static str, f64, &'static str)> {
    counts.gradable().map(|(counter, value)| (counter.name(), value, counter.info().unit.symbol()))
}

impl Session<'_> {
    /// A case's devices are all models, or none is.
    pub fn is_model(&self) -> bool {
        self.bench.devices.iter().any(|device| device.info().capabilities.counts)
    }

    /// Gives what it was.
    pub(super) fn set_counting(&mut self, counting: bool) -> bool {
        self.bench
            .devices
            .iter_mut()
            .filter_map(|device| device.profiler())
            .for_each(|it| it.set_counting(counting));
        std::mem::replace(&mut self.counting, counting)
    }

    /// Puts what the devices have seen into the case. Counts of work that did not end are left out.
    pub(super) fn observe(&mut self, is_whole: bool) {
        let all: Vec<_> = self
            .bench
            .devices
            .iter_mut()
            .filter_map(|device| Some(device.profiler()?.take_observations()))
            .collect();
        let mut total = Counts::default();
        for Observations { counts, lines, findings, subgroup_use, order_use, is_too_large } in all {
            total.add(&counts);
            let findings: Vec<_> =
                findings.into_iter().map(|finding| self.with_source(finding)).collect();
            self.case.add_findings(findings);
            self.case.subgroup_use = self.case.subgroup_use.take().or(subgroup_use);
            let order_use = order_use.map(|(file, line)| SourceLine {
                source: line.and_then(|line| self.source_line(&file, line)),
                file,
                line,
            });
            self.case.order_use = self.case.order_use.take().or(order_use);
            self.case.too_large |= is_too_large;
            for line in lines.into_iter().filter(|_| is_whole) {
                let counters = figures(&line.counts)
                    .filter(|figure| figure.1 > 0.0)
                    .map(|(name, value, _)| (name.into(), value))
                    .collect();
                let source = self.source_line(&line.file, line.line);
                self.case.lines.push(Line {
                    file: line.file,
                    line: line.line,
                    source,
                    counters,
                    remarks: line.remarks,
                });
            }
        }
        if is_whole && self.is_model() {
            self.case.metrics.extend(figures(&total).map(|(name, value, unit)| {
                (name.into(), Metric::new(value, unit, MetricSource::Counted))
            }));
        }
    }

    fn with_source(&self, mut finding: Finding) -> Finding {
        if let Some(advice) = finding.option_advice.take().filter(|_| !self.conditions.is_graded) {
            finding.message += &format!("; {advice}");
        }
        let text = |file: Option<&String>, line: Option<usize>| self.source_line(file?, line?);
        Finding {
            source: text(finding.file.as_ref(), finding.line),
            other_source: text(
                finding.other_file.as_ref().or(finding.file.as_ref()),
                finding.other_line,
            ),
            ..finding.clone()
        }
    }

    fn source_line(&self, file: &str, line: usize) -> Option<String> {
        let of_plan = self.plan_lines.get(&(file.into(), line)).cloned();
        of_plan.or_else(|| {
            self.kernels.iter().find_map(|made| made.interface.shader.source_line(file, line))
        })
    }
}
