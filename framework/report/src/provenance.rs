//! How far a figure can be taken at its word, which decides how it looks everywhere.

use vklab_device::DeviceKind;
use vklab_results::{Case, DeviceRecord, MetricSource, Run};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Provenance {
    /// By a clock, on a GPU.
    Measured,
    /// By a clock, on a driver that runs on the CPU.
    Software,
    Counted,
    Compiled,
    Estimated,
    Spec,
}

impl Provenance {
    pub fn of(run: &Run, case: &Case, source: MetricSource) -> Self {
        let in_software = || case.devices.iter().any(|&place| is_software(&run.devices[place]));
        match source {
            MetricSource::Measured if in_software() => Self::Software,
            MetricSource::Measured => Self::Measured,
            MetricSource::Counted => Self::Counted,
            MetricSource::Compiled => Self::Compiled,
            MetricSource::Estimated => Self::Estimated,
            MetricSource::Spec => Self::Spec,
        }
    }

    /// Also its class in the style sheets.
    pub fn name(self) -> &'static str {
        ["measured", "software", "counted", "compiled", "estimated", "spec"][self as usize]
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Software => "timed on a CPU",
            Self::Spec => "data sheet",
            other => other.name(),
        }
    }

    /// A figure with the sign that tells its standing where there is no type style.
    pub fn sign(self, figure: &str) -> String {
        match self {
            Self::Estimated => format!("≈{figure}"),
            Self::Software => format!("{figure}†"),
            Self::Spec => format!("[{figure}]"),
            Self::Measured | Self::Counted | Self::Compiled => figure.into(),
        }
    }
}

pub(crate) fn is_software(device: &DeviceRecord) -> bool {
    device.info.kind == DeviceKind::Software && device.info.capabilities.has_driver
}
