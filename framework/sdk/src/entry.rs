//! The exported symbol, and catching panics before they reach C.

use std::panic::{self, AssertUnwindSafe};
use std::sync::{Mutex, Once};

use vklab_abi as abi;

use crate::error::to_status;
use crate::host::struct_size;
use crate::{Case, Result};

/// Exports `fn(&Case) -> Result` as the plug-in.
#[macro_export]
macro_rules! lab {
    ($run:path) => {
        #[allow(unsafe_code)]
        const _: () = {
            use $crate::__glue as glue;

            unsafe extern "C" fn vklab_run(host: *const glue::Host) -> glue::Status {
                // SAFETY: the host passes its table, valid until this call returns.
                unsafe { glue::run(host, $run) }
            }

            #[unsafe(export_name = "vklab_entry")]
            static ENTRY: glue::Plugin = glue::plugin(vklab_run);
        };
    };
}

/// The table that [`lab!`] exports.
pub const fn plugin(run: unsafe extern "C" fn(*const abi::Host) -> abi::Status) -> abi::Plugin {
    abi::Plugin {
        abi_version: abi::ABI_VERSION,
        struct_size: struct_size::<abi::Plugin>(),
        run: Some(run),
        extension: None,
    }
}

/// # Safety
/// `host` is the table that the host passed to `run`.
pub unsafe fn run(host: *const abi::Host, lab: fn(&Case) -> Result) -> abi::Status {
    // SAFETY: every version of the table starts with its size, and has `fail`.
    unsafe {
        if (*host).struct_size < struct_size::<abi::Host>() {
            let reason = c"the plug-in was built with a newer SDK than this vklab; update vklab";
            return ((*host).fail)(host, reason.as_ptr());
        }
    }
    // SAFETY: the table is whole, and outlives the case.
    let case = Case::new(unsafe { &*host });
    guarded(&case, || lab(&case))
}

/// The first panic since a guard last asked. One on a helper thread precedes the joining thread's.
static FIRST_PANIC: Mutex<Option<String>> = Mutex::new(None);

/// Runs the plug-in's code, and turns a panic into the case's reason.
pub(crate) fn guarded(case: &Case, code: impl FnOnce() -> Result) -> abi::Status {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| panic::set_hook(Box::new(remember)));

    to_status(panic::catch_unwind(AssertUnwindSafe(code)).unwrap_or_else(|_| {
        let message = FIRST_PANIC.lock().ok().and_then(|mut first| first.take());
        Err(case.fail(&message.unwrap_or_else(|| "the plug-in panicked".into())))
    }))
}

fn remember(panic: &panic::PanicHookInfo) {
    let payload = panic.payload();
    let text = payload.downcast_ref::<String>().map(String::as_str);
    let text = text.or(payload.downcast_ref::<&str>().copied()).unwrap_or("no message");
    let place = panic.location().map(|at| format!(" at {}:{}", at.file(), at.line()));
    if let Ok(mut first) = FIRST_PANIC.lock() {
        first.get_or_insert(format!("the plug-in panicked{}: {text}", place.unwrap_or_default()));
    }
}
