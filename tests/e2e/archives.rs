//! Tests the students' edition and the staff's edition that `vklab package` makes.

use std::fs;
use std::os::unix::process::CommandExt;
use std::path::Path;

use crate::sandbox::{Output, Sandbox, files_under, labs, repository};

#[track_caller]
fn succeeds(sandbox: &Sandbox, program: &str, arguments: &[&str]) {
    sandbox.run_program(program, arguments).exits(0);
}

/// Packages an edition and unpacks it into the read-only folder `moved`. Returns the version of
/// glibc that it needs.
pub fn unpack(sandbox: &Sandbox, options: &str) -> String {
    let packed =
        sandbox.run_line(&format!("package --out edition.tar.gz --json {options}")).exits(0);
    succeeds(sandbox, "tar", &["-xzf", "edition.tar.gz"]);
    fs::rename(sandbox.path("edition"), sandbox.path("moved")).unwrap();
    succeeds(sandbox, "chmod", &["-R", "a+rX,a-w", "moved", "icd"]);
    sandbox.set_mode("", 0o1777);
    packed.json()["glibc"].as_str().unwrap().into()
}

/// Runs the unpacked vklab as an ordinary user who has no compiler.
pub fn run_unpacked(sandbox: &Sandbox, line: &str) -> Output {
    let words = Vec::from_iter(line.split_whitespace());
    let mut command = sandbox.command_of(&sandbox.path("moved/vklab"), &words);
    command
        .env("PATH", "/nowhere")
        .env("HOME", sandbox.path("home"))
        .env("VKLAB_LOCK_DIR", sandbox.path(""));
    for name in ["CARGO", "CC", "VKLAB_CACHE_DIR", "XDG_CACHE_HOME"] {
        command.env_remove(name);
    }
    if rustix::process::getuid().is_root() {
        command.uid(65534).gid(65534);
    }
    command.output().unwrap().into()
}

/// Returns the text between the markers of each solution, and each secret shader, without white
/// space.
fn secrets() -> Vec<String> {
    let root = repository();
    let mut secrets = Vec::new();
    let files = ["shaders", "experiments"].map(|folder| files_under(&root.join(folder))).concat();
    for text in
        files.iter().map(|path| String::from_utf8_lossy(&fs::read(path).unwrap()).into_owned())
    {
        let parts = text.split("BEGIN SOLUTION").skip(1);
        secrets.extend(parts.map(|part| {
            part.split("STARTER").next().unwrap().split("END SOL").next().unwrap().to_owned()
        }));
    }
    for lab in labs() {
        let folder = root.join("experiments").join(lab);
        let manifest = fs::read_to_string(folder.join("experiment.yaml")).unwrap();
        let manifest: serde_yaml::Value = serde_yaml::from_str(&manifest).unwrap();
        let shaders = manifest["shaders"].as_mapping().into_iter().flat_map(|all| all.values());
        let paths = shaders
            .filter(|shader| shader["secret"] == true)
            .map(|it| it["path"].as_str().unwrap());
        secrets.extend(paths.map(|path| fs::read_to_string(folder.join(path)).unwrap()));
    }
    let squeezed =
        |text: &String| text.trim_end_matches(['/', '#', ' ']).split_whitespace().collect();
    secrets.iter().map(squeezed).collect()
}

/// Returns the secrets that occur in any file under `folder`.
fn found(folder: &Path, secrets: &[String]) -> Vec<String> {
    let bytes = files_under(folder).into_iter().flat_map(|path| fs::read(path).unwrap());
    let text = Vec::from_iter(bytes.filter(|byte| !byte.is_ascii_whitespace()));
    let text = String::from_utf8_lossy(&text);
    secrets.iter().filter(|secret| text.contains(*secret)).cloned().collect()
}

/// Whether a file holds a SPIR-V module anywhere: the magic number, and `OpCapability` after the
/// header.
fn has_spirv(path: &Path) -> bool {
    let is_start =
        |bytes: &[u8]| bytes[..4] == [3, 2, 0x23, 7] && bytes[16..] == [0, 0, 0, 0, 17, 0, 2, 0];
    fs::read(path).unwrap().windows(24).any(is_start)
}

