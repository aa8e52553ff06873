//! Calling the host's table.

use std::ffi::{CStr, CString, c_char};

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
    CString::new(text.replace('\0', "\u{fffd}")).unwrap_or_default()
}

/// # Safety
/// `text` is a C string from the host, which lasts as long as the case.
pub(crate) unsafe fn host_text<'c>(text: *const c_char) -> &'c str {
    // SAFETY: the caller's promise.
    unsafe { CStr::from_ptr(text) }.to_str().unwrap_or_default()
}

pub(crate) const fn struct_size<T>() -> u32 {
    size_of::<T>() as u32
}

/// An older vklab may lack it, which skips the case.
///
/// # Safety
/// `T` is the table of the extension of that name.
pub(crate) unsafe fn extension<'c, T>(host: Host<'c>, name: &CStr) -> crate::Result<&'c T> {
    // SAFETY: the caller's promise. The table lasts as long as the case.
    let table = unsafe { (host.extension)(host, name.as_ptr()).cast::<T>().as_ref() };
    table.ok_or_else(|| {
        crate::Case::new(host).skip(&format!("this vklab lacks the extension {name:?}"))
    })
}
