//! `vklab replay` runs one student of a graded class again.

use std::path::PathBuf;

use clap::Args;
use vklab_course::class;
use vklab_grading::feedback::{self, Hidden};
use vklab_lab::Result;

use crate::exit::Exit;
use crate::options::GlobalOptions;
use crate::progress::TerminalProgress;

/// The arguments of `vklab replay`.
#[derive(Args)]
pub struct Arguments {
    /// The --out of a grading, or a folder in its history
    grades: PathBuf,
    /// A name or an id, as in grades.csv
    student: String,
    /// The lab, if it has moved
    #[arg(long)]
    lab: Option<PathBuf>,
}

pub fn execute(global: &GlobalOptions, arguments: Arguments) -> Result<Exit> {
    let Arguments { grades, student, lab } = arguments;
    let lab = lab.map(|lab| global.lab(&lab)).transpose()?;
    let replayed = class::replay(&grades, &student, lab, &TerminalProgress::new())?;
    global.show(&replayed, || {
        let mut text = feedback::text(&replayed.title, &replayed.verdict, Hidden::Shown) + "\n";
        if !replayed.changed.is_empty() {
            text += &format!("Changed since the grading: {}.\n", replayed.changed.join(", "));
        }
        for class::Difference { criterion, was } in &replayed.differences {
            text += &format!(
                "`{criterion}` was {} in the grading.\n",
                was.map_or("open".into(), |was| was.to_string())
            );
        }
        if replayed.differences.is_empty() {
            text +=
                "The model's scores are those of the grading, before any override or adjustment.\n";
        }
        text
    })?;
    Ok(if replayed.differences.is_empty() { Exit::Passed } else { Exit::Failed })
}
