//! The `vklab` command: arguments in, text or JSON and an exit status out.

#![forbid(unsafe_code)]

mod arguments;
mod authoring;
mod cluster;
mod commands;
mod comparing;
mod completions;
mod grading;
mod inspecting;
mod listing;
mod publishing;
mod reporting;
mod saving;
mod studying;
mod terminal;

use std::process::ExitCode;

use clap::Parser;
use tracing::Level;
use vklab_lab::{Error, embedded_course};
use vklab_results::Run;
use vklab_system::interrupt::{catch_interrupts, is_interrupted};

use crate::arguments::{Arguments, Command};

/// An empty archive without the feature `course`.
static COURSE: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/course.tar"));

/// The contract's statuses, and the shell's for Ctrl-C.
#[derive(Clone, Copy)]
enum Exit {
    Passed = 0,
    Failed = 1,
    Usage = 2,
    Machine = 3,
    Interrupted = 130,
}

impl Exit {
    fn of(run: &Run) -> Self {
        match () {
            () if is_interrupted() && !run.complete => Self::Interrupted,
            () if run.has_failed() => Self::Failed,
            () if run.could_not_run() || !run.complete => Self::Machine,
            () => Self::Passed,
        }
    }
}

fn main() -> ExitCode {
    let arguments = match Arguments::try_parse() {
        Ok(arguments) => arguments,
        Err(help) if !help.use_stderr() => help.exit(),
        Err(error) => {
            let (text, json) =
                (error.to_string(), std::env::args_os().any(|word| word == "--json"));
            terminal::say(text.trim_end());
            if json {
                let problem = text.split("\n\n").next().unwrap_or_default();
                print_error(problem.trim_start_matches("error: "));
            }
            return ExitCode::from(Exit::Usage as u8);
        }
    };
    if matches!(arguments.command, Command::Worker) {
        return vklab_host::serve(start_logging).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS);
    }
    start_logging(arguments.common.verbose);
    catch_interrupts();
    embedded_course::set(COURSE);

    let json = arguments.common.json;
    let exit = commands::execute(arguments).unwrap_or_else(|error| {
        let exit = match error {
            Error::Work(_) => Exit::Failed,
            Error::Usage(_) => Exit::Usage,
            Error::Machine(_) | Error::NoDevice(_) => Exit::Machine,
            Error::Interrupted => Exit::Interrupted,
        };
        terminal::say(&format!("error: {error}"));
        if json {
            print_error(&error.to_string());
        }
        exit
    });
    ExitCode::from(exit as u8)
}

/// The one document that `--json` promises, where there is no result.
fn print_error(message: &str) {
    terminal::print_json(&serde_json::json!({"error": message})).ok();
}

fn start_logging(verbosity: u8) {
    let level = [Level::WARN, Level::INFO, Level::DEBUG][usize::from(verbosity).min(2)];
    tracing_subscriber::fmt()
        .with_writer(std::io::stderr)
        .with_max_level(level)
        .with_target(false)
        .without_time()
        .init();
}
