//! `vklab start` writes a lab's starter files for a student.

use std::path::PathBuf;

use clap::Args;
use vklab_grading::student;
use vklab_lab::Result;

use crate::exit::Exit;
use crate::options::GlobalOptions;
use crate::shell;

/// The arguments of `vklab start`.
#[derive(Args)]
pub struct Arguments {
    /// A name in the course, or the path of a lab's folder
    lab: PathBuf,
    /// The folder to work in
    dir: PathBuf,
    /// Write the solution in place of the starter
    #[arg(long)]
    solution: bool,
}

pub fn execute(global: &GlobalOptions, arguments: Arguments) -> Result<Exit> {
    let Arguments { lab: name, dir, solution } = arguments;
    let lab = global.lab(&name)?;
    let started = student::start(&lab, &dir, solution)?;
    global.show(&started, || {
        let written = started.written.iter().map(|path| format!("wrote {}\n", path.display()));
        let kept = started.kept.iter().map(|path| format!("kept {} as it is\n", path.display()));
        let check = shell::command(global, "check", &[&name, &dir], "");
        let next = lab.grading.is_some().then(|| format!("next: {check}\n"));
        written.chain(kept).chain(next).collect()
    })?;
    Ok(Exit::Passed)
}
