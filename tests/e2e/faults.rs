//! A fault ends its own case with a message that names it. The cases around it survive.

use std::fs;
use std::path::Path;

use rustix::process::Signal;
use serde_json::Value;

use crate::background::{Background, eventually, has_ended};
use crate::sandbox::{BRIEF, Output, Sandbox, faulty_lab, repository};

const SAVED: [&str; 3] = ["--json", "--out", "out"];
/// This time-out is long enough for a healthy case on a loaded machine.
const TIMEOUT: [&str; 2] = ["--timeout", "6s"];

fn saved(sandbox: &Sandbox) -> Value {
    serde_json::from_slice(&fs::read(sandbox.path("out/result.json")).unwrap()).unwrap()
}

fn statuses(run: &Value) -> Vec<&str> {
    run["cases"].as_array().unwrap().iter().map(|case| case["status"].as_str().unwrap()).collect()
}

#[track_caller]
fn only_the_second_case_ends(sandbox: &Sandbox, output: Output, status: i32, reason: &str) {
    let run = output.exits(status).json();
    assert_eq!(statuses(&run), ["pass", "error", "pass"], "{}", run["cases"]);
    assert!(run["cases"][1]["findings"][0].is_null(), "{}", run["cases"][1]);
    let given = run["cases"][1]["reason"].as_str().unwrap();
    assert!(given.contains(reason), "{given}");
    assert!(run["complete"] == true && saved(sandbox) == run);
}

/// The second case's vectors have 12 MiB, which no other buffer has or exceeds.
#[track_caller]
fn in_the_driver(fault: &str, options: &[&str], status: i32, reason: &str) {
    let sandbox =
        Sandbox::new().cards(&["nvidia"]).env("CARD_LAYER_FAULT", format!("{fault}:{}", 12 << 20));
    let sizes = ["--sweep", "quick", "--set", "n=100,3Mi,300"];
    let output = sandbox.run_lab("vector-add", &[&sizes[..], &SAVED, options].concat());
    only_the_second_case_ends(&sandbox, output, status, reason);
}

#[track_caller]
fn in_the_plugin(fault: &str, options: &[&str], status: i32, reason: &str) {
    let sandbox = Sandbox::new();
    let fault = format!("fault={fault}");
    let output =
        sandbox.run_lab(&faulty_lab(), &[&["--set", &fault][..], &SAVED, options].concat());
    only_the_second_case_ends(&sandbox, output, status, reason);
}

#[test]
fn a_driver_crashes() {
    in_the_driver("crash", &[], 1, "the driver crashed (SIGSEGV)");
}

#[test]
fn a_device_is_lost() {
    in_the_driver("lost", &[], 1, "the device was lost");
}

#[test]
fn a_fence_never_signals() {
    in_the_driver("hang", &TIMEOUT, 1, "the driver was still running after the case's 6s");
}

#[test]
fn the_driver_refuses_an_allocation() {
    let reason = "`host a` (12 MiB, placement `host`) does not fit in heap 1, the GTT of 1 GiB: the driver refused it";
    in_the_driver("alloc", &[], 3, reason);
}

#[test]
fn a_write_past_shared_memory_ends_no_more_than_its_case() {
    let sandbox = Sandbox::new();
    let output =
        sandbox.run_lab(&faulty_lab(), &[&["--set", "fault=overrun"][..], &SAVED].concat());
    let run = output.json();
    // Other versions of Mesa may drop the write.
    if run["devices"][0]["driver"].as_str().unwrap().contains("Mesa 22.") {
        only_the_second_case_ends(&sandbox, output, 1, "an index out of bounds, in shared memory");
    }
    assert!(matches!(statuses(&run)[..], ["pass", _, "pass"]), "{run}");
}

#[test]
fn a_c_plugin_crashes() {
    in_the_plugin("segfault", &[], 1, "the plug-in crashed (SIGSEGV)");
}

#[test]
fn a_plugin_hangs() {
    in_the_plugin(
        "hang",
        &TIMEOUT,
        1,
        "the plug-in was still running after the case's 6s (--timeout)",
    );
}

#[test]
fn a_plugin_takes_too_much_memory() {
    let reason = "the plug-in took the case past its 300 MiB of host memory (--memory-limit)";
    in_the_plugin("hoard", &["--memory-limit", "300MiB"], 3, reason);
}

