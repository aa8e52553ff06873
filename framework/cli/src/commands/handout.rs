//! `vklab handout` writes labs for students, with no solution and no hidden case.

use std::path::PathBuf;

use clap::Args;
use serde_json::json;
use vklab_grading::handout;
use vklab_lab::Result;

use crate::exit::Exit;
use crate::labs;
use crate::options::GlobalOptions;
use crate::progress::TerminalProgress;

/// The arguments of `vklab handout`.
#[derive(Args)]
pub struct Arguments {
    /// A name in the course, or the path of a lab's folder [default: every lab]
    lab: Option<PathBuf>,
    /// The folder of the students' course
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Only the labs up to this week
    #[arg(long, value_name = "N", conflicts_with = "lab")]
    week: Option<u32>,
}

pub fn execute(global: &GlobalOptions, arguments: Arguments) -> Result<Exit> {
    let Arguments { lab, out, week } = arguments;
    let labs = labs::up_to_week(global, lab, week)?;
    let folders = handout::write(&labs, &out, &TerminalProgress::new())?;
    global.show(&json!({"written": folders}), || {
        folders.iter().map(|folder| format!("wrote {}\n", folder.display())).collect()
    })?;
    Ok(Exit::Passed)
}
