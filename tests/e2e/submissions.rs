//! `--submission` takes a student's shader and `params.yaml`, and nothing from outside their
//! folder.

use std::fs;
use std::os::unix::fs::symlink;

use crate::authoring::edited;
use crate::sandbox::Sandbox;

const RUN: &str = "run lds-tiling --set n=9 --set kernel=tiled --submission mine --budget 1ms";

fn including(target: &str) -> String {
    let declaration = "layout(push_constant) uniform Size { uint n; };";
    edited("shaders/lds-tiling/tiled.comp", declaration, &format!("#include \"{target}\""))
}

fn submitted() -> Sandbox {
    let sandbox = Sandbox::new();
    for file in ["mine/parts/size.glsl", "theirs/size.glsl"] {
        sandbox.write(file, "layout(push_constant) uniform Size { uint n; };\n");
    }
    sandbox.write("mine/tiled.comp", including("parts/size.glsl"));
    sandbox
}

#[test]
fn params_yaml_tunes_the_lab_and_set_overrides_it() {
    let sandbox = submitted();
    sandbox.write("mine/params.yaml", "tile: 8\n");
    for (more, tile) in [("", 8), ("--set tile=32", 32)] {
        let cases = sandbox.run_line(&format!("{RUN} --json {more}")).exits(0).cases();
        assert_eq!(cases[0]["params"]["tile"], tile);
    }
}

#[test]
fn a_submission_brings_no_code_for_the_host() {
    let sandbox = submitted();
    let verdict = || sandbox.run_line("check lds-tiling mine --json").json()["criteria"].clone();
    let before = verdict();
    // Each of these files would end the check, if anything loaded or built it.
    for name in ["experiment.yaml", "liblds_tiling.so", "Cargo.toml", "lab.c", "grading.snap"] {
        sandbox.write(&format!("mine/{name}"), "{ broken");
    }
    assert!(before[0]["score"].as_f64() > Some(0.0), "{before}");
    assert_eq!(verdict(), before);
    sandbox.run_line(RUN).exits(0);
}

#[test]
fn an_include_cannot_leave_the_submission() {
    let sandbox = submitted();
    let outside = sandbox.path("theirs/size.glsl");
    symlink(&outside, sandbox.path("mine/link.glsl")).unwrap();
    for target in ["../theirs/size.glsl", outside.to_str().unwrap(), "link.glsl"] {
        sandbox.write("mine/tiled.comp", including(target));
        sandbox
            .run_line(RUN)
            .exits(1)
            .says("is not in the submission or the lab's include folders");
    }
}

#[test]
fn a_slip_in_the_folder_is_refused() {
    let sandbox = submitted();
    let mut transcript = String::new();
    let files = [
        ("params.yaml", "n: 1"),
        ("params.yaml", "# mine\ntile: 7"),
        ("params.yaml", "tile: [8, 16]"),
        ("params.yaml", "tile=8"),
        ("params.yaml", "tile: 8\ntile: 16"),
        ("params.yaml", "tile: “8”"),
        ("params.yaml", "```yaml\ntile: 8\n```"),
        ("params.yml", "tile: 8"),
    ];
    for (name, text) in files {
        let path = sandbox.write(&format!("mine/{name}"), text);
        transcript += &sandbox.complaint(&format!("{name}: {text:?}"), sandbox.run_line(RUN));
        fs::remove_file(path).unwrap();
    }
    let shader = sandbox.path("mine/tiled.comp");
    fs::rename(&shader, sandbox.path("theirs/tiled.comp")).unwrap();
    transcript += &sandbox.complaint("no shader", sandbox.run_line(RUN));
    sandbox.write("mine/Tiled.comp.txt", "");
    transcript += &sandbox.complaint("saved by Notepad", sandbox.run_line(RUN));
    symlink("../theirs/tiled.comp", shader).unwrap();
    transcript += &sandbox.complaint("a link", sandbox.run_line(RUN));
    for line in ["run gtt-spill --submission mine", "run lds-tiling --submission nowhere"] {
        transcript += &sandbox.complaint(line, sandbox.run_line(line));
    }
    insta::assert_snapshot!(transcript);
}
