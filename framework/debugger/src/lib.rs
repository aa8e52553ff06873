//! The observers that show why a kernel is wrong. Each runs only if a [`Request`] asks for it, and
//! none changes an output, a count or a finding.
//!
//! The host makes one [`Debugger`] for each case, and shares it with the case's models. They pass
//! it each dispatch, and the host takes what it has seen.

#![forbid(unsafe_code)]

mod dispatch;
mod request;

use std::cell::RefCell;
use std::rc::Rc;

use vklab_interpreter::Observer;

pub use dispatch::{BufferKey, DispatchFacts};
pub use request::Request;

/// A case's debugger, as the host and the models hold it.
pub type SharedDebugger = Rc<RefCell<Debugger>>;

/// Follows the dispatches of one case, on all its devices.
#[derive(Default)]
pub struct Debugger {
    /// So many dispatches have begun.
    dispatches: usize,
}

impl Debugger {
    pub fn new(request: &Request) -> Self {
        let Request {} = request;
        Self::default()
    }

    /// Gives the observers for the case's next dispatch.
    pub fn follow<'a>(&'a mut self, facts: DispatchFacts<'a>) -> Vec<Box<dyn Observer + 'a>> {
        self.dispatches += 1;
        let _ = facts;
        Vec::new()
    }
}
