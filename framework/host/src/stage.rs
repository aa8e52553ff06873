//! Telling the parent whose code runs, so that it can name the cause if the worker dies.

#![forbid(unsafe_code)]

use vklab_worker::Stage;

/// Sends the worker's [`Stage`] to the parent whenever it changes.
pub(crate) struct StageReporter {
    current: Stage,
    send: Box<dyn FnMut(&Stage)>,
}

impl StageReporter {
    pub fn new(send: impl FnMut(&Stage) + 'static) -> Self {
        Self { current: Stage::Driver, send: Box::new(send) }
    }

    pub fn announce(&mut self, stage: Stage) {
        if stage != self.current {
            (self.send)(&stage);
            self.current = stage;
        }
    }
}
