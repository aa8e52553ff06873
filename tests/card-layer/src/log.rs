//! What the layer tells a test: lines on standard error, and events in `CARD_LAYER_LOG`.

use std::fs::OpenOptions;
use std::io::Write;

use serde_json::{Value, json};

use crate::config::Config;

/// Prints one line with one write, so that processes do not interleave.
pub fn complain(message: &str) {
    // There is nowhere else to report a failure to print.
    let _ = std::io::stderr().write_all(format!("card layer: {message}\n").as_bytes());
}

/// Appends an event, whose `fields` are a JSON object, to the log if there is one.
pub fn event(config: &Config, card: usize, event: &str, fields: impl FnOnce() -> Value) {
    let Some(path) = &config.log else { return };
    let mut line = fields();
    line["event"] = event.into();
    line["pid"] = std::process::id().into();
    line["card"] = card.into();
    let file = OpenOptions::new().create(true).append(true).open(path);
    if let Err(error) = file.and_then(|mut file| file.write_all(format!("{line}\n").as_bytes())) {
        complain(&format!("cannot write to {}: {error}", path.display()));
    }
}

/// Reports that the application did something that the card does not allow.
pub fn violation(config: &Config, card: usize, message: &str) {
    complain(&format!("violation: {message}"));
    event(config, card, "violation", || json!({ "message": message }));
}

/// Reads `CLOCK_MONOTONIC`, which all processes share.
pub fn monotonic_ns() -> u64 {
    let mut now = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: `now` is writable.
    unsafe { libc::clock_gettime(libc::CLOCK_MONOTONIC, &mut now) };
    now.tv_sec as u64 * 1_000_000_000 + now.tv_nsec as u64
}
