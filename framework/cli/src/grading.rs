//! The commands of a TA who grades: `grade` and `replay`.

mod summary;

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::Args;
use vklab_course::class::{self, Request};
use vklab_grading::feedback::{self, Hidden};
use vklab_lab::{Course, Error, Result, number};

use crate::Exit;
use crate::arguments::Common;
use crate::terminal::{self, Terminal, show};

#[derive(Args)]
pub struct GradeArguments {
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

#[derive(Args)]
pub struct ReplayArguments {
    /// The --out of a grading, or a folder in its history
    grades: PathBuf,
    /// A name or an id, as in grades.csv
    student: String,
    /// The lab, if it has moved
    #[arg(long)]
    lab: Option<PathBuf>,
}

fn points(text: &str) -> std::result::Result<f64, &'static str> {
    let points = text.parse().ok().filter(|points: &f64| points.is_finite() && *points > 0.0);
    points.ok_or("expected a number above 0, such as 10 or 2.5")
}

pub fn grade(common: &Common, arguments: GradeArguments) -> Result<Exit> {
    let GradeArguments {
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
    let lab = Course::lab(common.course.as_deref(), &lab)?;
    let jobs = jobs.or(std::thread::available_parallelism().ok()).map_or(1, usize::from);
    let (devices, slurm) = (Vec::from_iter(device), slurm.then_some(sbatch));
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
    let terminal = Terminal::new(None);
    let bar = terminal.bar();
    let progress = |done, all| {
        bar.set_length(all as u64);
        bar.set_position(done as u64);
    };
    let summary = class::grade(&lab, &request, &terminal, &progress);
    drop(terminal);
    if matches!(summary, Err(Error::Interrupted)) {
        terminal::say("vklab: what has run is kept; the same command goes on from there");
    }
    let summary = summary?;
    show(common, &summary, || summary::told(&summary, &request))?;
    Ok(Exit::Passed)
}

pub fn replay(
    common: &Common,
    ReplayArguments { grades, student, lab }: ReplayArguments,
) -> Result<Exit> {
    let lab = lab.map(|lab| Course::lab(common.course.as_deref(), &lab)).transpose()?;
    let replayed = class::replay(&grades, &student, lab, &Terminal::new(None))?;
    show(common, &replayed, || {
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
        text + if replayed.differences.is_empty() {
            "The model's scores are those of the grading, before any override or adjustment.\n"
        } else {
            ""
        }
    })?;
    Ok(if replayed.differences.is_empty() { Exit::Passed } else { Exit::Failed })
}
