//! Whether two times differ. The method is in `docs/reports.md`.

use serde::Serialize;
use vklab_results::{Metric, MetricSource, Sampling};

use super::Rules;
use crate::Provenance;

/// How far two runs of the same work can differ for reasons that no sample of either shows, such
/// as clocks and where memory landed.
const GPU_DRIFT: f64 = 0.03;
/// Other work on the CPU can more than double every sample of a run, and leave their spread small.
const SOFTWARE_DRIFT: f64 = 1.5;
/// Fewer samples tell nothing about their own spread.
const MIN_SAMPLES: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Slower,
    NewlyFailed,
    Faster,
    Fixed,
    Same,
    Noisy,
    /// One time is an estimate and the other a measurement.
    Unlike,
    /// One of the two has no time, or did not pass.
    Untimed,
    OnlyInA,
    OnlyInB,
}

impl Verdict {
    pub fn title(self) -> &'static str {
        match self {
            Self::Slower => "slower",
            Self::NewlyFailed => "newly failed",
            Self::Faster => "faster",
            Self::Fixed => "fixed",
            Self::Same => "same",
            Self::Noisy => "too noisy to tell",
            Self::Unlike => "unlike",
            Self::Untimed => "untimed",
            Self::OnlyInA => "only in A",
            Self::OnlyInB => "only in B",
        }
    }

    pub fn fails(self, strict: bool) -> bool {
        match self {
            Self::Slower | Self::NewlyFailed => true,
            Self::Noisy | Self::Unlike | Self::Untimed | Self::OnlyInA => strict,
            Self::Faster | Self::Fixed | Self::Same | Self::OnlyInB => false,
        }
    }
}

/// The verdict on two positive times, and the change that noise alone could have made.
pub(super) fn judge(
    [a, b]: [&Metric; 2],
    standings: [Provenance; 2],
    rules: &Rules,
) -> (Verdict, Option<f64>) {
    if a.source != b.source {
        return (Verdict::Unlike, None);
    }
    // Taken over the smaller time, so that swapping A and B swaps the verdict and nothing else.
    let change = a.value.max(b.value) / a.value.min(b.value) - 1.0;
    let direction = if b.value > a.value { Verdict::Slower } else { Verdict::Faster };
    if a.source != MetricSource::Measured {
        return (if change > rules.threshold { direction } else { Verdict::Same }, None);
    }
    let (Some((first, a_spread)), Some((second, b_spread))) = (sampled(a), sampled(b)) else {
        return (Verdict::Noisy, None);
    };

    let in_software = standings.contains(&Provenance::Software);
    let drift = rules.drift.unwrap_or(if in_software { SOFTWARE_DRIFT } else { GPU_DRIFT });
    let noise = drift + a_spread + b_spread;
    // Other work only ever adds time, so a real change moves the fastest samples too.
    let (a_best, b_best) = (best(a, first), best(b, second));
    let best_moved =
        if b.value > a.value { b_best / a_best } else { a_best / b_best } > 1.0 + drift;
    let verdict = if change > rules.threshold.max(noise) && best_moved {
        direction
    } else if change <= rules.threshold && doubt(first).hypot(doubt(second)) <= rules.threshold {
        Verdict::Same
    } else {
        Verdict::Noisy
    };
    (verdict, Some(noise))
}

fn sampled(time: &Metric) -> Option<(Sampling, f64)> {
    let sampling = time.sampling.filter(|sampling| sampling.samples >= MIN_SAMPLES)?;
    Some((sampling, sampling.spread?))
}

/// The fastest sample; or the time, if a script has scaled it and left its samples behind.
fn best(time: &Metric, sampling: Sampling) -> f64 {
    let is_sound = sampling.min > 0.0 && (sampling.min..=sampling.max).contains(&time.value);
    if is_sound { sampling.min } else { time.value }
}

/// Half the 95% confidence interval of a median, as a share of it: the notch of a box plot.
fn doubt(sampling: Sampling) -> f64 {
    1.58 * sampling.spread.unwrap_or_default() / (sampling.samples as f64).sqrt()
}
