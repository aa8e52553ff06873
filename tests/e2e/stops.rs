//! Time in which vklab or its worker is stopped does not count against a case.

use std::time::Duration;
use std::{fs, thread};

use rustix::process::{Pid, Signal, kill_process};

use crate::authoring::edited;
use crate::background::{Background, eventually};
use crate::sandbox::Sandbox;

const LAB: &str = "tests/labs/faulty";
const LONGER_THAN_THE_TIMEOUT: Duration = Duration::from_secs(3);

/// Starts one case, whose plug-in runs this C code before its kernel. Returns the run and its
/// worker's process id.
fn start(sandbox: &Sandbox, code: &str, device: &str) -> (Background, u32) {
    sandbox.copy_folder(LAB);
    let plugin = format!("{LAB}/faulty.c");
    let source = edited(&plugin, "for (;;) pause();", code);
    sandbox.write(&plugin, source.replace("<sched.h>", "<sched.h>\n#include <signal.h>"));
    let line = format!("run {LAB} --set step=2 --set fault=hang --budget 1ms --timeout 2s");
    let arguments = Vec::from_iter(line.split(' ').chain(["--device", device]));
    let mut run = Background::start(sandbox.command(&arguments));
    let worker = run.hung_worker();
    (run, worker)
}

#[track_caller]
fn passes_after_a_stop(device: &str, stops_the_parent_too: bool) {
    let sandbox = Sandbox::new();
    // The worker stops itself, so the stop always falls within the case. It then sleeps, so that
    // the parent looks at it again before the case ends.
    let (run, worker) = start(&sandbox, "raise(SIGSTOP); usleep(200000);", device);
    let status = || fs::read_to_string(format!("/proc/{worker}/status")).unwrap();
    eventually("the worker to stop", || status().contains("State:\tT").then_some(()));
    if stops_the_parent_too {
        run.signal(Signal::STOP);
    }
    thread::sleep(LONGER_THAN_THE_TIMEOUT);
    kill_process(Pid::from_raw(worker as i32).unwrap(), Signal::CONT).unwrap();
    run.signal(Signal::CONT);
    run.finish().exits(0).says("1 passed");
}

#[test]
fn a_stopped_worker_keeps_its_time() {
    passes_after_a_stop("model:mi50", false);
}

#[test]
fn a_stop_of_the_parent_too_costs_no_time() {
    passes_after_a_stop("model:mi50", true);
}

#[test]
fn a_stop_costs_no_time_on_vulkan() {
    passes_after_a_stop("0", false);
}

#[test]
fn a_plugin_that_only_naps_for_ever_is_ended() {
    let sandbox = Sandbox::new();
    let (run, _) = start(&sandbox, "for (;;) usleep(5000);", "model:mi50");
    run.finish().exits(1).says("the plug-in was still running after the case's 2s");
}
