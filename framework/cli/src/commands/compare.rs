//! `vklab compare` says whether a second result is faster or slower than a first.

use std::path::PathBuf;

use clap::Args;
use vklab_files::FileError;
use vklab_lab::{Error, Result};
use vklab_report::Named;
use vklab_report::compare::{Rules, compare};

use crate::exit::Exit;
use crate::options::GlobalOptions;

pub const AFTER_HELP: &str = "Exit status: 0 no case got slower or newly failed, 1 some case did, \
                              2 bad input.\nExample: vklab compare before/ after/ --threshold 10%";

/// The arguments of `vklab compare`.
#[derive(Args)]
pub struct Arguments {
    /// The result to compare with, or its folder
    #[arg(value_name = "A.json")]
    a: PathBuf,
    /// The result to judge, or its folder
    #[arg(value_name = "B.json")]
    b: PathBuf,
    /// Times that differ by no more than this are the same
    #[arg(long, value_name = "PERCENT", default_value = "5%", value_parser = percent)]
    threshold: f64,
    /// How far two runs of the same work may differ, beside the spread of their samples [default: 3% on a GPU, 150% in software]
    #[arg(long, value_name = "PERCENT", value_parser = percent)]
    drift: Option<f64>,
    /// The time to compare, such as that of one phase
    #[arg(long, value_name = "NAME", default_value = vklab_results::TIME)]
    metric: String,
    /// Also exit with 1 where a case of A cannot be judged: too noisy, unlike, untimed or not in B
    #[arg(long)]
    strict: bool,
}

#[derive(Debug, thiserror::Error)]
enum PercentError {
    #[error("this could be a share or a percentage; write it with %, as in {0}%")]
    Ambiguous(f64),
    #[error("expected a percentage, such as 5%")]
    Invalid,
}

/// Parses a percentage, and gives it as a share.
fn percent(text: &str) -> std::result::Result<f64, PercentError> {
    let number = text.trim().trim_end_matches('%').trim_end().parse::<f64>().ok();
    match number.filter(|number| number.is_finite() && *number >= 0.0) {
        Some(number) if number > 0.0 && number < 1.0 && !text.contains('%') => {
            Err(PercentError::Ambiguous(number))
        }
        Some(number) => Ok(number / 100.0),
        None => Err(PercentError::Invalid),
    }
}

pub fn execute(global: &GlobalOptions, arguments: Arguments) -> Result<Exit> {
    let Arguments { a, b, threshold, drift, metric, strict } = arguments;
    let read = |path| vklab_results::read(path).map_err(FileError::from);
    let runs = [read(&a)?, read(&b)?];
    let names = [a, b].map(|path| path.display().to_string());
    let [a, b] = [0, 1].map(|side| Named { name: &names[side], run: &runs[side] });
    let comparison = compare(a, b, Rules { metric, threshold, drift, strict })
        .map_err(|error| Error::Usage(error.to_string()))?;
    global.show(&comparison, || comparison.text())?;
    Ok(if comparison.passed { Exit::Passed } else { Exit::Failed })
}
