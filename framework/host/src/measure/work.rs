//! A piece of work that is to be measured.

use std::cell::RefCell;
use std::time::Instant;

use vklab_results::Case;

use crate::error::Outcome;
use crate::session::Session;
use crate::watchdog;

/// Code of a plug-in or a plan. It uses the session itself, so that must not be borrowed while it runs.
pub(crate) type Callback<'w> = &'w mut dyn FnMut() -> Outcome<()>;

/// What one run of measured work consists of.
pub(crate) enum Body<'w> {
    /// The device's own clock can time a single command list.
    List(usize),
    Callback(Callback<'w>),
}

/// Work to measure, and what its author says about it.
pub(crate) struct Work<'w> {
    pub body: Body<'w>,
    /// This runs before each run of the body, and is not timed.
    pub reset: Option<Callback<'w>>,
    /// A case that measures more than once names each phase, which then prefixes its metrics.
    pub phase: Option<String>,
    /// One run moves so many bytes and does so many operations on floats. Zero means unknown.
    pub bytes: u64,
    pub flops: u64,
}

impl Work<'_> {
    /// Runs the work once, for its prints. The lab gets the host's seconds, which no result keeps.
    pub(super) fn run_untimed(mut self, session: &RefCell<Session>) -> Outcome<f64> {
        let started = Instant::now();
        self.run_reset(session)?;
        self.run_body(session)?;
        session.borrow_mut().wait_idle()?;
        Ok(started.elapsed().as_secs_f64())
    }

    /// Runs the body once, and does not wait for it.
    pub(super) fn run_body(&mut self, session: &RefCell<Session>) -> Outcome<()> {
        match &mut self.body {
            &mut Body::List(list) => {
                watchdog::submit(&mut session.borrow_mut(), list, &[]).map(drop)
            }
            Body::Callback(callback) => {
                session.borrow_mut().announce_plugin();
                callback()
            }
        }
    }

    /// Runs the reset, if there is one, and waits for what it has submitted. The buffers are then as
    /// the work finds them.
    pub(super) fn run_reset(&mut self, session: &RefCell<Session>) -> Outcome<()> {
        let Some(reset) = &mut self.reset else { return session.borrow_mut().keep_inputs() };
        session.borrow_mut().announce_plugin();
        // The reset's copies are not timed, so they are no part of the case's path.
        let Case { copy_engine, peer_path, .. } = session.borrow().case;
        reset()?;
        let session = &mut *session.borrow_mut();
        session.case.copy_engine = copy_engine;
        session.case.peer_path = peer_path;
        session.wait_idle()?;
        session.keep_inputs()
    }
}
