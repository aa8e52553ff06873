//! Writing to the terminal: results go to standard output, and everything else to standard error.

use std::io::{self, Write};

use serde::Serialize;
use vklab_lab::{Error, Result};
use vklab_report::printable;

/// Writes a line to standard error, if that is still open.
pub fn say(text: &str) {
    writeln!(io::stderr(), "{}", printable(text)).ok();
}

/// Clears the terminal that standard output goes to.
pub fn clear() {
    write_out("\x1b[2J\x1b[H").ok();
}

pub fn print(text: &str) -> Result<()> {
    write_out(&printable(text))
}

pub fn print_json(value: &impl Serialize) -> Result<()> {
    let json = serde_json::to_string_pretty(value).map_err(|error| cannot_write(&error))?;
    write_out(&(json + "\n"))
}

/// It is no error if the reader, such as `head`, has closed the pipe.
fn write_out(text: &str) -> Result<()> {
    match io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(cannot_write(&error)),
        _ => Ok(()),
    }
}

fn cannot_write(error: &dyn std::error::Error) -> Error {
    Error::Machine(format!("cannot write to standard output: {error}"))
}
