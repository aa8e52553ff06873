//! The faults that `CARD_LAYER_FAULT` can inject.

use std::str::FromStr;

/// A driver failure that the layer injects.
#[derive(Clone, Copy, PartialEq)]
pub enum Fault {
    /// Allocations of at least this many bytes fail.
    Alloc(u64),
    /// Submitting work that uses a buffer of exactly this many bytes has this effect.
    OnSubmit(u64, Effect),
    /// The clock ticks this many times as fast as `timestampPeriod` says.
    Ticks(f64),
    Import,
    CrashEnumerate,
}

/// What a faulty submission does: it loses the device, hangs its queue or crashes the process.
#[derive(Clone, Copy, PartialEq)]
pub enum Effect {
    Lost,
    Hang,
    Crash,
}

impl FromStr for Fault {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if let Some(Ok(factor)) = text.strip_prefix("ticks:").map(str::parse) {
            return Ok(Self::Ticks(factor));
        }
        let (kind, bytes) = match text.split_once(':') {
            Some((kind, bytes)) => (kind, Some(bytes.parse())),
            None => (text, None),
        };
        match (kind, bytes) {
            ("alloc", Some(Ok(bytes))) => Ok(Self::Alloc(bytes)),
            ("lost", Some(Ok(bytes))) => Ok(Self::OnSubmit(bytes, Effect::Lost)),
            ("hang", Some(Ok(bytes))) => Ok(Self::OnSubmit(bytes, Effect::Hang)),
            ("crash", Some(Ok(bytes))) => Ok(Self::OnSubmit(bytes, Effect::Crash)),
            ("import", None) => Ok(Self::Import),
            ("crash-enumerate", None) => Ok(Self::CrashEnumerate),
            _ => Err("expected alloc:BYTES, lost:BYTES, hang:BYTES, crash:BYTES, ticks:FACTOR, \
                      import or crash-enumerate"
                .into()),
        }
    }
}

/// Dies as a broken driver does.
///
/// `raise(SIGSEGV)` would not do: Rust's handler returns and expects the access to fault again.
pub fn segfault() -> ! {
    // SAFETY: the page is new and belongs to nothing else, so the write can only trap.
    unsafe {
        let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS;
        let page = libc::mmap(std::ptr::null_mut(), 1, libc::PROT_NONE, flags, -1, 0);
        page.cast::<u8>().write_volatile(0);
    }
    std::process::abort()
}
