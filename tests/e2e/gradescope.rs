//! Unpacks and runs the autograder's zip as Gradescope does.

use std::fs;
use std::process::Command;

use serde_json::Value;

use crate::handouts::holds_none_of;
use crate::sandbox::{Sandbox, repository};

/// Runs the autograder with no environment, no Vulkan driver, and 768 MB for each process.
fn results(sandbox: &Sandbox, submission: Option<&str>) -> Value {
    fs::remove_dir_all(sandbox.path("autograder/submission")).ok();
    fs::create_dir(sandbox.path("autograder/submission")).unwrap();
    submission.inspect(|text| drop(sandbox.write("autograder/submission/Tiled.comp.txt", text)));
    let script =
        "cp source/run_autograder . && source/setup.sh && ulimit -v 750000 && ./run_autograder";
    let mut shell = Command::new("sh");
    shell.args(["-c", script]).current_dir(sandbox.path("autograder")).env_clear();
    assert!(
        shell
            .env("PATH", "/usr/bin:/bin")
            .env("VK_ICD_FILENAMES", "/none")
            .status()
            .unwrap()
            .success()
    );

    let results: Value =
        serde_json::from_str(&sandbox.text("autograder/results/results.json")).unwrap();
    let tests = results["tests"].as_array().unwrap();
    assert_eq!(results["score"].as_f64(), tests.iter().map(|test| test["score"].as_f64()).sum());
    assert!(
        results["output_format"] == "text"
            && tests.iter().all(|test| test["output_format"] == "text")
    );
    assert!(
        tests[..5].iter().all(|test| test["number"].is_string() && test["visibility"] == "visible")
    );
    results
}

#[test]
fn the_zip_grades_a_right_a_wrong_and_a_missing_submission() {
    let sandbox = Sandbox::new();
    sandbox.run_line("autograder lds-tiling --out autograder.zip").exits(0).says("keep it private");
    fs::create_dir(sandbox.path("autograder")).unwrap();
    sandbox.run_program("unzip", &["-q", "autograder.zip", "-d", "autograder/source"]).exits(0);
    holds_none_of(&sandbox.path("autograder"), &["a_tile"]);

    sandbox.run_line("start lds-tiling solved --solution").exits(0);
    assert_eq!(results(&sandbox, Some(&sandbox.text("solved/tiled.comp")))["score"], 100.0);
    let missing = results(&sandbox, None);
    assert!(
        missing["score"] == 0.0
            && missing["output"].to_string().contains("the submission has no `tiled.comp`")
    );

    let sample = fs::read_to_string(
        repository().join("tests/submissions/lds-tiling/trick-knows-the-sizes/tiled.comp"),
    );
    let wrong = results(&sandbox, Some(&sample.unwrap()));
    let (now, later) = wrong["tests"].as_array().unwrap().split_at(5);
    assert!(
        wrong["score"] == 4.0
            && now[0]["status"] == "failed"
            && now[0]["output"].to_string().contains("a hidden case fails")
    );
    assert!(now.iter().chain([&wrong["output"]]).all(|shown| !shown.to_string().contains("96")));
    assert!(
        later[0]["visibility"] == "after_published"
            && later[0]["output"].to_string().contains("n=96")
    );
}
