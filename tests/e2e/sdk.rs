//! Runs the examples of the SDK's documentation, and its raw-Vulkan extension.

use std::path::Path;
use std::process::Command;

use crate::sandbox::{Sandbox, files_under, repository};

/// Copies a lab's folder, and gives it one of the workspace's examples as its plug-in.
fn with_example(sandbox: Sandbox, folder: &str, example: &str, library: &str) -> Sandbox {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["build", "--quiet", "--release", "--workspace", "--example", example]);
    assert!(cargo.current_dir(repository()).status().unwrap().success());
    let built =
        Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("../release/examples/lib{example}.so"));
    sandbox.copy_folder(folder);
    sandbox.write(&format!("{folder}/{library}"), std::fs::read(built).unwrap());
    sandbox
}

#[test]
fn each_example_of_the_documentation_runs_on_a_card_and_on_the_model() {
    const FOLDER: &str = "framework/sdk/examples";
    let mut examples = files_under(&repository().join(FOLDER));
    examples.retain(|path| path.extension().is_some_and(|extension| extension == "rs"));
    assert!(examples.len() > 3);
    for example in examples.iter().map(|path| path.file_stem().unwrap().to_str().unwrap()) {
        let sandbox =
            with_example(Sandbox::new().cards(&["nvidia"]), FOLDER, example, "libdouble.so");
        sandbox.passes_cleanly(&format!("run {FOLDER}"));
        let on_the_model = sandbox.run_line(&format!("run {FOLDER} --device model:mi50"));
        on_the_model.exits(if example == "raw" { 3 } else { 0 });
    }
}

#[test]
fn a_plug_in_can_record_and_submit_its_own_commands() {
    const LAB: &str = "tests/labs/own-commands";
    let sandbox =
        with_example(Sandbox::new().cards(&["nvidia"]), LAB, "own_commands", "libown_commands.so");
    let cases = sandbox.passes_cleanly(&format!("run {LAB}"));
    assert_eq!(cases[0]["metrics"]["time"]["clock"], "host");
    sandbox
        .run_line(&format!("run {LAB} --set spoil=true --budget 1ms"))
        .exits(1)
        .says("the input `x` was changed");
    sandbox
        .run_line(&format!("run {LAB} --device model:mi50"))
        .exits(3)
        .says("calls Vulkan itself");
    sandbox.run_line(&format!("bless {LAB}")).exits(0);
    sandbox.run_line(&format!("verify {LAB}")).exits(0).says("skip  goldens").says("pass  device");
}
