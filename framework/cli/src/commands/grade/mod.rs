//! `vklab grade` grades a class.

mod summary;

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::Args;
use vklab_course::class::{self, Request};
use vklab_lab::{Error, Result, number};

use crate::exit::Exit;
use crate::options::GlobalOptions;
use crate::output;
use crate::progress::TerminalProgress;

/// The arguments of `vklab grade`.
#[derive(Args)]
pub struct Arguments {
    /// A name in the course, or the path of a lab's folder
    lab: PathBuf,
    /// A folder of folders, or a course system's download [default: the files stored in --out]
    submissions: Option<PathBuf>,
    /// The folder for the grades; grading into it again adds to its class and updates it
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Take a student out of the class; the history keeps the grade
    #[arg(long, value_name = "STUDENT")]
    remove: Vec<String>,
    /// Grade this student's work in the download, although the folder has newer work; `all` is everyone
    #[arg(long, value_name = "STUDENT", requires = "submissions")]
    take_older: Vec<String>,
    /// Submissions to run at once [default: one for each CPU]
    #[arg(long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Run the submissions as a Slurm job array; --out must be on a shared file system
    #[arg(long)]
    slurm: bool,
    /// An option for sbatch, such as --sbatch=--partition=gpu
    #[arg(long, value_name = "OPTION", requires = "slurm", allow_hyphen_values = true)]
    sbatch: Vec<String>,
    /// Run each clean kernel on Vulkan too, and list disagreements in review.csv
    #[arg(long)]
    cross_check: bool,
    /// The Vulkan device for --cross-check and for measured criteria
    #[arg(long, value_name = "D")]
    device: Option<String>,
    /// A course system's export, to be filled in as gradebook.csv
    #[arg(long, value_name = "FILE")]
    gradebook: Option<PathBuf>,
    /// The gradebook's column [default: the one with the lab's name]
    #[arg(long, value_name = "NAME", requires = "gradebook")]
    column: Option<String>,
    /// The maximum of the gradebook's column, to which scores are scaled [default: the sheet's]
    #[arg(long, value_name = "POINTS", requires = "gradebook", value_parser = points)]
    out_of: Option<f64>,
    /// The secret seed [default: the folder's, or a new one]
    #[arg(long, value_name = "N", value_parser = number::whole::<u64>)]
    seed: Option<u64>,
}

#[derive(Debug, thiserror::Error)]
#[error("expected a number above 0, such as 10 or 2.5")]
struct PointsError;

fn points(text: &str) -> std::result::Result<f64, PointsError> {
    let points = text.parse().ok().filter(|points: &f64| points.is_finite() && *points > 0.0);
    points.ok_or(PointsError)
}

pub fn execute(global: &GlobalOptions, arguments: Arguments) -> Result<Exit> {
    let Arguments {
        lab,
        submissions,
        out,
        remove,
        take_older,
        jobs,
        slurm,
        sbatch,
        cross_check,
        device,
        gradebook,
        column,
        out_of,
        seed,
    } = arguments;
    let lab = global.lab(&lab)?;
    let jobs = jobs.or(std::thread::available_parallelism().ok()).map_or(1, usize::from);
    let devices = Vec::from_iter(device);
    let slurm = slurm.then_some(sbatch);
    let request = Request {
        submissions,
        out,
        remove,
        take_older,
        out_of,
        jobs,
        seed,
        cross_check,
        devices,
        gradebook,
        column,
        slurm,
    };
    let progress = TerminalProgress::new();
    let summary = class::grade(&lab, &request, &progress, &progress.bar_setter());
    drop(progress);
    if matches!(summary, Err(Error::Interrupted)) {
        output::say("vklab: what has run is kept; the same command goes on from there");
    }
    let summary = summary?;
    global.show(&summary, || summary::text(&summary, &request))?;
    Ok(Exit::Passed)
}
