//! Running vklab itself as Slurm jobs.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use vklab_lab::{Error, Result};
use vklab_system::interrupt::is_interrupted;
use vklab_system::process::{in_own_group, program};

/// One Slurm job, or array of jobs, that runs vklab.
pub struct Batch {
    /// These options go to `sbatch`.
    pub options: Vec<String>,
    /// These arguments go to vklab.
    pub arguments: Vec<OsString>,
    /// The job's output goes into this folder, which must exist.
    pub logs: PathBuf,
}

/// Writes a shell script that runs vklab with these arguments, which need not be UTF-8.
fn script(arguments: &[OsString]) -> Vec<u8> {
    let program = OsString::from(program());
    let words = std::iter::once(&program).chain(arguments).map(|word| word.as_encoded_bytes());
    let command = shlex::bytes::try_join(words).expect("an argument or a path holds no NUL");
    [b"#!/bin/sh\nexec ", &command[..], b"\n"].concat()
}

fn cannot_run(program: &str, error: &std::io::Error) -> Error {
    Error::Machine(format!(
        "--slurm: cannot run `{program}` ({error}); is this one of the cluster's machines?"
    ))
}

impl Batch {
    fn submit(&self) -> Result<Job> {
        let cannot = |error| cannot_run("sbatch", &error);
        // In a file's name, Slurm expands what starts with `%`.
        let output =
            format!("--output={}/%x-%j.log", self.logs.to_string_lossy().replace('%', "%%"));
        let mut sbatch = Command::new("sbatch");
        in_own_group(&mut sbatch).args(["--parsable", "--no-requeue", &output]).args(&self.options);
        let mut child = sbatch
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .map_err(cannot)?;
        // `sbatch` may have refused its options and left.
        child.stdin.take().map(|mut stdin| stdin.write_all(&script(&self.arguments)));

        let answer = child.wait_with_output().map_err(cannot)?;
        let [id, complaint] = [&answer.stdout, &answer.stderr]
            .map(|text| String::from_utf8_lossy(text).trim().to_owned());
        match id.lines().last().filter(|_| answer.status.success()) {
            Some(line) => {
                let (id, cluster) =
                    line.split_once(';').map_or((line, None), |(id, name)| (id, Some(name.into())));
                Ok(Job { id: id.into(), cluster })
            }
            None => Err(Error::Machine(format!("Slurm refuses the job: {complaint}"))),
        }
    }
}

struct Job {
    id: String,
    /// `sbatch --clusters` has sent the job here. Its id means nothing on another cluster.
    cluster: Option<String>,
}

/// Groups the jobs' ids by the option that names their cluster.
fn by_cluster(jobs: &[Job]) -> BTreeMap<Option<String>, Vec<&str>> {
    let mut all = BTreeMap::<_, Vec<&str>>::new();
    for job in jobs {
        all.entry(job.cluster.as_ref().map(|name| format!("--clusters={name}")))
            .or_default()
            .push(&job.id);
    }
    all
}

/// A job that Slurm has forgotten has ended. A controller that does not answer tells nothing.
fn have_ended(cluster: Option<String>, ids: &[&str]) -> Result<bool> {
    let mut squeue = Command::new("squeue");
    // A user's own filters could hide a job that is alive.
    for filter in ["ACCOUNT", "LICENSES", "NAMES", "PARTITION", "QOS", "STATES", "USERS"] {
        squeue.env_remove(format!("SQUEUE_{filter}"));
    }
    let answer = in_own_group(&mut squeue)
        .args(["--noheader", "--format=%i", "--jobs", &ids.join(",")])
        .args(cluster)
        .output();
    let answer = answer.map_err(|error| cannot_run("squeue", &error))?;
    Ok(match answer.status.success() {
        // With `--clusters`, a line names the cluster even if it has no job.
        true => !answer
            .stdout
            .split(|&byte| byte == b'\n')
            .any(|line| line.trim_ascii().first().is_some_and(u8::is_ascii_digit)),
        false => String::from_utf8_lossy(&answer.stderr).contains("Invalid job id"),
    })
}

/// Submits jobs, and returns when all have ended in any way. If one is refused, or on Ctrl-C,
/// all are cancelled.
pub fn run_all(batches: &[Batch]) -> Result<()> {
    let mut jobs = Vec::new();
    let outcome = batches
        .iter()
        .try_for_each(|batch| batch.submit().map(|job| jobs.push(job)))
        .and_then(|()| wait(&jobs));
    if outcome.is_err() {
        for (cluster, ids) in by_cluster(&jobs) {
            Command::new("scancel").args(cluster).args(ids).status().ok();
        }
    }
    outcome
}

/// Polls until the jobs have ended. It asks ever less often, to spare Slurm's controller.
fn wait(jobs: &[Job]) -> Result<()> {
    let started = Instant::now();
    let mut asked = started;
    while !is_interrupted() {
        std::thread::sleep(Duration::from_millis(100));
        if asked.elapsed()
            > (started.elapsed() / 10).clamp(Duration::from_secs(1), Duration::from_secs(30))
        {
            let ended =
                by_cluster(jobs).into_iter().map(|(cluster, ids)| have_ended(cluster, &ids));
            if !ended.collect::<Result<Vec<_>>>()?.contains(&false) {
                return Ok(());
            }
            asked = Instant::now();
        }
    }
    Err(Error::Interrupted)
}
