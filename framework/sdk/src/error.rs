//! Why a service did not succeed.

use vklab_abi as abi;

/// A service did not succeed. The host has the reason, so `?` is all that most plug-ins need.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stop {
    /// The case has ended, and every further service gives this.
    Ended,
    /// A heap is full. The plug-in may go on; returned, it makes the case an error.
    OutOfMemory,
    /// The device lacks something. The plug-in may go on; returned, it skips the case.
    Unsupported,
}

/// The result of a service, and of a plug-in's function.
pub type Result<T = ()> = std::result::Result<T, Stop>;

pub(crate) fn from_status(status: abi::Status) -> Result {
    match status {
        abi::OK => Ok(()),
        abi::OUT_OF_MEMORY => Err(Stop::OutOfMemory),
        abi::UNSUPPORTED => Err(Stop::Unsupported),
        _ => Err(Stop::Ended),
    }
}

pub(crate) fn to_status(result: Result) -> abi::Status {
    match result {
        Ok(()) => abi::OK,
        Err(Stop::Ended) => abi::STOP,
        Err(Stop::OutOfMemory) => abi::OUT_OF_MEMORY,
        Err(Stop::Unsupported) => abi::UNSUPPORTED,
    }
}
