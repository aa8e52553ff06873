//! Calling the host's table.

use std::ffi::{CStr, CString, c_char};

use crate::error::{Result, Stop};

/// The host's table. It holds a raw pointer, so it cannot leave the thread that was given it.
pub(crate) type Host<'c> = &'c vklab_abi::Host;

/// Calls a service that returns a status. The caller vouches for the pointers that it passes.
macro_rules! call {
    ($host:expr, $service:ident $(, $argument:expr)*) => {
        $crate::error::from_status(($host.$service)($host $(, $argument)*))
    };
}
pub(crate) use call;

pub(crate) fn c_text(text: &str) -> CString {
    CString::new(text.replace('\0', "\u{fffd}")).expect("each NUL has been replaced")
}

/// # Safety
/// `text` is a C string from the host, which lasts as long as the case.
pub(crate) unsafe fn host_text<'c>(text: *const c_char) -> &'c str {
    // SAFETY: the caller's promise.
    unsafe { CStr::from_ptr(text) }.to_str().expect("the host's text is UTF-8")
}

pub(crate) const fn struct_size<T>() -> u32 {
    size_of::<T>() as u32
}

/// Ends the case as skipped.
pub(crate) fn skip(host: Host, reason: &str) -> Stop {
    // SAFETY: the string outlives the call.
    unsafe { (host.skip)(host, c_text(reason).as_ptr()) };
    Stop::Ended
}

/// Ends the case as an error.
pub(crate) fn fail(host: Host, reason: &str) -> Stop {
    // SAFETY: the string outlives the call.
    unsafe { (host.fail)(host, c_text(reason).as_ptr()) };
    Stop::Ended
}

/// Gives the table of an extension. The case is skipped if the host lacks it.
///
/// # Safety
/// `T` is the table of the extension of that name.
pub(crate) unsafe fn extension<'c, T>(host: Host<'c>, name: &CStr) -> Result<&'c T> {
    // SAFETY: the caller's promise. The table lasts as long as the case.
    let table = unsafe { (host.extension)(host, name.as_ptr()).cast::<T>().as_ref() };
    table.ok_or_else(|| skip(host, &format!("this vklab lacks the extension {name:?}")))
}
