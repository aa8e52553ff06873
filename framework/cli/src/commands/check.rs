//! `vklab check` gives a student the grader's verdict on the public cases.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;
use vklab_grading::feedback::{self, Hidden};
use vklab_grading::student::Checker;
use vklab_lab::{Error, Result};
use vklab_system::interrupt::is_interrupted;

use crate::exit::Exit;
use crate::options::GlobalOptions;
use crate::output;
use crate::progress::TerminalProgress;
use crate::shell;

/// `--watch` looks for changed files this often.
const POLL: Duration = Duration::from_millis(250);

/// The arguments of `vklab check`.
#[derive(Args)]
pub struct Arguments {
    /// A name in the course, or the path of a lab's folder
    lab: PathBuf,
    /// The folder with your files
    dir: PathBuf,
    /// Check again whenever a file changes, until Ctrl-C
    #[arg(long, conflicts_with = "json")]
    watch: bool,
    /// The Vulkan device that runs the kernel too; the score does not depend on it
    #[arg(long, value_name = "D")]
    device: Option<String>,
}

pub fn execute(global: &GlobalOptions, arguments: Arguments) -> Result<Exit> {
    let Arguments { lab: name, dir, watch, device } = arguments;
    let lab = global.lab(&name)?;
    let mut checker = Checker::new(&lab, &dir, Vec::from_iter(device), &TerminalProgress::new())?;
    // An error that lasts is shown only once.
    let mut last_error = None;
    while !is_interrupted() {
        match checker.check() {
            Ok(Some(verdict)) => {
                if watch && std::io::stdout().is_terminal() {
                    output::clear();
                }
                global.show(&verdict, || {
                    let mut text = feedback::text(&lab.manifest.name, &verdict, Hidden::Shown);
                    text.extend(
                        verdict
                            .case_to_debug
                            .iter()
                            .map(|case| debug_line(global, &name, &dir, case)),
                    );
                    text
                })?;
                if !watch {
                    return Ok(if verdict.has_full_marks() { Exit::Passed } else { Exit::Failed });
                }
                output::say(&format!("\nwatching {}; Ctrl-C ends that", dir.display()));
            }
            Ok(None) => last_error = None,
            // An editor or a sync may have taken the folder away for a moment.
            Err(error) if error.is_bad_input() && watch => {
                let why = error.to_string();
                if last_error.replace(why.clone()).as_ref() != Some(&why) {
                    output::say(&format!("error: {why}"));
                }
            }
            Err(Error::Interrupted) if watch => break,
            Err(error) => return Err(error),
        }
        std::thread::sleep(POLL);
    }
    Ok(Exit::Interrupted)
}

fn debug_line(global: &GlobalOptions, lab: &Path, dir: &Path, case: &str) -> String {
    let options = format!("{} --out debug.html", shell::option("--case", case));
    let command = shell::command(global, "debug", &[lab, dir], &options);
    vklab_report::printable(&format!(
        "To step through the failing case in a browser:\n  {command}\n"
    ))
}
