//! Runs `vklab` in the background while a test watches it.

use std::fs::{self, File};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};
use std::thread;
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process_group};
use tempfile::TempDir;

use crate::sandbox::Output;

const WAIT_LIMIT: Duration = Duration::from_secs(120);

/// Polls `look` until it returns a value, and panics if that takes too long.
#[track_caller]
pub fn eventually<T>(what: &str, mut look: impl FnMut() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        if let Some(found) = look() {
            return found;
        }
        assert!(started.elapsed() < WAIT_LIMIT, "still waiting for {what}");
        thread::sleep(Duration::from_millis(10));
    }
}

/// Whether a process has ended. A zombie counts, since a container's first process may never reap
/// it.
pub fn has_ended(process: u32) -> bool {
    let status = fs::read_to_string(format!("/proc/{process}/status"));
    !status.is_ok_and(|status| !status.contains("State:\tZ"))
}

/// A running child process whose output goes to files. Dropping it kills the process.
pub struct Background {
    child: Child,
    streams: TempDir,
}

impl Background {
    /// Starts the command in a process group of its own, as a shell starts a job.
    pub fn start(mut command: Command) -> Self {
        let streams = tempfile::tempdir().unwrap();
        let [stdout, stderr] =
            ["stdout", "stderr"].map(|name| File::create(streams.path().join(name)).unwrap());
        let child = command.stdout(stdout).stderr(stderr).process_group(0).spawn().unwrap();
        Self { child, streams }
    }

    pub fn read(&self, stream: &str) -> String {
        fs::read_to_string(self.streams.path().join(stream)).unwrap()
    }

    /// Waits for the text on standard error, and gives the rest of its line.
    #[track_caller]
    pub fn until_it_says(&mut self, text: &str) -> String {
        eventually(text, || {
            let ended = self.child.try_wait().unwrap().is_some();
            let stderr = self.read("stderr");
            let rest = stderr.split_once(text).and_then(|(_, rest)| rest.split_once('\n'));
            assert!(rest.is_some() || !ended, "it ended without {text:?}:\n{stderr}");
            rest.map(|(line, _)| line.into())
        })
    }

    /// Waits until the faulty lab hangs, and gives the worker's process id.
    #[track_caller]
    pub fn hung_worker(&mut self) -> u32 {
        self.until_it_says("hanging in process ").parse().unwrap()
    }

    /// Sends a signal to the child's whole process group, as a terminal does.
    pub fn signal(&self, signal: Signal) {
        kill_process_group(Pid::from_child(&self.child), signal).unwrap();
    }

    #[track_caller]
    pub fn finish(mut self) -> Output {
        let status = eventually("vklab to end", || self.child.try_wait().unwrap()).code();
        Output { status, stdout: self.read("stdout"), stderr: self.read("stderr") }
    }
}

impl Drop for Background {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}
