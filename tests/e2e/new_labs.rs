//! Tests `vklab new`, and each step from there to a student's `check`.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use crate::handouts::holds_none_of;
use crate::sandbox::{Output, Sandbox, files_under, repository};

/// Reads every file in the sandbox, except those in cargo's `target` folders.
fn contents(sandbox: &Sandbox) -> BTreeMap<PathBuf, Vec<u8>> {
    let mut files = files_under(&sandbox.path(""));
    files.retain(|path| !path.iter().any(|part| part == "target"));
    files.into_iter().map(|path| (path.clone(), fs::read(path).unwrap())).collect()
}

/// Takes a new lab from `new` to `check`. `lab` is its folder, whose last part is `my-lab`.
fn from_new_to_check(sandbox: &Sandbox, lab: &str, language: &str) {
    let mut known = contents(sandbox);
    let lines = [
        (format!("new {lab} --lang {language}"), 0, "Edit these"),
        (format!("bless {lab}"), 0, "grading.snap"),
        (format!("verify {lab} --validate"), 0, "pass  device"),
        (format!("run {lab} --validate --budget 1ms"), 0, "3 passed"),
        (format!("run {lab} --device model:mi50"), 0, "3 passed"),
        (format!("handout {lab} --out students"), 0, "wrote"),
        ("start my-lab work --course students".into(), 0, "work --course students"),
        ("check my-lab work --course students".into(), 1, "my-lab: 0 of 100"),
        (format!("start {lab} solved --solution"), 0, "smooth.comp"),
        ("check my-lab solved --course students".into(), 0, "100 of 100"),
    ];
    for (line, status, text) in lines {
        sandbox.run_line(&line).exits(status).says(text);
        let now = contents(sandbox);
        let changed = known.iter().find(|(path, bytes)| now.get(*path) != Some(bytes));
        assert_eq!(changed.map(|(path, _)| path), None, "{line}");
        known = now;
    }
    holds_none_of(&sandbox.path("students"), &["x[left]", "clamp(int", "n: 2345"]);
}

fn edit(sandbox: &Sandbox, file: &str, from: &str, to: &str) {
    assert!(sandbox.text(file).contains(from), "{file} has no {from:?}");
    sandbox.write(file, sandbox.text(file).replace(from, to));
}

fn only_a_plug_in_is_built_again(sandbox: &Sandbox, source: &str) {
    let run = || sandbox.run_line("run my-lab --set n=9 --device model:mi50");
    edit(sandbox, "my-lab/experiment.yaml", "Smoothing a signal", "Halving");
    edit(sandbox, "my-lab/smooth.comp", "/ 3.0", "/ 2.0");
    assert_eq!(run().exits(1).says("Halving").stderr, "");
    edit(sandbox, source, "/ 3.0", "/ 2.0");
    run().exits(0).says("building the plug-in");
}

#[test]
fn a_lab_in_yaml() {
    from_new_to_check(&Sandbox::new().env("CARGO", "none").env("CC", "none"), "my-lab", "yaml");
}

#[test]
fn a_lab_in_rust() {
    let sandbox = Sandbox::new().with_own_target();
    from_new_to_check(&sandbox, "my-lab", "rust");
    holds_none_of(&sandbox.path("my-lab"), &[repository().to_str().unwrap()]);
    only_a_plug_in_is_built_again(&sandbox, "my-lab/src/lib.rs");
}

#[test]
fn a_lab_in_c() {
    let sandbox = Sandbox::new();
    from_new_to_check(&sandbox, "my-lab", "c");
    only_a_plug_in_is_built_again(&sandbox, "my-lab/lab.c");
}

#[test]
fn in_the_repository_a_lab_goes_into_four_folders() {
    for (language, plugin) in [("c", "my-lab.c"), ("rust", "my-lab/src/lib.rs")] {
        let sandbox = Sandbox::new().with_own_target();
        for folder in ["framework/abi", "framework/sdk", "framework/shaderc-build"] {
            sandbox.copy_folder(folder);
        }
        let workspace = fs::read_to_string(repository().join("Cargo.toml")).unwrap();
        let tables = &workspace[workspace.find("[workspace.package]").unwrap()..];
        sandbox.write("Cargo.toml", format!("[workspace]\nmembers = ['plugins/*']\n{tables}"));
        for file in ["experiments/.keep", "plugins/.keep", "shaders/.keep", "lab-manuals/07-x.md"] {
            sandbox.write(file, "");
        }
        from_new_to_check(&sandbox, "experiments/my-lab", language);
        for file in
            [&format!("plugins/{plugin}"), "shaders/my-lab/smooth.comp", "lab-manuals/08-my-lab.md"]
        {
            assert!(sandbox.path(file).is_file(), "{file}");
        }
        assert_eq!(fs::read_dir(sandbox.path("experiments/my-lab")).unwrap().count(), 2);
    }
}

