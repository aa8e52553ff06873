//! The student's commands: `start` and `check`.

use std::io::IsTerminal;
use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use vklab_grading::feedback::{self, Hidden};
use vklab_grading::student::{self, Checker};
use vklab_lab::{Course, Error, Result};
use vklab_system::interrupt::is_interrupted;

use crate::Exit;
use crate::arguments::Common;
use crate::terminal::{self, Terminal, show};

const POLL: Duration = Duration::from_millis(250);

#[derive(Args)]
pub struct StartArguments {
    /// A name in the course, or the path of a lab's folder
    lab: PathBuf,
    /// The folder to work in
    dir: PathBuf,
    /// Write the solution in place of the starter
    #[arg(long)]
    solution: bool,
}

#[derive(Args)]
pub struct CheckArguments {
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

pub fn start(
    common: &Common,
    StartArguments { lab: name, dir, solution }: StartArguments,
) -> Result<Exit> {
    let lab = Course::lab(common.course.as_deref(), &name)?;
    let started = student::start(&lab, &dir, solution)?;
    show(common, &started, || {
        let written = started.written.iter().map(|path| format!("wrote {}\n", path.display()));
        let kept = started.kept.iter().map(|path| format!("kept {} as it is\n", path.display()));
        let course = common.course.iter().map(|course| format!(" --course {}", word(course)));
        let course = String::from_iter(course);
        let next = lab
            .grading
            .iter()
            .map(|_| format!("next: vklab check {} {}{course}\n", word(&name), word(&dir)));
        written.chain(kept).chain(next).collect()
    })?;
    Ok(Exit::Passed)
}

/// As it can be pasted into a shell.
fn word(path: &std::path::Path) -> String {
    let text = path.to_string_lossy();
    let is_plain = text.chars().all(|c| c.is_alphanumeric() || "-_./".contains(c));
    if is_plain { text.into() } else { format!("'{}'", text.replace('\'', "'\\''")) }
}

pub fn check(
    common: &Common,
    CheckArguments { lab, dir, watch, device }: CheckArguments,
) -> Result<Exit> {
    let lab = Course::lab(common.course.as_deref(), &lab)?;
    let mut checker = Checker::new(&lab, &dir, Vec::from_iter(device), &Terminal::new(None))?;
    let mut complaint = None;
    while !is_interrupted() {
        match checker.check() {
            Ok(Some(verdict)) => {
                if watch && std::io::stdout().is_terminal() {
                    terminal::clear();
                }
                show(common, &verdict, || {
                    feedback::text(&lab.manifest.name, &verdict, Hidden::Shown)
                })?;
                if !watch {
                    return Ok(if verdict.has_full_marks() { Exit::Passed } else { Exit::Failed });
                }
                terminal::say(&format!("\nwatching {}; Ctrl-C ends that", dir.display()));
            }
            Ok(None) => complaint = None,
            // An editor or a sync may have taken the folder away for a moment.
            Err(Error::Usage(why)) if watch => {
                if complaint.replace(why.clone()).as_ref() != Some(&why) {
                    terminal::say(&format!("error: {why}"));
                }
            }
            Err(Error::Interrupted) if watch => break,
            Err(error) => return Err(error),
        }
        std::thread::sleep(POLL);
    }
    Ok(Exit::Interrupted)
}
