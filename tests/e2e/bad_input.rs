//! Bad arguments and manifests get one message and the contract's exit status.

use crate::authoring::edited;
use crate::sandbox::Sandbox;

const MANIFEST: &str = "tests/labs/saxpy/experiment.yaml";

#[test]
fn bad_arguments_are_refused_even_without_a_driver() {
    let sandbox = Sandbox::new().devices(0);
    sandbox.write("k.comp", "");
    let runs = [
        "vector-ad",
        "./nowhere",
        "vector-add --course nowhere",
        "vector-add --sweep ful",
        "vector-add --set n=0",
        "vector-add --out k.comp",
        "vector-add --budget soon",
    ];
    let kernels = [
        "--buffer 0=float:4",
        "--buffer 0=f32:4:rand",
        "--buffer 0=f32:0",
        "--buffer 0=gone.npy",
        "--buffer 0=f32:4 --buffer 0=f32:4",
        "--buffer 0=f32:4 --save 1=y.npy",
        "--buffer 0=f32:4 --save 0=y.txt",
        "--buffer 0=f32:4 --save 0=gone/y.npy",
        "-I gone",
    ];
    let lines = runs.map(|run| format!("run {run}")).into_iter();
    let lines = lines.chain(kernels.map(|more| format!("kernel k.comp --groups 1 {more}")));
    let transcript = lines.map(|line| {
        let output = sandbox.run_line(&format!("{line} --json")).exits(2);
        assert!(output.stderr.contains(output.json()["error"].as_str().unwrap()), "{line}");
        sandbox.complaint(&line, output)
    });
    insta::assert_snapshot!(String::from_iter(transcript));
}

#[test]
fn a_bad_manifest_is_refused_with_its_line() {
    let sandbox = Sandbox::new();
    sandbox.copy_folder("tests/labs/saxpy");
    let slips = [("sweeps:", "sweep:"), ("saxpy.comp", "saxpy.glsl")];
    let transcript = slips.map(|(from, to)| {
        sandbox.write(MANIFEST, edited(MANIFEST, from, to));
        sandbox.complaint(&format!("{to:?}"), sandbox.run_line("run tests/labs/saxpy").exits(2))
    });
    insta::assert_snapshot!(transcript.concat());
}

#[test]
fn what_this_machine_cannot_run_exits_with_3() {
    let sandbox = Sandbox::new();
    let output = sandbox.run_line("run vector-add --set n=65536 --set workgroup=1");
    output.exits(3).says("65536 workgroups along x, but the device's limit is 65535");
    let code = "layout(local_size_x = 1) in; layout(binding = 0) uniform U { float u; };
        shared float s; void main() { s = u; }";
    sandbox.run_glsl(code, "--buffer 0=f32:1Mi").exits(3).says("binds at most 64 KiB");
    sandbox.run_glsl(code, "--buffer 0=f32:1e12").exits(3).says("out of memory: `buffer 0`");
}

#[test]
fn a_damaged_array_is_a_bad_argument() {
    let sandbox = Sandbox::new();
    sandbox.write("x.npy", "1,2,3");
    let output = sandbox.run_glsl("", "--buffer 0=x.npy");
    output.exits(2).says("x.npy: this is no .npy file");
}
