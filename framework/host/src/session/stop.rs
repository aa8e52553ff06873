//! Why a service did not succeed.

use vklab_device::{Error, Finding};

pub(crate) type Outcome<T> = Result<T, Stop>;

#[derive(Clone, Debug)]
pub(crate) enum Stop {
    /// The device lacks something. A plug-in may go on; if it does not, the case is skipped.
    Unsupported(String),
    /// A plug-in may go on; if it does not, the case is an error.
    OutOfMemory(String),
    Skip(String),
    /// The shader is at fault, and the case fails.
    Findings(Vec<Finding>),
    /// Past a limit of the device.
    TooLarge(String),
    /// The plug-in is at fault.
    Fault(String),
    /// The device or the process cannot be trusted with another case.
    Broken(String),
}

const PLUG_IN: &str = "the plug-in ";

impl Stop {
    /// `what` completes "the plug-in ...".
    pub fn misuse(what: impl AsRef<str>) -> Self {
        Self::Fault(format!("{PLUG_IN}{}", what.as_ref()))
    }

    /// The `what` of a [`misuse`](Self::misuse).
    pub fn as_misuse(&self) -> Option<&str> {
        if let Self::Fault(reason) = self { reason.strip_prefix(PLUG_IN) } else { None }
    }
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        match error {
            Error::Unsupported(reason) => Self::Unsupported(reason),
            Error::OutOfMemory(reason) => Self::OutOfMemory(reason),
            Error::Unavailable(reason) => Self::TooLarge(reason),
            // The findings come with the device's other observations.
            Error::Stopped => Self::Findings(Vec::new()),
            Error::Lost | Error::Driver(_) => Self::Broken(error.to_string()),
        }
    }
}

impl From<Vec<Finding>> for Stop {
    fn from(findings: Vec<Finding>) -> Self {
        Self::Findings(findings)
    }
}
