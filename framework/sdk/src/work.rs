//! Work for the host to measure.

use std::ffi::{CString, c_void};
use std::ptr;

use vklab_abi as abi;

use crate::host::{Host, c_text, call, struct_size};
use crate::panics::guarded;
use crate::{List, Result};

type Closure<'a> = Option<Box<dyn FnMut() -> Result + 'a>>;

/// What [`Case::measure`](crate::Case::measure) times.
pub struct Work<'a> {
    list: abi::List,
    phase: Option<CString>,
    bytes: usize,
    flops: usize,
    closures: Closures<'a>,
}

struct Closures<'a> {
    run: Closure<'a>,
    reset: Closure<'a>,
}

impl<'a> Work<'a> {
    /// A list, timed on the device's clock.
    pub fn list(list: List<'a>) -> Self {
        Self::new(list.handle, None)
    }

    /// Host code, timed on the host's clock until all that it submitted has ended.
    pub fn closure(run: impl FnMut() -> Result + 'a) -> Self {
        Self::new(0, Some(Box::new(run)))
    }

    fn new(list: abi::List, run: Closure<'a>) -> Self {
        Self { list, phase: None, bytes: 0, flops: 0, closures: Closures { run, reset: None } }
    }

    /// Names a part of the case: `"upload"` gives `upload_time` and `upload_bandwidth`.
    pub fn phase(self, name: &str) -> Self {
        Self { phase: Some(c_text(name)), ..self }
    }

    /// The bytes that one run moves, for the metric `bandwidth`.
    pub fn bytes(self, bytes: usize) -> Self {
        Self { bytes, ..self }
    }

    /// The floating-point operations of one run, for the metric `gflops`.
    pub fn flops(self, flops: usize) -> Self {
        Self { flops, ..self }
    }

    /// Untimed code before each run, for work whose time depends on what the last run left.
    pub fn reset(mut self, reset: impl FnMut() -> Result + 'a) -> Self {
        self.closures.reset = Some(Box::new(reset));
        self
    }

    pub(crate) fn measure(mut self, host: Host) -> Result<f64> {
        let work = abi::Work {
            struct_size: struct_size::<abi::Work>(),
            list: self.list,
            phase: self.phase.as_ref().map_or(ptr::null(), |phase| phase.as_ptr()),
            bytes: self.bytes as u64,
            flops: self.flops as u64,
            run: self.closures.run.is_some().then_some(callback::<false>),
            reset: self.closures.reset.is_some().then_some(callback::<true>),
            user: (&raw mut self.closures).cast(),
        };
        let mut seconds = 0.0;
        // SAFETY: the work, its name and its closures outlive the call.
        unsafe { call!(host, measure, &work, &mut seconds) }?;
        Ok(seconds)
    }
}

unsafe extern "C" fn callback<const RESET: bool>(
    host: *const abi::Host,
    user: *mut c_void,
) -> abi::Status {
    // SAFETY: the host passes its table and the pointer that `measure` gave it, and runs one
    // callback at a time.
    let (host, closures) = unsafe { (&*host, &mut *user.cast::<Closures>()) };
    let closure = if RESET { &mut closures.reset } else { &mut closures.run };
    guarded(host, || closure.as_mut().map_or(Ok(()), |closure| closure()))
}