#[test]
fn buffers_would_take_too_much_memory() {
    let sandbox = Sandbox::new();
    let sizes = [
        "--set=size=128KiB,1GiB,256KiB",
        "--set=spill=0",
        "--set=mode=share",
        "--memory-limit=900MiB",
    ];
    let output = sandbox.run_lab("gtt-spill", &[&sizes[..], &SAVED].concat());
    let reason = "would take the case past its 900 MiB of host memory (--memory-limit)";
    only_the_second_case_ends(&sandbox, output, 3, reason);
}

#[test]
fn a_rust_plugin_panics() {
    // The crate's folder outlives the test, so that the crate is built only once.
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("panicking");
    let root = repository();
    let source = root.join("tests/labs/panicking/lib.rs");
    let sdk = root.join("framework/sdk");
    let package = format!(
        "package = {{ name = 'panicking', edition = '2024' }}
         lib = {{ crate-type = ['cdylib'], path = {source:?} }}
         dependencies.vklab-sdk.path = {sdk:?}
         profile.release.opt-level = 0
         [workspace]"
    );
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join("Cargo.toml"), package).unwrap();
    let sandbox = Sandbox::new();
    let manifest = format!(
        "{{format: 1, name: panicking, title: Panics, plugin: {folder:?}, outputs: {{out: {{type: u32}}}},
          params: {{step: {{type: int, default: 1, help: Step}}}}}}"
    );
    sandbox.write("panicking/experiment.yaml", manifest);
    let output = sandbox.run_lab("./panicking", &[&["--set", "step=1,2,3"][..], &SAVED].concat());
    let output = output.says("the plug-in panicked at ");
    only_the_second_case_ends(&sandbox, output, 1, "lib.rs:9: step 2 is unlucky");
}

#[test]
fn a_driver_crashes_while_devices_are_listed() {
    let sandbox = Sandbox::new().cards(&["nvidia"]).env("CARD_LAYER_FAULT", "crash-enumerate");
    sandbox.write("out/result.json", "[\"earlier\"]");
    for line in ["devices --json", "run vector-add --out out --json"] {
        let error = &sandbox.run_line(line).exits(3).json()["error"];
        assert_eq!(error, "the driver crashed (SIGSEGV) before any kernel ran; try `vklab doctor`");
    }
    assert_eq!(saved(&sandbox)[0], "earlier");
}

#[test]
fn a_budget_past_the_deadline_is_no_hang() {
    // A sample takes a millisecond or more, so that the cap on their number does not end the case
    // first.
    let line = "run lds-tiling --set n=48 --set kernel=naive --budget 10min --timeout 6s";
    Sandbox::new().run_line(line).exits(0).says("1 passed");
}

/// Starts a run whose first case passes and whose second hangs. Returns it and its worker's process
/// id.
fn stuck(sandbox: &Sandbox) -> (Background, u32) {
    let lab = faulty_lab();
    let arguments = [&["run", &lab, "--set", "fault=hang"][..], &SAVED, &BRIEF].concat();
    let mut run = Background::start(sandbox.command(&arguments));
    let worker = run.hung_worker();
    (run, worker)
}

#[test]
fn ctrl_c_keeps_the_finished_cases_and_leaves_no_process() {
    let sandbox = Sandbox::new();
    let (run, worker) = stuck(&sandbox);
    run.signal(Signal::INT);
    let run = run.finish().exits(130).json();
    assert!(has_ended(worker));
    assert_eq!(statuses(&run), ["pass"]);
    assert!(run["complete"] == false && saved(&sandbox) == run);
    assert_eq!(fs::read_to_string(sandbox.path("out/result.csv")).unwrap().lines().count(), 2);
}

#[test]
fn a_killed_parent_leaves_its_checkpoint_and_neither_worker_nor_lock() {
    let sandbox = Sandbox::new();
    let (run, worker) = stuck(&sandbox);
    run.signal(Signal::KILL);
    assert_eq!(run.finish().status, None);
    eventually("the worker to end", || has_ended(worker).then_some(()));
    let checkpoint = saved(&sandbox);
    assert!(statuses(&checkpoint) == ["pass"] && checkpoint["complete"] == false, "{checkpoint}");

    let next = Background::start(sandbox.command(&["run", &faulty_lab(), BRIEF[0], BRIEF[1]]));
    assert!(!next.finish().exits(0).stderr.contains("waiting"));
}
