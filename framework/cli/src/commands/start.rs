//! `vklab start` writes a lab's starter files for a student.

use std::path::{Path, PathBuf};

use clap::Args;
use vklab_grading::student;
use vklab_lab::Result;

use crate::exit::Exit;
use crate::options::GlobalOptions;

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
        let next = lab.grading.is_some().then(|| {
            let mut line = format!("next: vklab check {} {}", quoted(&name), quoted(&dir));
            if let Some(course) = &global.course {
                line += &format!(" --course {}", quoted(course));
            }
            line + "\n"
        });
        written.chain(kept).chain(next).collect()
    })?;
    Ok(Exit::Passed)
}

/// Quotes a path so that it can be pasted into a shell.
fn quoted(path: &Path) -> String {
    let text = path.to_string_lossy();
    shlex::try_quote(&text).expect("an argument holds no NUL").into()
}
