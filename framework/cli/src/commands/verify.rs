//! `vklab verify` proves that labs grade their solutions and starters as they should.

use std::path::PathBuf;

use clap::Args;
use serde_json::json;
use vklab_grading::verify::{self, Verified};
use vklab_lab::{Error, Result};
use vklab_results::Status;
use vklab_runner::run::Options;

use crate::exit::Exit;
use crate::options::GlobalOptions;
use crate::progress::TerminalProgress;
use crate::{labs, output};

/// The arguments of `vklab verify`.
#[derive(Args)]
pub struct Arguments {
    /// A name in the course, or the path of a lab's folder [default: every lab]
    lab: Option<PathBuf>,
    /// Where the solution runs besides the model [default: the best Vulkan device]
    #[arg(long = "device", value_name = "D[,D...]", value_delimiter = ',')]
    devices: Vec<String>,
}

/// A broken lab does not keep the others from being verified.
pub fn execute(global: &GlobalOptions, arguments: Arguments) -> Result<Exit> {
    let Arguments { lab, devices } = arguments;
    let options = Options { settings: global.settings(), devices, seed: 1, ..Options::default() };
    let labs = labs::one_or_all(global, lab)?;
    if labs.is_empty() {
        return Err(Error::Usage("the course has no lab".into()));
    }
    let is_single = labs.len() == 1;
    let mut all = Vec::new();
    let mut broken = Vec::new();
    for lab in labs {
        match lab.and_then(|lab| verify::verify(&lab, &options, &TerminalProgress::new())) {
            Ok(verified) => {
                if !global.json {
                    output::print(&proofs(&verified))?;
                }
                all.push(verified);
            }
            Err(error) if error.is_bad_input() && !is_single => {
                let why = error.to_string();
                output::say(&format!("error: {why}"));
                broken.push(why);
            }
            Err(error) => return Err(error),
        }
    }
    let failed = all.iter().filter(|verified| verified.has_failed()).count();
    let tally = || format!("{} verified, {} failed\n", all.len() - failed, failed + broken.len());
    global.show(&json!({"labs": all, "broken": broken}), tally)?;
    Ok(if !broken.is_empty() {
        Exit::Usage
    } else if failed > 0 {
        Exit::Failed
    } else {
        Exit::Passed
    })
}

fn proofs(verified: &Verified) -> String {
    let line = |proof: &verify::Proof| {
        let status = if proof.status == Status::Fail { "FAIL" } else { proof.status.name() };
        format!(
            "  {status}  {:<10} {}\n",
            proof.name,
            proof.detail.trim_end().replace('\n', "\n        ")
        )
    };
    format!("{}\n{}", verified.lab, String::from_iter(verified.proofs.iter().map(line)))
}