#[test]
fn new_never_overwrites_and_refuses_what_cannot_be_a_name() {
    let sandbox = Sandbox::new();
    sandbox.write("mine/smooth.comp", "a week's work");
    let before = contents(&sandbox);
    sandbox
        .run_line("new mine")
        .exits(2)
        .says("smooth.comp: this exists already, so nothing was written");
    sandbox.run_line("new mine/smooth.comp").exits(2).says("this is a file");
    sandbox.run(&["new", "my lab"]).exits(2).says("`my lab` must be an ASCII letter, then");
    sandbox.run_line("new other --lang go").exits(2).says("yaml, rust, c");
    assert!(before == contents(&sandbox));
}

#[test]
fn a_lab_can_take_its_data_and_its_expected_output_from_npy_files() {
    let sandbox = Sandbox::new();
    sandbox.run_line("new my-lab").exits(0);
    let save =
        "--buffer 0=f32:99:random --buffer 1=f32:99 --save 0=my-lab/x.npy --save 1=my-lab/y.npy";
    sandbox
        .run_line(&format!("kernel my-lab/reference.comp --groups 1 --push n=99 --once {save}"))
        .exits(0);
    let manifest = "my-lab/experiment.yaml";
    edit(&sandbox, manifest, "count: n, fill: random}", "file: x.npy}");
    edit(&sandbox, manifest, "count: n}", "count: n, expected: y.npy}");
    edit(&sandbox, manifest, "  reference: {shaders", "  # {shaders");
    let run = || sandbox.run_line("run my-lab --set n=99 --budget 1ms");
    run().exits(1).says("elements are wrong");
    edit(&sandbox, manifest, "passes: 3", "passes: 1");
    run().exits(0);
}

#[test]
fn a_mistake_in_the_manifests_own_plan_is_named_with_its_line() {
    let sandbox = Sandbox::new();
    sandbox.run_line("new my-lab").exits(0);
    let manifest = sandbox.text("my-lab/experiment.yaml");
    let mistakes = [
        ("cover: n", "covers: n"),
        ("cover: n", "cover: m"),
        ("cover: n", "cover: ceil(n)"),
        ("        - barrier\n", ""),
        ("  let: {passes: 3}", "  path: smooth.comp\n  let: {passes: 3}"),
        ("  let: {passes: 3}", "  student: true\n  let: {passes: 3}"),
        ("{shaders: {smooth: reference}}", "{steps: [{dispatch: reference}]}"),
    ];
    let transcript = mistakes.map(|(from, to)| {
        assert!(manifest.contains(from), "{from}");
        sandbox.write("my-lab/experiment.yaml", manifest.replace(from, to));
        sandbox.complaint(
            &format!("{to:?}"),
            sandbox.run_line("run my-lab --set n=9 --device model:mi50"),
        )
    });
    insta::assert_snapshot!(transcript.concat());
}

#[test]
fn a_prefix_sum_needs_at_most_40_lines_of_yaml() {
    let sandbox = Sandbox::new();
    sandbox.copy_folder("tests/labs/prefix-sum");
    assert!(sandbox.text("tests/labs/prefix-sum/experiment.yaml").lines().count() <= 40);
    let mut within = sandbox.command(&["verify"]);
    let output = within.current_dir(sandbox.path("tests/labs/prefix-sum")).output().unwrap();
    Output::from(output).exits(0).says("prefix-sum").says("1 verified");
}

#[test]
fn an_authors_slips_are_named_before_a_student_meets_them() {
    let sandbox = Sandbox::new();
    let manifest = "my-lab/experiment.yaml";
    sandbox.run_line("new my-lab").exits(0);
    sandbox.run_line("bless my-lab").exits(0);
    edit(&sandbox, manifest, "y: bandwidth", "y: bandwith");
    sandbox
        .run_line("run my-lab --set n=1 --device model:mi50")
        .exits(0)
        .says("did you mean `bandwidth`?");
    edit(&sandbox, manifest, ", student: true", "");
    sandbox
        .run_line("handout my-lab --out students")
        .exits(2)
        .says("smooth.comp:15: this file is handed out whole");
    sandbox.run_line("verify my-lab").exits(2).says("grading: a student has nothing to hand in");
    edit(&sandbox, manifest, "8 * n * passes", "8.0 * n");
    sandbox
        .run_line("list my-lab")
        .exits(2)
        .says("plan.bytes: `8.0 * n` mixes an integer and a float");
}
