//! The commands of a TA who grades: `grade` and `replay`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::Args;
use vklab_grading::class::{self, Request, Summary};
use vklab_grading::feedback::{self, Hidden};
use vklab_report::Table;
use vklab_runner::lab::Course;
use vklab_runner::{Error, Result, number};

use crate::Exit;
use crate::arguments::Common;
use crate::terminal::{self, Terminal, show};

const CHANGES_SHOWN: usize = 40;

#[derive(Args)]
pub struct GradeArguments {
    /// A name in the course, or the path of a lab's folder
    lab: PathBuf,
    /// A folder of folders, or a download from Canvas, Moodle or Gradescope
    submissions: PathBuf,
    /// The folder for the grades; grading into it again runs only what has changed
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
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
    /// A Canvas or Moodle export, to be filled in as gradebook.csv
    #[arg(long, value_name = "FILE")]
    gradebook: Option<PathBuf>,
    /// The gradebook's column [default: the one with the lab's name]
    #[arg(long, value_name = "NAME", requires = "gradebook")]
    column: Option<String>,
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

pub fn grade(common: &Common, arguments: GradeArguments) -> Result<Exit> {
    let GradeArguments {
        lab,
        submissions,
        out,
        jobs,
        slurm,
        sbatch,
        cross_check,
        device,
        gradebook,
        column,
        seed,
    } = arguments;
    let lab = Course::lab(common.course.as_deref(), &lab)?;
    let jobs = jobs.or(std::thread::available_parallelism().ok()).map_or(1, usize::from);
    let (devices, slurm) = (Vec::from_iter(device), slurm.then_some(sbatch));
    let request =
        Request { submissions, out, jobs, seed, cross_check, devices, gradebook, column, slurm };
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
    show(common, &summary, || told(&summary, &request))?;
    Ok(Exit::Passed)
}

fn told(summary: &Summary, request: &Request) -> String {
    let &Summary { students, ran, max_score, .. } = summary;
    let mean = summary
        .mean
        .map(|mean| format!(", with a mean of {mean:.1} of {max_score}"))
        .unwrap_or_default();
    let mut text = format!(
        "{}: {students} students from {}{mean}; {ran} had to run\n",
        summary.lab, summary.system
    );
    let counts = [
        (summary.needs_review, "need review; see review.csv, and settle them in overrides.yaml"),
        (summary.disagreements, "differ between the model and Vulkan; see review.csv"),
        (summary.missing, "have no usable file; see files.csv"),
        (summary.with_notes, "have a note on which file was taken; see files.csv"),
    ];
    text.extend(
        counts
            .iter()
            .filter(|count| count.0 > 0)
            .map(|(count, what)| format!("{count:>5} {what}\n")),
    );
    if !summary.changes.is_empty() {
        let mut table = Table::default();
        table.numbers([2, 3]);
        table.row(["student", "criterion", "old", "new"]);
        let score = |score: Option<f64>| score.map_or("-".into(), |score| score.to_string());
        for change in summary.changes.iter().take(CHANGES_SHOWN) {
            table.row([
                change.student.clone(),
                change.criterion.clone(),
                score(change.old),
                score(change.new),
            ]);
        }
        text += &format!(
            "\n{}regrade.csv has all {} changes\n\n",
            table.render(),
            summary.changes.len()
        );
    }
    text.extend(
        summary
            .earlier
            .iter()
            .map(|kept| format!("the earlier grading is kept in {}\n", kept.display())),
    );
    text.extend(summary.notes.iter().map(|note| format!("note: {note}\n")));
    text + &format!(
        "wrote grades.csv, class.html, junit.xml and feedback/ in {}\n",
        request.out.display()
    )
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
            "The model's scores are those of the grading, before any override.\n"
        } else {
            ""
        }
    })?;
    Ok(if replayed.differences.is_empty() { Exit::Passed } else { Exit::Failed })
}
