//! The symbol that a plug-in exports.

use vklab_abi as abi;

use crate::host::struct_size;
use crate::panics::guarded;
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
    // SAFETY: the caller's promise. The table outlives the case.
    let host = unsafe { &*host };
    guarded(host, || lab(&Case::new(host)))
}
