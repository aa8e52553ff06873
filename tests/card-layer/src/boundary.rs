//! The edge between C and Rust: panics stop here, and C arrays and strings are converted.

use std::ffi::c_char;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Mutex, MutexGuard, PoisonError};

use ash::prelude::VkResult;
use ash::vk;

/// What the body of a hook returns, and how that looks to C.
pub trait Reply {
    type Raw;
    /// The reply when the layer itself has failed.
    const BROKEN: Self::Raw;
    fn into_raw(self) -> Self::Raw;
}

impl Reply for () {
    type Raw = ();
    const BROKEN: () = ();
    fn into_raw(self) {}
}

/// As in ash, every code but `VK_SUCCESS` travels as an `Err`, `VK_TIMEOUT` included.
impl Reply for VkResult<()> {
    type Raw = vk::Result;
    const BROKEN: vk::Result = vk::Result::ERROR_UNKNOWN;
    fn into_raw(self) -> vk::Result {
        self.err().unwrap_or(vk::Result::SUCCESS)
    }
}

impl Reply for vk::PFN_vkVoidFunction {
    type Raw = Self;
    const BROKEN: Self = None;
    fn into_raw(self) -> Self {
        self
    }
}

/// Runs the body of a hook. A panic, or a body that gives no answer, becomes [`Reply::BROKEN`].
pub fn guard<R: Reply>(body: impl FnOnce() -> Option<R>) -> R::Raw {
    catch_unwind(AssertUnwindSafe(body)).ok().flatten().map_or(R::BROKEN, R::into_raw)
}

/// Locks a mutex even after a caught panic, so that the application can still clean up.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A C array as a slice.
///
/// # Safety
/// Unless `count` is zero or `first` is null, `first` points to `count` values that outlive `'a`.
pub unsafe fn array<'a, T>(first: *const T, count: u32) -> &'a [T] {
    if count == 0 || first.is_null() {
        return &[];
    }
    // SAFETY: this function's contract guarantees it.
    unsafe { std::slice::from_raw_parts(first, count as usize) }
}

/// Answers Vulkan's two-call enumeration: the count if `out` is null, or else as many as fit.
///
/// # Safety
/// `count` is valid, and `out` is null or points to `*count` writable values.
pub unsafe fn enumerate<T, U>(
    items: &[T],
    count: *mut u32,
    out: *mut U,
    write: impl Fn(&T, &mut U),
) -> VkResult<()> {
    // SAFETY: this function's contract guarantees it.
    let count = unsafe { &mut *count };
    if out.is_null() {
        *count = items.len() as u32;
        return Ok(());
    }
    *count = (*count).min(items.len() as u32);
    // SAFETY: this function's contract holds, and the count has not grown.
    let slots = unsafe { std::slice::from_raw_parts_mut(out, *count as usize) };
    items.iter().zip(&mut *slots).for_each(|(item, slot)| write(item, slot));
    if slots.len() < items.len() { Err(vk::Result::INCOMPLETE) } else { Ok(()) }
}

/// Stores text in a fixed C string, cut to fit.
pub fn set_text(field: &mut [c_char], text: &str) {
    field.fill(0);
    let room = field.len().saturating_sub(1);
    for (slot, byte) in field.iter_mut().zip(text.bytes().take(room)) {
        *slot = byte as c_char;
    }
}
