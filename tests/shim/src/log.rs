//! The log of what RADV submits. It knows where each buffer lies, for the GPU and for the CPU.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Write;
use std::sync::{Mutex, MutexGuard, PoisonError};

const VARIABLE: &str = "SHIM_WRAPPER_LOG";

/// Where the buffers lie.
pub struct Places {
    /// The handle of the buffer that starts at each of the GPU's addresses.
    pub on_gpu: BTreeMap<u64, u32>,
    /// The CPU's address of each buffer that is mapped, by its handle.
    pub on_cpu: BTreeMap<u32, usize>,
}

pub fn places() -> MutexGuard<'static, Places> {
    static PLACES: Mutex<Places> =
        Mutex::new(Places { on_gpu: BTreeMap::new(), on_cpu: BTreeMap::new() });
    PLACES.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Appends a line for one stream of commands, if there is a log.
///
/// # Safety
/// The GPU's `address` is that of `bytes` of commands, in a buffer that is still mapped.
pub unsafe fn stream(engine: u32, address: u64, bytes: u32) {
    let Some(path) = std::env::var_os(VARIABLE) else { return };
    let places = places();
    let (start, handle) =
        places.on_gpu.range(..=address).next_back().expect("the commands lie in a buffer");
    let first = places.on_cpu[handle] + (address - start) as usize;
    // SAFETY: this function's contract guarantees it.
    let words = unsafe { std::slice::from_raw_parts(first as *const u32, bytes as usize / 4) };
    let line = format!("{{\"engine\": {engine}, \"words\": {words:?}}}\n");
    let file = File::options().create(true).append(true).open(path);
    file.and_then(|mut file| file.write_all(line.as_bytes())).expect("the log can be written");
}
