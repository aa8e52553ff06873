//! Steps by source line: the trace of one invocation, and the recording of one workgroup.
//!
//! [`outline`] reads from the program what the source's author would know it by. [`stepper`] divides
//! what a wave does into steps, and tells a sink. The sinks are [`trace`] and [`record`].

mod outline;
mod record;
mod stepper;
mod trace;

pub use record::Recorder;
pub use trace::Tracer;
