//! Standard output for results, and standard error for everything else.

use std::io::{self, Write};

use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;
use vklab_lab::{Error, Result};
use vklab_report::{case_label, printable};
use vklab_results::{Params, Run};
use vklab_worker::Progress;

use crate::arguments::Common;
use crate::saving::Saver;

/// Shows a progress bar where standard error is a terminal.
pub struct Terminal<'a> {
    bar: ProgressBar,
    saver: Option<&'a Saver>,
}

impl<'a> Terminal<'a> {
    pub fn new(saver: Option<&'a Saver>) -> Self {
        let style = ProgressStyle::with_template("{bar:24} {pos}/{len} {wide_msg}")
            .unwrap_or(ProgressStyle::default_bar());
        Self { bar: ProgressBar::no_length().with_style(style), saver }
    }

    pub fn bar(&self) -> ProgressBar {
        self.bar.clone()
    }

    fn above_bar(&self, text: &str) {
        if self.bar.length().is_some() { self.bar.suspend(|| say(text)) } else { say(text) }
    }
}

impl Progress for Terminal<'_> {
    fn status(&self, text: &str) {
        self.above_bar(&format!("vklab: {text}"));
    }

    fn printed(&self, line: &str) {
        self.above_bar(line);
    }

    fn case_starts(&self, run: &Run, next: &Params, total: usize) {
        self.saver.inspect(|saver| saver.checkpoint(run));
        let (done, label) = (run.cases.len(), printable(&case_label(run, next)));
        self.bar.suspend(|| tracing::info!("case {} of {total}: {label}", done + 1));
        self.bar.set_length(total as u64);
        self.bar.set_position(done as u64);
        self.bar.set_message(label);
    }
}

impl Drop for Terminal<'_> {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}

/// Writes a line to standard error, if that is still open.
pub fn say(text: &str) {
    writeln!(io::stderr(), "{}", printable(text)).ok();
}

/// Empties the terminal that standard output is.
pub fn clear() {
    write_out("\x1b[2J\x1b[H").ok();
}

/// A command's result: the value with `--json`, and else the text.
pub fn show(common: &Common, value: &impl Serialize, text: impl FnOnce() -> String) -> Result<()> {
    printed(if common.json { print_json(value) } else { print(&text()) })
}

pub fn printed(outcome: io::Result<()>) -> Result<()> {
    outcome.map_err(|error| Error::Machine(format!("cannot write to standard output: {error}")))
}

pub fn print(text: &str) -> io::Result<()> {
    write_out(&printable(text))
}

pub fn print_json(value: &impl Serialize) -> io::Result<()> {
    write_out(&(serde_json::to_string_pretty(value)? + "\n"))
}

/// A reader that has left, such as `head`, is no error.
fn write_out(text: &str) -> io::Result<()> {
    match io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        other => other,
    }
}
