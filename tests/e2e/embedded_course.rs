//! Tests a vklab binary outside any checkout, which uses the course that is embedded in it.

use std::fs;

use crate::sandbox::{Sandbox, labs, repository};

/// Runs and checks a lab with the sandbox's `bin/vklab`, which has no checkout above it.
fn runs_and_checks_a_shipped_lab(sandbox: Sandbox) {
    let cache = sandbox.path("cache");
    let sandbox =
        sandbox.env("VKLAB_CACHE_DIR", "").env("XDG_CACHE_HOME", &cache).with_own_target();
    sandbox.write("experiments/chemistry.txt", "No lab is here.");
    let vklab = |line: &str| {
        sandbox.run_program(sandbox.path("bin/vklab"), &Vec::from_iter(line.split(' ')))
    };
    assert_eq!(
        vklab("list --json").exits(0).json()["experiments"].as_array().unwrap().len(),
        labs().len()
    );
    let building = format!("building the plug-in {}", cache.join("vklab/courses").display());
    vklab("run lds-tiling --set n=19 --budget 1ms").exits(0).says(&building).says("3 passed");
    vklab("start lds-tiling work --solution").exits(0);
    assert_eq!(vklab("check lds-tiling work").exits(0).stderr, "");
}

#[test]
#[cfg_attr(not(feature = "course"), ignore = "this build carries no course")]
fn a_copy_of_the_binary_unpacks_its_course_and_builds_a_plug_in() {
    let sandbox = Sandbox::new();
    sandbox.run_program("install", &["-D", env!("CARGO_BIN_EXE_vklab"), "bin/vklab"]).exits(0);
    runs_and_checks_a_shipped_lab(sandbox);
}

#[test]
#[ignore = "it builds the last commit from nothing, for minutes; `tests/run -- --ignored` runs it"]
fn cargo_installs_it_from_git() {
    let sandbox = Sandbox::new();
    sandbox
        .run_program("git", &["clone", "--quiet", repository().to_str().unwrap(), "clone"])
        .exits(0);
    let url = format!("file://{}", sandbox.path("clone").display());
    sandbox
        .run_program(env!("CARGO"), &["install", "--locked", "--git", &url, "vklab", "--root", "."])
        .exits(0);
    fs::remove_dir_all(sandbox.path("clone")).unwrap();
    runs_and_checks_a_shipped_lab(sandbox);
}
