//! A class as a Slurm job array. Tasks only fill the folder's runs; the grading then finds those there.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use vklab_grading::disk;
use vklab_grading::grader::{Grader, VulkanChecks};
use vklab_grading::key::AnswerKey;
use vklab_lab::{Error, Lab, Result};
use vklab_runner::slurm::{self, Batch};
use vklab_runner::trial::GradingContext;
use vklab_worker::Progress;

use super::folder::GradesFolder;
use super::parallel::in_parallel;

/// The hidden subcommand that a task runs.
pub const TASK_SUBCOMMAND: &str = "grade-task";

/// A task takes far longer to start than a submission takes to run.
const SUBMISSIONS_PER_TASK: usize = 8;
/// Slurm's array indices stop at 1,000 by default.
const MOST_TASKS: usize = 1000;
const TRIES: usize = 2;

/// What the tasks of a job array need to know. They read it from the folder of grades.
#[derive(Serialize, Deserialize)]
struct ArrayPlan {
    lab: PathBuf,
    key: AnswerKey,
    extras: VulkanChecks,
    /// Each task has the hashes of its submissions here.
    tasks: Vec<Vec<String>>,
}

fn plan_path(folder: &GradesFolder) -> PathBuf {
    folder.work().join("slurm/order.json")
}

/// Gives the empty file that a task writes when it has finished.
fn receipt(folder: &GradesFolder, task: usize) -> PathBuf {
    folder.work().join(format!("slurm/{task}.done"))
}

/// Runs the submissions on the cluster, and gives what the user should know. Slurm forgets old jobs,
/// so only a task's receipt shows that it got to its end.
pub(super) fn spread(
    grader: &Grader,
    folder: &GradesFolder,
    queue: &[String],
    options: &[String],
    progress: &dyn Progress,
) -> Result<Vec<String>> {
    let mut pending = Vec::from_iter(
        queue.iter().filter(|hash| !grader.is_complete(&folder.runs(hash))).cloned(),
    );
    let mut notes = Vec::new();
    let logs = folder.work().join("slurm");
    for _ in 0..TRIES {
        if pending.is_empty() {
            return Ok(notes);
        }
        let tasks = Vec::from_iter(
            pending
                .chunks(SUBMISSIONS_PER_TASK.max(pending.len().div_ceil(MOST_TASKS)))
                .map(<[String]>::to_vec),
        );
        let plan = ArrayPlan {
            lab: grader.context.lab.folder.clone(),
            key: grader.key.clone(),
            extras: grader.extras.clone(),
            tasks,
        };
        disk::write(&plan_path(folder), disk::json(&plan))?;
        for task in 0..plan.tasks.len() {
            // Only an earlier array can have left a receipt.
            std::fs::remove_file(receipt(folder, task)).ok();
        }

        progress.status(&format!(
            "{} submissions go to Slurm, as an array of {}",
            pending.len(),
            plan.tasks.len()
        ));
        let own = ["--job-name=vklab-grade".into(), format!("--array=0-{}", plan.tasks.len() - 1)];
        let arguments = vec![TASK_SUBCOMMAND.into(), folder.root.clone().into()];
        slurm::run_all(&[Batch {
            options: [&own, options].concat(),
            arguments,
            logs: logs.clone(),
        }])?;

        let lost =
            Vec::from_iter((0..plan.tasks.len()).filter(|&task| !receipt(folder, task).exists()));
        pending = lost
            .iter()
            .flat_map(|&task| plan.tasks[task].clone())
            .filter(|hash| !grader.is_complete(&folder.runs(hash)))
            .collect();
        if !lost.is_empty() {
            notes.push(format!(
                "{} of {} Slurm tasks did not end; their logs are in {}",
                lost.len(),
                plan.tasks.len(),
                logs.display()
            ));
        }
    }
    if !pending.is_empty() {
        notes
            .push(format!("the {} submissions that Slurm left ran on this machine", pending.len()));
    }
    Ok(notes)
}

/// Runs one task of the array, on the CPUs that it was given.
pub fn task(root: &Path, progress: &dyn Progress) -> Result<()> {
    let number = |name| std::env::var(name).ok().and_then(|text| text.parse::<usize>().ok());
    let folder = GradesFolder::at(root);
    let ArrayPlan { lab, key, extras, tasks } = disk::read_json(&plan_path(&folder))?;
    let index = number("SLURM_ARRAY_TASK_ID").filter(|&index| index < tasks.len());
    let index =
        index.ok_or_else(|| Error::Usage("only `vklab grade --slurm` starts this".into()))?;
    let lab = Lab::load(&lab)?;
    let context = GradingContext::new(&lab, progress)?;
    let grader = folder.grader(&context, &key, extras)?;
    let examine = |hash: &String| {
        grader.examine(&folder.submission(hash), Some(&folder.runs(hash))).map(drop)
    };
    in_parallel(&tasks[index], number("SLURM_CPUS_PER_TASK").unwrap_or(1), examine)?;
    disk::write(&receipt(&folder, index), "")
}
