//! Catching a plug-in's panics before they reach C.

use std::panic::{self, AssertUnwindSafe};
use std::sync::{Mutex, Once};

use vklab_abi as abi;

use crate::error::{Result, to_status};
use crate::host::{Host, fail};

/// The message of the first panic that has not been reported. A panic on another thread makes the
/// joining thread panic too, and only the first tells the cause.
static FIRST_PANIC: Mutex<Option<String>> = Mutex::new(None);

/// Runs the plug-in's code, and turns a panic into the case's reason.
pub(crate) fn guarded(host: Host, code: impl FnOnce() -> Result) -> abi::Status {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| panic::set_hook(Box::new(remember)));

    to_status(panic::catch_unwind(AssertUnwindSafe(code)).unwrap_or_else(|_| {
        let message = FIRST_PANIC.lock().ok().and_then(|mut first| first.take());
        Err(fail(host, &message.unwrap_or_else(|| "the plug-in panicked".into())))
    }))
}

fn remember(panic: &panic::PanicHookInfo) {
    let payload = panic.payload();
    let text = payload.downcast_ref::<String>().map(String::as_str);
    let text = text.or(payload.downcast_ref::<&str>().copied()).unwrap_or("no message");
    let location = panic.location().map(|at| format!(" at {}:{}", at.file(), at.line()));
    if let Ok(mut first) = FIRST_PANIC.lock() {
        first
            .get_or_insert(format!("the plug-in panicked{}: {text}", location.unwrap_or_default()));
    }
}
