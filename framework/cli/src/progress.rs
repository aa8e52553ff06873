//! Showing how far a command has come.

use indicatif::{ProgressBar, ProgressStyle};
use vklab_report::{case_label, printable};
use vklab_results::{Params, Run};
use vklab_worker::Progress;

use crate::output::say;
use crate::saver::ResultSaver;

/// Reports progress on standard error, with a bar if that is a terminal.
pub struct TerminalProgress<'a> {
    bar: ProgressBar,
    saver: Option<&'a ResultSaver>,
}

impl<'a> TerminalProgress<'a> {
    pub fn new() -> Self {
        Self::with_saver(None)
    }

    /// A saver is given the unfinished run before each case.
    pub fn with_saver(saver: Option<&'a ResultSaver>) -> Self {
        let style = ProgressStyle::with_template("{bar:24} {pos}/{len} {wide_msg}")
            .expect("the template is valid");
        Self { bar: ProgressBar::no_length().with_style(style), saver }
    }

    /// Gives a function with which any thread can move the bar, given the work done and the total.
    pub fn bar_setter(&self) -> impl Fn(usize, usize) + Sync + use<> {
        let bar = self.bar.clone();
        move |done, total| {
            bar.set_length(total as u64);
            bar.set_position(done as u64);
        }
    }

    fn say_above_bar(&self, text: &str) {
        if self.bar.length().is_some() { self.bar.suspend(|| say(text)) } else { say(text) }
    }
}

impl Progress for TerminalProgress<'_> {
    fn status(&self, text: &str) {
        self.say_above_bar(&format!("vklab: {text}"));
    }

    fn printed(&self, line: &str) {
        self.say_above_bar(line);
    }

    fn case_starts(&self, run: &Run, next: &Params, total: usize) {
        if let Some(saver) = self.saver {
            saver.checkpoint(run);
        }
        let done = run.cases.len();
        let label = printable(&case_label(run, next));
        self.bar.suspend(|| tracing::info!("case {} of {total}: {label}", done + 1));
        self.bar_setter()(done, total);
        self.bar.set_message(label);
    }
}

impl Drop for TerminalProgress<'_> {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