#[test]
fn the_students_edition_runs_anywhere_and_holds_no_solution() {
    let sandbox = Sandbox::new();
    let glibc = unpack(&sandbox, "");
    assert!(glibc.as_str() <= "2.35", "{glibc}");

    run_unpacked(&sandbox, "run lds-tiling --set n=8 --budget 1ms")
        .exits(0)
        .says("2 passed, 1 skipped");
    run_unpacked(&sandbox, "start lds-tiling work").exits(0);
    run_unpacked(&sandbox, "check lds-tiling work").exits(1).says("10 of 100");
    sandbox.run_line("start lds-tiling solved --solution").exits(0);
    succeeds(&sandbox, "chmod", &["-R", "a+rX", "solved"]);
    run_unpacked(&sandbox, "check lds-tiling solved").exits(0).says("100 of 100");
    assert!(sandbox.path("home/.cache/vklab").is_dir());

    assert!(!sandbox.path("moved/experiments/occupancy/effects.yaml").exists());
    run_unpacked(&sandbox, "hardware").exits(2).says("use a clone or the staff's archive");

    let secrets = secrets();
    fs::create_dir(sandbox.path("control")).unwrap();
    fs::copy(env!("CARGO_BIN_EXE_vklab"), sandbox.path("control/vklab")).unwrap();
    assert_eq!(
        found(&sandbox.path("control"), &secrets).len() == secrets.len(),
        cfg!(feature = "course")
    );
    assert_eq!(found(&sandbox.path("moved"), &secrets), [""; 0]);
    let solution = fs::read_to_string(sandbox.path("solved/tiled.comp")).unwrap();
    sandbox.write("tiled.spv", crate::glsl::compile("tiled.comp", &solution));
    assert!(has_spirv(&sandbox.path("tiled.spv")));
    assert_eq!(files_under(&sandbox.path("moved")).iter().find(|path| has_spirv(path)), None);
    succeeds(&sandbox, "chmod", &["-R", "u+w", "moved"]);
}

#[test]
fn the_staffs_edition_verifies_grades_and_hands_out() {
    let sandbox = Sandbox::new();
    unpack(&sandbox, "--staff --week 7");
    run_unpacked(&sandbox, "list gtt-spill").exits(2).says("unknown lab");
    run_unpacked(&sandbox, "verify lds-tiling").exits(0).says("1 verified");
    let mut script = sandbox.command_of(&sandbox.path("moved/tests/hardware"), &["occupancy"]);
    Output::from(script.output().unwrap()).exits(3).says("NO CARD WAS TESTED");
    assert!(sandbox.path("moved/experiments/occupancy/effects.yaml").is_file());
    run_unpacked(&sandbox, "start lds-tiling class/one --solution").exits(0);
    run_unpacked(&sandbox, "grade lds-tiling class --out grades").exits(0).says("a mean of 100");
    run_unpacked(&sandbox, "handout lds-tiling --out students").exits(0);
    assert!(!found(&sandbox.path("moved/experiments"), &secrets()).is_empty());
    assert_eq!(found(&sandbox.path("students"), &secrets()), [""; 0]);
    succeeds(&sandbox, "chmod", &["-R", "u+w", "moved"]);
    sandbox.run_line("package --out edition.zip").exits(2).says("ends in .tar.gz");
}

#[test]
fn nothing_is_written_whose_plug_in_needs_a_library_that_the_target_lacks() {
    let sandbox = Sandbox::new();
    sandbox.run_line("new blas --lang c").exits(0);
    sandbox.run_line("bless ./blas").exits(0);
    let manifest = fs::read_to_string(sandbox.path("blas/experiment.yaml")).unwrap();
    sandbox.write("blas/experiment.yaml", manifest.replace("plugin: lab.c", "plugin: libblas.so"));
    sandbox.write("extra.c", "void extra(void) {}");
    let cc = |line: &str| succeeds(&sandbox, "cc", &Vec::from_iter(line.split(' ')));
    cc("-shared -fPIC extra.c -o libextra.so");
    cc("-shared -fPIC blas/lab.c -Wl,--no-as-needed -L. -lextra -lm -o blas/libblas.so");
    fs::create_dir(sandbox.path("experiments")).unwrap();
    fs::rename(sandbox.path("blas"), sandbox.path("experiments/blas")).unwrap();
    let folder = sandbox.path("");
    let sandbox = sandbox.env("LD_LIBRARY_PATH", folder);

    for line in ["package --out all.tar.gz", "autograder blas --out all.zip"] {
        let out = sandbox.path(line.rsplit(' ').next().unwrap());
        sandbox.run_line(line).exits(3).says("libblas.so needs libextra.so").says("Ubuntu 22.04");
        sandbox.run_line(&format!("{line} --target-has GLIBC_2.40")).exits(3);
        assert!(!out.exists());
        sandbox.run_line(&format!("{line} --target-has libextra.so")).exits(0);
        assert!(out.exists());
    }
}
