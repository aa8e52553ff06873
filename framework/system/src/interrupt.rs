//! Ctrl-C, as a flag that every wait looks at, and deadlines that act as it does.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

static INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
static DEADLINE: Mutex<Option<Instant>> = Mutex::new(None);

/// From now, Ctrl-C ends a run in order: the worker is killed, and finished cases are kept.
pub fn catch_interrupts() {
    for signal in [SIGINT, SIGTERM, SIGHUP] {
        if let Err(error) = signal_hook::flag::register(signal, INTERRUPTED.clone()) {
            tracing::warn!("cannot catch signal {signal}: {error}");
        }
    }
}

pub fn is_interrupted() -> bool {
    INTERRUPTED.load(Ordering::Relaxed) || deadline().is_some_and(|end| Instant::now() >= end)
}

fn deadline() -> MutexGuard<'static, Option<Instant>> {
    DEADLINE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A moment on the wall clock from which the process counts as interrupted, until this is dropped.
/// A process has one at a time.
pub struct Deadline(());

impl Deadline {
    pub fn at(end: Instant) -> Self {
        *deadline() = Some(end);
        Self(())
    }

    /// Moves the deadline to now.
    pub fn expire(&self) {
        *deadline() = Some(Instant::now());
    }
}

impl Drop for Deadline {
    fn drop(&mut self) {
        *deadline() = None;
    }
}
