//! `vklab autograder` writes a lab's autograder for Gradescope.

use std::path::PathBuf;

use clap::Args;
use serde_json::json;
use vklab_course::gradescope;
use vklab_lab::{Error, Result, number};

use crate::exit::Exit;
use crate::options::{GlobalOptions, TargetOptions};
use crate::progress::TerminalProgress;

/// The arguments of `vklab autograder`.
#[derive(Args)]
pub struct Arguments {
    /// A name in the course, or the path of a lab's folder
    lab: PathBuf,
    /// The zip to write
    #[arg(long, value_name = "FILE.zip")]
    out: PathBuf,
    /// The secret seed [default: a new one]
    #[arg(long, value_name = "N", value_parser = number::whole::<u64>)]
    seed: Option<u64>,
    #[command(flatten)]
    target: TargetOptions,
}

pub fn execute(global: &GlobalOptions, arguments: Arguments) -> Result<Exit> {
    let Arguments { lab, out, seed, target } = arguments;
    if !out.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip")) {
        return Err(Error::Usage(format!(
            "--out {}: expected a name that ends in .zip",
            out.display()
        )));
    }
    gradescope::autograder(
        &global.lab(&lab)?,
        &target.into(),
        &out,
        seed,
        &TerminalProgress::new(),
    )?;
    let text = || {
        format!(
            "wrote {}, which holds the hidden cases and a secret seed; keep it private\n",
            out.display()
        )
    };
    global.show(&json!({"written": [out]}), text)?;
    Ok(Exit::Passed)
}
