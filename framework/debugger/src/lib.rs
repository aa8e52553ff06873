//! The observers that show why a kernel is wrong. Each runs only if a [`Request`] asks for it, and
//! none changes an output, a count or a finding.
//!
//! The host makes one [`Debugger`] for each case, and shares it with the case's models. They pass
//! it each dispatch, and the host takes what it has seen.

#![forbid(unsafe_code)]

mod dispatch;
mod flow;
mod prints;
mod request;
mod steps;

use std::cell::RefCell;
use std::rc::Rc;

use vklab_device::Finding;
use vklab_hazards::Place;
use vklab_interpreter::Observer;

pub use dispatch::{BufferKey, DispatchFacts};
pub use flow::{DataFlow, FlowRequest, LastWrite, ShaderView, ShaderWrite, Workgroup};
pub use prints::PrintLog;
pub use request::Request;
pub use steps::{Recorder, Tracer};

/// A case's debugger, as the host and the models hold it.
pub type SharedDebugger = Rc<RefCell<Debugger>>;

/// Follows the dispatches of one case, on all its devices.
#[derive(Default)]
pub struct Debugger {
    /// So many dispatches have begun.
    dispatches: usize,
    /// What runs now is the staff's reference, which is neither shown nor counted as a dispatch.
    pub is_paused: bool,
    pub flow: Option<DataFlow>,
    pub prints: Option<PrintLog>,
    pub tracer: Option<Tracer>,
    pub recorder: Option<Recorder>,
}

impl Debugger {
    pub fn new(request: &Request) -> Self {
        Self {
            dispatches: 0,
            is_paused: false,
            flow: request.flow.as_ref().map(|_| DataFlow::default()),
            prints: request.prints.then(PrintLog::default),
            tracer: request.trace.map(Tracer::new),
            recorder: request.record.clone().map(Recorder::new),
        }
    }

    /// Gives the number of dispatches that have begun.
    pub fn dispatches(&self) -> usize {
        self.dispatches
    }

    /// Gives the number of the case's next dispatch, unless that is the reference's.
    pub fn count_dispatch(&mut self) -> Option<usize> {
        let dispatch = (!self.is_paused).then_some(self.dispatches)?;
        self.dispatches += 1;
        Some(dispatch)
    }

    /// Gives the observers for the case's next dispatch.
    pub fn follow<'a>(&'a mut self, facts: DispatchFacts<'a>) -> Vec<Box<dyn Observer + 'a>> {
        let mut observers = Vec::new();
        let Some(dispatch) = self.count_dispatch() else { return observers };
        observers.extend(self.flow.as_mut().and_then(|flow| flow.follow(facts, dispatch)));
        observers.extend(self.prints.as_mut().map(|log| log.follow(facts, dispatch)));
        observers.extend(self.tracer.as_mut().and_then(|tracer| tracer.follow(facts, dispatch)));
        observers.extend(self.recorder.as_mut().and_then(|it| it.follow(facts, dispatch)));
        observers
    }

    /// Takes the findings of the dispatch that has just ended.
    pub fn note_findings(&mut self, facts: DispatchFacts, findings: &[(Finding, Vec<Place>)]) {
        if let Some(recorder) = self.recorder.as_mut().filter(|_| !self.is_paused) {
            recorder.note_findings(facts, self.dispatches - 1, findings);
        }
    }
}
